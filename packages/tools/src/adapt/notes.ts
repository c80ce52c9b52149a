// Says in a description what a host's schema cannot.
import { stringify } from "@mcp-schema/core";
import { itemsOf } from "../schema/members.js";
import type { SchemaNode } from "../schema/node.js";
import { counted } from "../schema/wording.js";

const MAX_SCHEMA_LENGTH = 2000;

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

/** Empty for a keyword that means nothing to a model. */
export function noteOn(keyword: string, value: unknown): string {
  return sentences.get(keyword)?.(value) ?? "";
}

/** What a node asks for under a condition, or of several members together. */
export function conditionNotes(node: SchemaNode): string[] {
  const { not, condition, dependentSchemas, contains, assertions } = node;
  const { dependentRequired = {}, minContains = 1, maxContains } = assertions;
  if (!(not || condition || contains || assertions.dependentRequired) && dependentSchemas.size === 0) return [];
  const count = `At least ${minContains}${maxContains === undefined ? "" : ` and at most ${maxContains}`}`;
  return [
    not && `Must not match ${schemaText(not)}.`,
    condition?.whenTrue &&
      `If it matches ${schemaText(condition.test)}, it must match ${schemaText(condition.whenTrue)}.`,
    condition?.whenFalse &&
      `Unless it matches ${schemaText(condition.test)}, it must match ${schemaText(condition.whenFalse)}.`,
    contains && `${count} of the items must match ${schemaText(contains)}.`,
    ...Object.entries(dependentRequired).map(
      ([key, names]) => names.length > 0 && `With ${key}, also give ${names.join(", ")}.`,
    ),
    ...[...dependentSchemas].map(([key, schema]) => `With ${key}, it must match ${schemaText(schema)}.`),
  ].filter((note) => typeof note === "string");
}

const schemaTexts = new WeakMap<SchemaNode, string>();

/** A subschema as JSON, through a reference that stands alone. A long one loses its descriptions, and then its end. */
export function schemaText(node: SchemaNode): string {
  const [target] = node.allOf;
  if (target && Object.keys(node.source).join() === "$ref") return schemaText(target);
  let text = schemaTexts.get(node) ?? stringify(node.source);
  if (text.length > MAX_SCHEMA_LENGTH) {
    text = JSON.stringify(node.source, (key, value) =>
      key === "description" && typeof value === "string" ? undefined : value,
    );
  }
  if (text.length > MAX_SCHEMA_LENGTH)
    text = `${text.slice(0, MAX_SCHEMA_LENGTH - 1).replace(/[\ud800-\udbff]$/, "")}…`;
  schemaTexts.set(node, text);
  return text;
}

/** Joins descriptions and notes, each once. Undefined if there are none. */
export function joined(texts: readonly unknown[]): string | undefined {
  const parts = texts.filter((text) => typeof text === "string" && text !== "") as string[];
  if (parts.length < 2) return parts[0];
  return [...new Set(parts)].reduce((text, next) => `${text}${/[.!?\s]$/.test(text) ? " " : ". "}${next}`);
}
