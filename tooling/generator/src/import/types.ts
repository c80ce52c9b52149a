// Turns one JSON Schema into a model type. Whatever it does not know fails: an ignored keyword would be a wrong verdict.
import { isDeepStrictEqual } from "node:util";
import type { Constant, Field, Type } from "../model.js";
import { hasType, type Lookup, merge, refine } from "./intersection.js";
import { childPointer, fail } from "./pointer.js";

export interface Schema {
  readonly $ref?: string;
  readonly anyOf?: readonly Schema[];
  readonly allOf?: readonly Schema[];
  readonly type?: string | readonly string[];
  readonly const?: Constant;
  readonly enum?: readonly Constant[];
  readonly format?: string;
  readonly pattern?: string;
  readonly title?: string;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly items?: Schema;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema;
  readonly propertyNames?: Schema;
  readonly not?: Schema;
}

/** The definitions that a `$ref` may name. */
export interface Scope {
  readonly names: ReadonlySet<string>;
  readonly lookup: Lookup;
  /** Only an extension may use `pattern` and `minItems`: a revision's generated readers would not check them. */
  readonly isExtension: boolean;
}

export function allowOnly(schema: object, pointer: string, ...keywords: string[]): void {
  for (const key of Object.keys(schema)) {
    if (key !== "description" && !keywords.includes(key))
      fail(childPointer(pointer, key), "unknown keyword, or unknown here");
  }
}

/** A named `allOf` is a record of its own, where an inline one may stay the record that it refines. */
export function importNamed(schema: Schema, pointer: string, scope: Scope): Type {
  if (!schema.allOf) return importType(schema, pointer, scope);
  return merge(importParts(schema, pointer, scope), `${pointer}/allOf`, scope.lookup);
}

function importParts(schema: Schema, pointer: string, scope: Scope): Type[] {
  allowOnly(schema, pointer, "allOf");
  return (schema.allOf ?? []).map((part, index) => importType(part, `${pointer}/allOf/${index}`, scope));
}

function importType(schema: Schema | boolean, pointer: string, scope: Scope): Type {
  if (schema === true) return { kind: "any" };
  if (typeof schema !== "object" || schema === null || Array.isArray(schema)) fail(pointer, "unknown form of schema");
  const allow = (...keywords: string[]): void => allowOnly(schema, pointer, ...keywords);

  if (schema.$ref !== undefined) {
    allow("$ref");
    const name = schema.$ref.replace(/^#\/\$defs\//, "");
    if (name === schema.$ref || !scope.names.has(name)) fail(`${pointer}/$ref`, "names no definition of this file");
    return { kind: "ref", name };
  }
  if (schema.anyOf) {
    allow("anyOf");
    const members = schema.anyOf.map((each, index) => importType(each, `${pointer}/anyOf/${index}`, scope));
    if (!members.every((member) => member.kind === "literal")) return { kind: "union", members };
    return { kind: "literal", values: members.flatMap(({ values }) => values) };
  }
  if (schema.allOf) {
    const parts = importParts(schema, pointer, scope);
    return refine(parts, `${pointer}/allOf`, scope.lookup) ?? merge(parts, `${pointer}/allOf`, scope.lookup);
  }
  if (isDeepStrictEqual(schema.not, {})) {
    allow("not");
    return { kind: "literal", values: [] };
  }
  if (schema.const !== undefined || schema.enum) {
    allow("type", schema.enum ? "enum" : "const");
    const values = schema.enum ?? [schema.const as Constant];
    if (!values.every((value) => hasType(value, schema.type))) fail(pointer, "a constant is not of the declared type");
    return { kind: "literal", values };
  }
  if (Array.isArray(schema.type)) {
    allow("type");
    return { kind: "union", members: schema.type.map((type) => importType({ type }, pointer, scope)) };
  }
  switch (schema.type) {
    case undefined:
      allow();
      return { kind: "any" };
    case "boolean":
    case "null":
      allow("type");
      return { kind: schema.type };
    case "string":
      allow("type", "format", ...(scope.isExtension ? ["pattern", "title"] : []));
      return { kind: "string", ...given({ format: schema.format, pattern: schema.pattern, title: schema.title }) };
    case "number":
    case "integer":
      allow("type", "minimum", "maximum");
      return { kind: schema.type, ...bounds({ min: schema.minimum, max: schema.maximum }, pointer) };
    case "array": {
      allow("type", "items", "maxItems", ...(scope.isExtension ? ["minItems"] : []));
      const item = importType(schema.items ?? true, `${pointer}/items`, scope);
      return { kind: "list", item, ...bounds({ minItems: schema.minItems, maxItems: schema.maxItems }, pointer) };
    }
    case "object":
      allow("type", "additionalProperties", ...(schema.propertyNames ? ["propertyNames"] : ["properties", "required"]));
      return importObject(schema, pointer, scope);
    default:
      return fail(`${pointer}/type`, "unknown type");
  }
}

function given<T extends object>(values: T): { [Key in keyof T]?: T[Key] & {} } {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as never;
}

function bounds<T extends object>(values: T, pointer: string): { [Key in keyof T]?: T[Key] & {} } {
  const present = given(values);
  return Object.values(present).every(Number.isFinite) ? present : fail(pointer, "a bound is not a number");
}

// A record could not hold these as own properties.
const RESERVED: object = { has: 0, get: 0, with: 0, toJSON: 0 };

function importObject(schema: Schema, pointer: string, scope: Scope): Type {
  const { properties = {}, required = [], additionalProperties } = schema;
  const rest = importType(additionalProperties ?? true, `${pointer}/additionalProperties`, scope);
  if (schema.propertyNames) {
    const keys = importType(schema.propertyNames, `${pointer}/propertyNames`, scope);
    if (keys.kind !== "ref" || scope.lookup(keys.name)?.kind !== "literal")
      fail(`${pointer}/propertyNames`, "unknown construct: keys that are not a named enum");
    return { kind: "map", keys: keys.name, value: rest };
  }
  if (required.some((name) => !Object.hasOwn(properties, name)))
    fail(`${pointer}/required`, "names an undeclared field");
  const fields = Object.entries(properties).map(([name, property]): Field => {
    const at = childPointer(`${pointer}/properties`, name);
    if (name in RESERVED) fail(at, "a field of this name would shadow a record's member");
    return { name, required: required.includes(name), type: importType(property, at, scope) };
  });
  if (fields.length === 0) return { kind: "map", value: rest };
  if (rest.kind !== "any") fail(`${pointer}/additionalProperties`, "unknown construct: a typed map with fields");
  return { kind: "object", fields, ...(additionalProperties !== undefined && { open: true }) };
}
