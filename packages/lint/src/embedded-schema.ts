// The JSON Schemas inside messages, read by the validator that `compileTool` uses.
import { quote } from "@mcp-schema/core";
import { childSchemas, isObject } from "@mcp-schema/core/internal";
import { type CompiledSchema, compileSchema, type SchemaFault, UnusableSchemaError } from "@mcp-schema/tools";
import type { Fault, Field } from "./field.js";
import type { Line } from "./line.js";

export interface Mismatch {
  readonly at: Field;
  readonly problem: string;
}

interface MismatchOptions {
  /** Whether `format` counts. By default it does not, as JSON Schema says. */
  readonly formats?: boolean;
  /** Where to note that the value could not be checked; by default at the value. */
  readonly noteAt?: Field;
}

const faultsBySchema = new WeakMap<object, readonly SchemaFault[]>();
/** Only the schemas that a value was held to: a compiled one is many times the size of its JSON. */
const compiledPlainly = new WeakMap<object, CompiledSchema | UnusableSchemaError>();
const compiledWithFormats = new WeakMap<object, CompiledSchema | UnusableSchemaError>();
const namedAsPartial = new WeakSet<object>();

/** The value that a cache has for a key, made on first use. */
export function cached<Key extends object, Value>(cache: WeakMap<Key, Value>, key: Key, make: () => Value): Value {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as Value;
}

/** Runs one of the `compile` functions of `@mcp-schema/tools`, and returns its refusal in place of throwing it. */
export function tryCompile<Compiled>(compile: () => Compiled): Compiled | UnusableSchemaError {
  try {
    return compile();
  } catch (error) {
    if (error instanceof UnusableSchemaError) return error;
    throw error;
  }
}

/** The schemas directly inside a schema, each with the keyword that holds it. */
export function subschemasOf(schema: Field): [subschema: Field, keyword: string][] {
  if (!isObject(schema.value)) return [];
  return childSchemas(schema.value).map(([, keyword, key]) => [
    schema.at(key === undefined ? [keyword] : [keyword, key]),
    keyword,
  ]);
}

/** Why the schema in a field cannot be used. Its faults are all of one kind, and no value is held to it. */
export function schemaFaults(schema: Field, kind: SchemaFault["kind"], line: Line): Fault[] {
  const { value } = schema;
  if (!isObject(value)) return [];
  const faults = cached(faultsBySchema, value, () => {
    const compiled = compileFor(line, value, false);
    return compiled instanceof UnusableSchemaError ? compiled.faults : [];
  });
  const ofKind = faults.filter((fault) => fault.kind === kind);
  return ofKind.map(({ pointer, message }) => schema.resolve(pointer).fault(message));
}

/** The ways in which a field breaks a schema, ten at most. An absent field counts as `{}`. */
export function mismatchesOf(
  place: Field,
  schema: Field | undefined,
  line: Line,
  { formats = false, noteAt = place }: MismatchOptions = {},
): Mismatch[] {
  const source = schema?.value;
  if (!isObject(source)) return [];
  const compiled = cached(formats ? compiledWithFormats : compiledPlainly, source, () =>
    compileFor(line, source, formats),
  );
  if (compiled instanceof UnusableSchemaError) return [];

  const { verdict, issues } = compiled.check(place.exists ? place.value : {});
  if (verdict === "invalid")
    return issues.map(({ pointer, message }) => ({ at: place.resolve(pointer), problem: message }));
  if (issues[0]) line.unchecked.push(noteAt.fault(`the value ${issues[0].message}`));
  if (verdict === "assumed" && !namedAsPartial.has(source)) {
    namedAsPartial.add(source);
    line.unchecked.push(noteAt.fault(partialNote(compiled)));
  }
  return [];
}

function partialNote({ unchecked }: CompiledSchema): string {
  const named = unchecked.slice(0, 3).map(({ pointer, reason }) => `at ${quote(pointer)} ${reason}`);
  const more = unchecked.length > named.length ? `; and ${unchecked.length - named.length} more` : "";
  return `values are checked against only a part of their schema: ${named.join("; ")}${more}`;
}

/** The versions before the revisions name no default dialect, so there a schema may be of either. */
function compileFor({ older }: Line, schema: object, formats: boolean): CompiledSchema | UnusableSchemaError {
  const compiled = tryCompile(() => compileSchema(schema, { formats }));
  if (!older || "$schema" in schema || !isInvalid(compiled)) return compiled;
  const $schema = "http://json-schema.org/draft-07/schema#";
  const asDraft07 = tryCompile(() => compileSchema({ ...schema, $schema }, { formats }));
  return isInvalid(asDraft07) ? compiled : asDraft07;
}

function isInvalid(compiled: CompiledSchema | UnusableSchemaError): boolean {
  return compiled instanceof UnusableSchemaError && compiled.faults[0]?.kind === "invalid";
}
