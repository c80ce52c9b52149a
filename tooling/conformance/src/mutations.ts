import { isContainer, keysOf, valueAt } from "@mcp-schema/core/internal";
import type { Canonical, Schema } from "./canonical.js";
import { type Container, isAtOrBelow } from "./json.js";
import { countDeclaredKeys, type Reading, type UnionChoice } from "./oracle.js";

/** One change to a value: `replacement` takes the place of what is at `pointer`, and `undefined` removes it. */
export interface Mutation {
  pointer: string;
  replacement: unknown;
}

/** Every JSON type, both sides of each numeric bound in the schemas, and constants that belong elsewhere. */
export const REPLACEMENTS: readonly unknown[] = [
  ...[undefined, null, true, "", "text", "tools/list", "array"],
  ...[0, -1, 0.5, 1.01, 2 ** 53, -(2 ** 53)],
  ...[{}, { type: null }, [], [null]],
];

/** Either side of the one limit on a list's length. */
const LONG_LISTS: readonly unknown[] = [Array(100).fill("v"), Array(101).fill("v")];

/** Each replacement at each place that the definition spells out itself; a nested record has its own turn. */
export function ownMutations({ records, schemas }: Reading): Mutation[] {
  const nested = Object.keys(records).filter((pointer) => pointer !== "");
  return Object.entries(schemas)
    .filter(([pointer]) => !nested.some((record) => pointer.startsWith(`${record}/`)))
    .flatMap(([pointer, { type }]) =>
      [...REPLACEMENTS, ...(type === "array" ? LONG_LISTS : [])].map((replacement) => ({ pointer, replacement })),
    );
}

/**
 * Whether a mutation that made a valid value invalid leaves no doubt about where the fault is: every union above it
 * still points to the member that it held before.
 */
export function hasClearFault(
  canonical: Canonical,
  before: Reading,
  mutated: unknown,
  { pointer, replacement }: Mutation,
): boolean {
  // Without an item, it is the list that is too short.
  if (replacement === undefined && Array.isArray(valueAt(mutated, keysOf(pointer).slice(0, -1)))) return false;
  return before.unions
    .filter((union) => union.pointer !== pointer && isAtOrBelow(pointer, union.pointer))
    .every((union) => {
      const value = valueAt(mutated, keysOf(union.pointer)) as Container;
      const [key = ""] = keysOf(pointer.slice(union.pointer.length));
      const shared = sharedConstant(canonical, union, key);
      if (shared !== undefined) return !hasLikelierMember(canonical, union, { ...value, [key]: shared });
      return stillMeansChosen(canonical, union, value) || fitsNoTag(canonical, union, value, key);
    });
}

/**
 * Whether the replacement itself is the one fault. Where an object or list is due, a new one can lack several fields or
 * hold several bad items.
 */
export function isSingleFault(canonical: Canonical, before: Reading, { pointer, replacement }: Mutation): boolean {
  if (!isContainer(replacement)) return true;
  const schema = before.schemas[pointer] ?? {};
  return membersOfKind(canonical, canonical.resolve(schema).anyOf ?? [schema], replacement).length === 0;
}

/** A constant that every member has, as with `jsonrpc`, says nothing about which one is meant. */
function sharedConstant(canonical: Canonical, { members }: UnionChoice, key: string): unknown {
  const constants = new Set(members.map((member) => canonical.fieldsOf(member).get(key)?.const));
  return constants.size === 1 ? [...constants][0] : undefined;
}

/** A member that declares more of the keys lost only by being invalid, and once all are, its own faults show too. */
function hasLikelierMember(canonical: Canonical, { members, chosen }: UnionChoice, value: Container): boolean {
  const keyCount = countDeclaredKeys(canonical, chosen, value);
  return members.some(
    (member) => isCandidate(canonical, member, value) && countDeclaredKeys(canonical, member, value) > keyCount,
  );
}

function stillMeansChosen(canonical: Canonical, { members, chosen }: UnionChoice, value: Container): boolean {
  const candidates = members.filter((member) => isCandidate(canonical, member, value));
  const keyCount = countDeclaredKeys(canonical, chosen, value);
  return (
    candidates.includes(chosen) &&
    candidates.every((member) => member === chosen || countDeclaredKeys(canonical, member, value) < keyCount)
  );
}

/** Whether `key` is a constant that every member requires, and the value has none of those constants. */
function fitsNoTag(canonical: Canonical, { members }: UnionChoice, value: Container, key: string): boolean {
  return membersOfKind(canonical, members, value).every((member) => {
    const field = canonical.fieldsOf(member).get(key);
    return (
      field && isTag(key, field) && canonical.requiredOf(member).includes(key) && !canonical.accepts(field, value[key])
    );
  });
}

/** Whether a member is of the value's kind and contradicts none of its constants. */
function isCandidate(canonical: Canonical, member: Schema, value: Container): boolean {
  const tags = [...canonical.fieldsOf(member)].filter(([key, field]) => isTag(key, field) && Object.hasOwn(value, key));
  return isOfKind(canonical, member, value) && tags.every(([key, field]) => canonical.accepts(field, value[key]));
}

function membersOfKind(canonical: Canonical, members: Schema[], value: Container): Schema[] {
  return members.filter((member) => isOfKind(canonical, member, value));
}

function isOfKind(canonical: Canonical, member: Schema, value: Container): boolean {
  const { type = "object" } = canonical.resolve(member);
  return type === (Array.isArray(value) ? "array" : "object");
}

/** An enum is ordinary data, except for `NumberSchema.type`, a tag with two spellings. */
function isTag(key: string, field: Schema): boolean {
  return "const" in field || (key === "type" && field.enum !== undefined);
}
