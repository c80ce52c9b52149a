import { type IssueCode, quote, stringify } from "@mcp-schema/core";
import { isContainer, isObject, printable } from "@mcp-schema/core/internal";
import { describeFormat, type Format } from "./formats.js";
import { type Assertions, constantsOf, type SchemaNode } from "./node.js";
import { codePointsIn } from "./values.js";

const MAX_CHOICES = 20;

const shownJson = /* @__PURE__ */ new WeakMap<object, string>();

/** A value in a form that is safe and short enough for a message. */
export function show(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return "an array";
  return isObject(value) ? "an object" : String(value);
}

/** A part of a schema, which may be large and be shown for many values. */
export function showJson(value: unknown): string {
  if (!isContainer(value)) return show(value);
  const text = shownJson.get(value) ?? printable(stringify(value), 128);
  shownJson.set(value, text);
  return text;
}

export function listed(items: readonly string[], separator: string): string {
  const distinct = [...new Set(items)];
  const more = distinct.length - MAX_CHOICES;
  return distinct.slice(0, MAX_CHOICES).join(separator) + (more > 0 ? ` (and ${more} more)` : "");
}

/** The values, or else the types, that a node names; none if it takes any. */
export function choicesOf(node: SchemaNode, depth = 0): string[] {
  const { assertions, allOf, anyOf, oneOf } = node;
  if ("const" in assertions) return constantsOf(node, "const").map(showJson);
  if (assertions.enum) return constantsOf(node, "enum").map(showJson);
  if (assertions.type) return [assertions.type].flat();
  const branches = allOf.length > 0 ? allOf.slice(0, 1) : [...anyOf, ...oneOf];
  if (depth > 2 || branches.length > 8) return [];
  const choices = branches.map((branch) => choicesOf(branch, depth + 1));
  return choices.every((some) => some.length > 0) ? choices.flat() : [];
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

type Wording = (limit: never, value: never) => readonly [code: IssueCode, expected: string, got: string | number];

const bound =
  (words: string): Wording =>
  (limit: number, value: number) => ["out_of_range", `${words} ${limit}`, value];
const size =
  (words: string, noun: string, plural?: string): Wording =>
  (limit: number, value: string | object) => [
    "out_of_range",
    `${words} ${counted(limit, noun, plural)}`,
    sizeOf(value),
  ];

function sizeOf(value: string | object): number {
  if (typeof value === "string") return codePointsIn(value);
  return Array.isArray(value) ? value.length : Object.keys(value).length;
}

/** For each assertion that one comparison explains: what was expected, and what came. */
export const wordings: { readonly [Keyword in keyof Assertions]?: Wording } = {
  minimum: bound("at least"),
  maximum: bound("at most"),
  exclusiveMinimum: bound("more than"),
  exclusiveMaximum: bound("less than"),
  multipleOf: (divisor: number, value: number) => ["wrong_value", `a multiple of ${divisor}`, value],
  minLength: size("at least", "character"),
  maxLength: size("at most", "character"),
  pattern: (source: string, value: string) => ["wrong_value", `a match for /${printable(source, 256)}/`, quote(value)],
  format: (name: Format, value: string) => ["wrong_value", describeFormat(name), quote(value)],
  minItems: size("at least", "item"),
  maxItems: size("at most", "item"),
  minProperties: size("at least", "property", "properties"),
  maxProperties: size("at most", "property", "properties"),
};
