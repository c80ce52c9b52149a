// The JSON Schemas inside messages, read by the validator that `compileTool` uses.
import { quote } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/internal";
import { type CompiledSchema, compileSchema, type SchemaFault, UnusableSchemaError } from "@mcp-schema/tools";
import type { Fault, Field } from "./field.js";
import type { Line } from "./line.js";

export interface Mismatch {
  readonly at: Field;
  readonly problem: string;
}

const faultsBySchema = new WeakMap<object, readonly SchemaFault[]>();
/** Only the schemas that a value was held to: a compiled one is many times the size of its JSON. */
const compiledBySchema = new WeakMap<object, CompiledSchema | UnusableSchemaError>();
const namedAsPartial = new WeakSet<CompiledSchema>();

/** Why the schema in a field cannot be used. Its faults are all of one kind, and no value is held to it. */
export function schemaFaults(schema: Field, kind: SchemaFault["kind"], line: Line): Fault[] {
  const { value } = schema;
  if (!isObject(value)) return [];
  let faults = faultsBySchema.get(value);
  if (!faults) {
    const compiled = compileFor(line, value);
    faults = compiled instanceof UnusableSchemaError ? compiled.faults : [];
    faultsBySchema.set(value, faults);
  }
  const ofKind = faults.filter((fault) => fault.kind === kind);
  return ofKind.map(({ pointer, message }) => schema.resolve(pointer).fault(message));
}

/**
 * The first way in which a field breaks a schema; an absent one counts as `{}`. What cannot be found out is noted on
 * the line, at `blame`.
 */
export function mismatchOf(place: Field, schema: Field | undefined, line: Line, blame = place): Mismatch | undefined {
  const source = schema?.value;
  if (!isObject(source)) return undefined;
  const compiled = compiledBySchema.get(source) ?? compileFor(line, source);
  compiledBySchema.set(source, compiled);
  if (compiled instanceof UnusableSchemaError) return undefined;

  const { verdict, issues } = compiled.check(place.exists ? place.value : {});
  const [issue] = issues;
  if (issue && verdict === "invalid") return { at: place.resolve(issue.pointer), problem: issue.message };
  if (issue) line.unchecked.push(blame.fault(`the value ${issue.message}`));
  if (verdict === "assumed" && !namedAsPartial.has(compiled)) {
    namedAsPartial.add(compiled);
    line.unchecked.push(blame.fault(partialNote(compiled)));
  }
  return undefined;
}

function partialNote({ unchecked }: CompiledSchema): string {
  const named = unchecked.slice(0, 3).map(({ pointer, reason }) => `at ${quote(pointer)} ${reason}`);
  const more = unchecked.length > named.length ? `; and ${unchecked.length - named.length} more` : "";
  return `values are checked against only a part of their schema: ${named.join("; ")}${more}`;
}

/** The versions before the revisions name no default dialect, so there a schema may be of either. */
function compileFor({ older }: Line, schema: object): CompiledSchema | UnusableSchemaError {
  const compiled = compile(schema);
  if (!older || "$schema" in schema || !isInvalid(compiled)) return compiled;
  const asDraft07 = compile({ ...schema, $schema: "http://json-schema.org/draft-07/schema#" });
  return isInvalid(asDraft07) ? compiled : asDraft07;
}

function isInvalid(compiled: CompiledSchema | UnusableSchemaError): boolean {
  return compiled instanceof UnusableSchemaError && compiled.faults[0]?.kind === "invalid";
}

function compile(schema: object): CompiledSchema | UnusableSchemaError {
  try {
    return compileSchema(schema);
  } catch (error) {
    if (error instanceof UnusableSchemaError) return error;
    throw error;
  }
}
