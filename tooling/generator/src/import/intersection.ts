import { isDeepStrictEqual } from "node:util";
import { constantOf, type Field, type ObjectType, type Type } from "../model.js";
import { childPointer, fail } from "./pointer.js";

/** The type of the definition of this name, if there is one. */
export type Lookup = (name: string) => Type | undefined;

/** The parts of an `allOf` as one object. */
export function merge(parts: readonly Type[], pointer: string, lookup: Lookup): ObjectType {
  const objects = parts.map((part, index) => asObject(part, `${pointer}/${index}`, lookup));
  const merged = new Map<string, Field>();
  for (const field of objects.flatMap(({ fields }) => fields)) {
    const earlier = merged.get(field.name);
    if (earlier && !narrows(field.type, earlier.type, lookup)) fail(pointer, `the parts disagree on ${field.name}`);
    merged.set(field.name, { ...field, required: field.required || earlier?.required === true });
  }
  const [variants, more] = objects.flatMap((object) => object.variants ?? []);
  if (more) fail(pointer, "unknown construct: two unions in an intersection");
  return {
    kind: "object",
    fields: [...merged.values()],
    ...(objects.some(({ open }, index) => open && parts[index]?.kind !== "ref") && { open: true }),
    parts: parts.flatMap((part) => (part.kind === "ref" ? part.name : [])),
    ...(variants && { variants }),
  };
}

/** A named object followed by an inline one that adds no field stays that record, narrowed where it is used. */
export function refine(parts: readonly Type[], pointer: string, lookup: Lookup): Type | undefined {
  const [base, refinement, more] = parts;
  if (base?.kind !== "ref" || refinement?.kind !== "object" || more) return undefined;
  const { fields } = asObject(base, `${pointer}/0`, lookup);
  for (const { name, type } of refinement.fields) {
    const wide = fields.find((field) => field.name === name)?.type;
    if (!wide) return undefined;
    if (!narrows(type, wide, lookup)) fail(childPointer(`${pointer}/1/properties`, name), "unknown kind of refinement");
  }
  return { kind: "refined", base: base.name, fields: refinement.fields };
}

function asObject(part: Type, pointer: string, lookup: Lookup): ObjectType {
  const type = resolved(part, lookup);
  if (type.kind === "object") return type;
  if (isAnyObject(type)) return { kind: "object", fields: [], open: true };
  if (type.kind !== "union") return fail(pointer, "is not an object with fields");
  return withVariants(
    type.members.map((member) => asObject(member, pointer, lookup).fields),
    pointer,
  );
}

/** Objects that a constant tells apart, as one object with the fields that they share. */
function withVariants(members: readonly (readonly Field[])[], pointer: string): ObjectType {
  const [first = []] = members;
  const constantsAt = (name: string): unknown[] =>
    members.map((fields) => constantOf(fields.find((field) => field.name === name)));
  const tag = first.find(({ name }) => {
    const constants = constantsAt(name);
    return constants.every((each) => typeof each === "string") && new Set(constants).size === members.length;
  });
  if (!tag) fail(pointer, "unknown construct: an intersection with a union that has no tag");
  const values = constantsAt(tag.name) as string[];
  const shared = first.filter(
    (field) => field === tag || members.every((fields) => fields.some((other) => isDeepStrictEqual(other, field))),
  );
  const own = members.map((fields) => fields.filter(({ name }) => !shared.some((field) => field.name === name)));
  return {
    kind: "object",
    fields: shared.map((field) => (field === tag ? { ...tag, type: { kind: "literal", values } } : field)),
    variants: { tag: tag.name, fields: Object.fromEntries(values.map((value, index) => [value, own[index] ?? []])) },
  };
}

function narrows(narrow: Type, wide: Type, lookup: Lookup): boolean {
  if (wide.kind === "any" || isDeepStrictEqual(narrow, wide)) return true;
  const type = resolved(narrow, lookup);
  if (type.kind === "union") return type.members.every((member) => narrows(member, wide, lookup));
  if (isAnyObject(wide)) return type.kind === "object" || type.kind === "map";
  return (
    type.kind === "literal" && Object.keys(wide).length === 1 && type.values.every((value) => hasType(value, wide.kind))
  );
}

export function hasType(value: unknown, type: unknown): boolean {
  if (type === "integer") return Number.isSafeInteger(value);
  return ["string", "number", "boolean"].includes(typeof value) && (type === undefined || type === typeof value);
}

function isAnyObject(type: Type): boolean {
  return isDeepStrictEqual(type, { kind: "map", value: { kind: "any" } });
}

function resolved(type: Type, lookup: Lookup): Type {
  return type.kind === "ref" ? resolved(lookup(type.name) as Type, lookup) : type;
}
