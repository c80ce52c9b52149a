// Says in a description what a host's schema cannot.
import { stringify } from "@mcp-schema/core";
import { itemsOf } from "../schema/members.js";
import { counted } from "../schema/wording.js";
import type { Case } from "./cases.js";

export function json(member: unknown): string {
  return typeof member === "bigint" ? `${member}` : stringify(member);
}

const size = (words: string, noun: string, plural?: string) => (limit: unknown) =>
  `${words} ${counted(limit as number, noun, plural)}.`;
const bound = (words: string) => (limit: unknown) => `${words} ${json(limit)}.`;
const each = (list: unknown): string =>
  itemsOf(list as unknown[])
    .map(json)
    .join(", ");

const sentences: ReadonlyMap<string, (value: unknown) => string> = new Map(
  Object.entries({
    minimum: bound("At least"),
    maximum: bound("At most"),
    exclusiveMinimum: bound("More than"),
    exclusiveMaximum: bound("Less than"),
    multipleOf: bound("A multiple of"),
    minLength: size("At least", "character"),
    maxLength: size("At most", "character"),
    minItems: size("At least", "item"),
    maxItems: size("At most", "item"),
    minProperties: size("At least", "property", "properties"),
    maxProperties: size("At most", "property", "properties"),
    uniqueItems: (isUnique: unknown) => (isUnique ? "Items must be unique." : ""),
    pattern: (source: unknown) => `Must match /${source}/.`,
    format: (name: unknown) => `Format: ${name}.`,
    contentEncoding: (name: unknown) => `Encoding: ${name}.`,
    contentMediaType: (name: unknown) => `Media type: ${name}.`,
    const: bound("Must be"),
    enum: (values: unknown) => `${(values as unknown[]).length > 1 ? "One of:" : "Must be"} ${each(values)}.`,
    default: bound("Default:"),
    examples: (values: unknown) => `Examples: ${each(values)}.`,
    deprecated: (isDeprecated: unknown) => (isDeprecated ? "Deprecated." : ""),
  }),
);

/** Whether `noteOn` can say it. */
export function hasNote(keyword: string): boolean {
  return sentences.has(keyword);
}

/** Empty for a keyword that means nothing to a model. */
export function noteOn(keyword: string, value: unknown): string {
  return sentences.get(keyword)?.(value) ?? "";
}

/** Lists the values of the cases, if each of them has a list. */
export function valuesNote(cases: readonly Case[]): string {
  const values = cases.flatMap((each) => each.values ?? []);
  return cases.length > 0 && cases.every((each) => each.values) ? noteOn("enum", values) : "";
}

/** Joins descriptions and notes, each once. Undefined if there are none. */
export function joined(texts: readonly unknown[]): string | undefined {
  const parts = texts.filter((text) => typeof text === "string" && text !== "") as string[];
  if (parts.length < 2) return parts[0];
  return [...new Set(parts)].reduce((text, next) => `${text}${/[.!?\s]$/.test(text) ? " " : ". "}${next}`);
}
