import { childPointer, isContainer, isObject } from "@mcp-schema/core/internal";
import type { Canonical, Schema } from "./canonical.js";

export interface UnionChoice {
  pointer: string;
  members: Schema[];
  chosen: Schema;
  /** More than one member accepts the value, so the union rule had to decide. */
  contested: boolean;
}

/** How a valid value has to hydrate. */
export interface Reading {
  /** The record at each pointer; everything else is a plain value. */
  records: Record<string, string>;
  /** The schema that governs each pointer, where one does. */
  schemas: Record<string, Schema>;
  unions: UnionChoice[];
}

export function countDeclaredKeys(canonical: Canonical, member: Schema, value: unknown): number {
  const fields = canonical.fieldsOf(member);
  return isObject(value) ? Object.keys(value).filter((key) => fields.has(key)).length : 0;
}

/** Works out from the schema alone which records a valid value gives. */
export function read(canonical: Canonical, name: string, root: unknown): Reading {
  return readAs(canonical, { $ref: name }, root, "");
}

function readAs(canonical: Canonical, rootSchema: Schema, root: unknown, rootPointer: string): Reading {
  const reading: Reading = { records: {}, schemas: {}, unions: [] };

  function visit(schema: Schema, value: unknown, pointer: string): void {
    reading.schemas[pointer] ??= schema;
    if (!isContainer(value)) return;
    if (schema.$ref !== undefined) visitNamed(schema.$ref, value, pointer);
    else if (schema.anyOf) visitUnion(schema.anyOf, value, pointer);
    else if (schema.allOf && onlyRefines(schema.allOf)) visitRefined(schema.allOf, value, pointer);
    else visitChildren(schema, value, pointer);
  }

  function onlyRefines([base = {}, refinement = {}]: Schema[]): boolean {
    return [...canonical.fieldsOf(refinement).keys()].every((key) => canonical.fieldsOf(base).has(key));
  }

  /** An inline allOf that adds no field hydrates as its named object alone, but its refinement governs the fields that it names. */
  function visitRefined([base, refinement]: Schema[], value: object, pointer: string): void {
    visit(base as Schema, value, pointer);
    const { [pointer]: _, ...below } = readAs(canonical, refinement as Schema, value, pointer).schemas;
    Object.assign(reading.schemas, below);
  }

  function visitNamed(name: string, value: object, pointer: string): void {
    const schema = canonical.definitions[name] as Schema;
    if (schema.$ref !== undefined || canonical.fieldsOf(schema).size === 0) {
      visit(schema, value, pointer);
      return;
    }
    // A union with one member is written out in schema.json as a copy of that member.
    reading.records[pointer] = name === "ClientNotification" ? "CancelledNotification" : name;
    const variant = canonical.variantsOf(schema).find((each) => each === schema || canonical.accepts(each, value));
    visitChildren(variant as Schema, value, pointer);
  }

  function visitUnion(members: Schema[], value: object, pointer: string): void {
    const valid = members.filter((member) => canonical.accepts(member, value));
    const chosen = valid.reduce((best, member) =>
      countDeclaredKeys(canonical, member, value) > countDeclaredKeys(canonical, best, value) ? member : best,
    );
    reading.unions.push({ pointer, members, chosen, contested: valid.length > 1 });
    visit(chosen, value, pointer);
  }

  function visitChildren(schema: Schema, value: object, pointer: string): void {
    const fields = canonical.fieldsOf(schema);
    for (const [key, child] of Object.entries(value)) {
      const childSchema = schema.items ?? fields.get(key) ?? schema.additionalProperties ?? true;
      if (childSchema !== true) visit(childSchema, child, childPointer(pointer, key));
    }
  }

  visit(rootSchema, root, rootPointer);
  return reading;
}
