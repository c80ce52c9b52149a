// Turns one JSON Schema into a model type. Whatever it does not know fails: an ignored keyword would be a wrong verdict.
import { isDeepStrictEqual } from "node:util";
import type { Constant, Field, Type } from "../model.js";

export interface Schema {
  readonly $ref?: string;
  readonly anyOf?: readonly Schema[];
  readonly allOf?: readonly Schema[];
  readonly type?: string | readonly string[];
  readonly const?: Constant;
  readonly enum?: readonly Constant[];
  readonly format?: string;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly items?: Schema;
  readonly maxItems?: number;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  readonly additionalProperties?: Schema;
}

export type Schemas = Readonly<Record<string, Schema>>;

export function fail(pointer: string, reason: string): never {
  throw new Error(`${pointer}: ${reason}`);
}

export function child(pointer: string, key: string): string {
  return `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}

export function allowOnly(schema: object, pointer: string, ...keywords: string[]): void {
  for (const key of Object.keys(schema)) {
    if (key !== "description" && !keywords.includes(key)) fail(child(pointer, key), "unknown keyword, or unknown here");
  }
}

export function importType(schema: Schema | boolean, pointer: string, all: Schemas): Type {
  if (schema === true) return { kind: "any" };
  if (typeof schema !== "object" || schema === null || Array.isArray(schema)) fail(pointer, "unknown form of schema");
  const allow = (...keywords: string[]): void => allowOnly(schema, pointer, ...keywords);

  if (schema.$ref !== undefined) {
    allow("$ref");
    const name = schema.$ref.replace(/^#\/\$defs\//, "");
    if (name === schema.$ref || !Object.hasOwn(all, name)) fail(`${pointer}/$ref`, "names no definition of this file");
    return { kind: "ref", name };
  }
  if (schema.anyOf) {
    allow("anyOf");
    return {
      kind: "union",
      members: schema.anyOf.map((each, index) => importType(each, `${pointer}/anyOf/${index}`, all)),
    };
  }
  if (schema.allOf) {
    allow("allOf");
    return importIntersection(schema.allOf, `${pointer}/allOf`, all);
  }
  if (schema.const !== undefined || schema.enum) {
    allow("type", schema.enum ? "enum" : "const");
    const values = schema.enum ?? [schema.const as Constant];
    if (!values.every((value) => hasType(value, schema.type))) fail(pointer, "a constant is not of the declared type");
    return { kind: "literal", values };
  }
  if (Array.isArray(schema.type)) {
    allow("type");
    return { kind: "union", members: schema.type.map((type) => importType({ type }, pointer, all)) };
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
      allow("type", "format");
      return { kind: "string", ...given({ format: schema.format }) };
    case "number":
    case "integer":
      allow("type", "minimum", "maximum");
      return { kind: schema.type, ...bounds({ min: schema.minimum, max: schema.maximum }, pointer) };
    case "array": {
      allow("type", "items", "maxItems");
      const item = importType(schema.items ?? true, `${pointer}/items`, all);
      return { kind: "list", item, ...bounds({ maxItems: schema.maxItems }, pointer) };
    }
    case "object":
      allow("type", "properties", "required", "additionalProperties");
      return importObject(schema, pointer, all);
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

function hasType(value: unknown, type: unknown): boolean {
  if (type === "integer") return Number.isSafeInteger(value);
  return ["string", "number", "boolean"].includes(typeof value) && (type === undefined || type === typeof value);
}

// A record could not hold these as own properties.
const RESERVED: object = { has: 0, get: 0, with: 0, toJSON: 0 };

function importObject(schema: Schema, pointer: string, all: Schemas): Type {
  const { properties = {}, required = [], additionalProperties } = schema;
  const rest = importType(additionalProperties ?? true, `${pointer}/additionalProperties`, all);
  if (required.some((name) => !Object.hasOwn(properties, name)))
    fail(`${pointer}/required`, "names an undeclared field");
  const fields = Object.entries(properties).map(([name, property]): Field => {
    const at = child(`${pointer}/properties`, name);
    if (name in RESERVED) fail(at, "a field of this name would shadow a record's member");
    return { name, required: required.includes(name), type: importType(property, at, all) };
  });
  if (fields.length === 0) return { kind: "map", value: rest };
  if (rest.kind !== "any") fail(`${pointer}/additionalProperties`, "unknown construct: a typed map with fields");
  return { kind: "object", fields, ...(additionalProperties !== undefined && { open: true }) };
}

/** Either named objects, whose fields merge, or one named object followed by an inline refinement of it. */
function importIntersection(schemas: readonly Schema[], pointer: string, all: Schemas): Type {
  const parts = schemas.map((schema, index) => {
    let type = importType(schema, `${pointer}/${index}`, all);
    const name = type.kind === "ref" ? type.name : undefined;
    while (type.kind === "ref") type = importType(all[type.name] as Schema, `/$defs/${type.name}`, all);
    return type.kind === "object"
      ? { name, fields: type.fields }
      : fail(`${pointer}/${index}`, "is not an object with fields");
  });
  const [base, refinement] = parts;
  if (parts.length === 2 && base?.name && refinement && !refinement.name) {
    for (const { name, type } of refinement.fields) {
      const wide = base.fields.find((field) => field.name === name)?.type;
      if (wide && !narrows(type, wide)) fail(child(`${pointer}/1/properties`, name), "unknown kind of refinement");
    }
    return { kind: "refined", base: base.name, fields: refinement.fields };
  }
  const merged = new Map<string, Field>();
  for (const field of parts.flatMap((part) => part.fields)) {
    const earlier = merged.get(field.name);
    if (earlier && !isDeepStrictEqual(earlier.type, field.type)) fail(pointer, `the parts disagree on ${field.name}`);
    merged.set(field.name, { ...field, required: field.required || earlier?.required === true });
  }
  return { kind: "object", fields: [...merged.values()], parts: parts.flatMap((part) => part.name ?? []) };
}

function narrows(narrow: Type, wide: Type): boolean {
  if (wide.kind === "any") return true;
  return (
    narrow.kind === "literal" &&
    Object.keys(wide).length === 1 &&
    narrow.values.every((value) => hasType(value, wide.kind))
  );
}
