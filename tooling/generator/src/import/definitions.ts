import { isDeepStrictEqual } from "node:util";
import { type Definitions, isRecord, membersOf, resolve, type Type } from "../model.js";
import { METHOD_GROUPS } from "./methods.js";
import { childPointer, fail } from "./pointer.js";
import { allowOnly, importNamed, type Schema, type Scope } from "./types.js";

/** An extension's schema may also refer to `base`, the definitions of the revision that it builds on. */
export function importDefinitions(schema: Record<string, unknown>, base: Definitions = {}): Definitions {
  allowOnly(schema, "", "$schema", "$id", "title", "$defs");
  const schemas = (schema.$defs as Record<string, Schema> | undefined) ?? fail("/$defs", "is missing");
  const scope: Scope = {
    names: new Set(Object.keys({ ...base, ...schemas })),
    isExtension: Object.keys(base).length > 0,
    lookup: (name) => (schemas[name] ? importNamed(schemas[name], childPointer("/$defs", name), scope) : base[name]),
  };
  const definitions: Record<string, Type> = {};
  for (const name of Object.keys(schemas)) {
    if (!/^[A-Z][A-Za-z0-9]*$/.test(name))
      fail(childPointer("/$defs", name), "a definition's name must be a capitalised identifier");
    definitions[name] = scope.lookup(name) as Type;
  }
  for (const name of Object.keys(definitions)) {
    if (isAnyJson({ ...base, ...definitions }, name)) definitions[name] = { kind: "any" };
  }
  restoreAliases(definitions);
  const all = { ...base, ...definitions };
  for (const [name, type] of Object.entries(definitions)) checkUnions(all, type, `/$defs/${name}`);
  return definitions;
}

/** Recognises the recursive spelling of "any JSON value". */
function isAnyJson(definitions: Definitions, name: string): boolean {
  const self: Type = { kind: "ref", name };
  const members = membersOf(definitions, self).map((member) => resolve(definitions, member));
  const scalars = ["string", "number", "boolean", "null"].map((kind) => ({ kind }));
  const needed = [{ kind: "map", value: self }, { kind: "list", item: self }, ...scalars];
  return needed.every((type) => members.some((member) => isDeepStrictEqual(member, type)));
}

/** A method group of one member comes as a copy of that member. */
function restoreAliases(definitions: Record<string, Type>): void {
  for (const group of Object.keys(METHOD_GROUPS).filter((name) => definitions[name]?.kind === "object")) {
    const original = Object.keys(definitions).find(
      (name) => !(name in METHOD_GROUPS) && isDeepStrictEqual(definitions[name], definitions[group]),
    );
    if (original) definitions[group] = { kind: "ref", name: original };
  }
}

/** The rule that picks among valid members compares records, so no other type may compete for an object. */
function checkUnions(definitions: Definitions, type: Type, pointer: string): void {
  if (type.kind === "list") checkUnions(definitions, type.item, `${pointer}/items`);
  if (type.kind === "map") checkUnions(definitions, type.value, `${pointer}/additionalProperties`);
  if (type.kind === "object" || type.kind === "refined") {
    for (const field of type.fields)
      checkUnions(definitions, field.type, childPointer(`${pointer}/properties`, field.name));
  }
  if (type.kind !== "union") return;
  for (const [index, member] of type.members.entries()) checkUnions(definitions, member, `${pointer}/anyOf/${index}`);
  const members = membersOf(definitions, type);
  const kindOf = (member: Type): string => resolve(definitions, member).kind;
  const objects = members.filter((member) => ["object", "map", "refined"].includes(kindOf(member)));
  const competes = objects.length > 1 && !objects.every((member) => isRecord(definitions, member));
  if (competes || members.some((member) => kindOf(member) === "any")) {
    fail(`${pointer}/anyOf`, "unknown construct: objects in a union that are not all records");
  }
}
