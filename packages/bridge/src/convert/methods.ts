import * as oldSchema from "@mcp-schema/2025-11-25";
import * as newSchema from "@mcp-schema/2026-07-28";
import { type Method, type MutableJsonValue, quote, UnavailableError } from "@mcp-schema/core";
import { isObject } from "../json.js";
import { NotRepresentableError } from "../not-representable-error.js";
import { assertRevision, OLD, type Revision } from "../revisions.js";
import type { ConvertOptions } from "./conversion.js";

/** Their results carry cache hints in 2026-07-28. */
export const CACHEABLE_METHODS = [
  "prompts/list",
  "resources/list",
  "resources/read",
  "resources/templates/list",
  "tools/list",
];
type Schema = typeof oldSchema | typeof newSchema;

/** A method's row in the source revision and in the target. */
interface SharedMethod {
  readonly source: Method;
  readonly target: Method;
}

export function schemaOf(revision: Revision): Schema {
  assertRevision(revision);
  return revision === OLD ? oldSchema : newSchema;
}

/** Whether 2026-07-28 lets the request be sent again with answers. */
export function mayBeRetried(method: string): boolean {
  return mayGet(newSchema, method, newSchema.InputRequiredResult);
}

/** Whether 2025-11-25 lets the request ask for a task. */
export function mayAskForTask(method: string): boolean {
  return mayGet(oldSchema, method, oldSchema.CreateTaskResult);
}

function mayGet({ methods }: Schema, method: string, result: Method["results"][number]): boolean {
  return methods.some((row) => row.method === method && row.results.includes(result));
}

/** `pointer` is where the input names the method. */
export function findMethod(name: string, options: ConvertOptions, pointer: string): SharedMethod {
  const { from, to } = { ...options };
  const source = schemaOf(from).methods.find((row) => row.method === name);
  const target = schemaOf(to).methods.find((row) => row.method === name);
  if (source && target) return { source, target };
  const quoted = quote(String(name));
  if (!target && from !== to) throw new NotRepresentableError(to, pointer, `${quoted} is not a method of ${to}`);
  throw new UnavailableError(`${quoted} is not a method of ${from}`);
}

export function findMethodOf(message: MutableJsonValue, options: ConvertOptions): SharedMethod {
  // Reading a message that has no method as the loosest definition gives the ordinary ValidationError.
  const name =
    isObject(message) && typeof message.method === "string"
      ? message.method
      : schemaOf(options.from).Request.fromValue(message, options).method;
  return findMethod(name, options, "/method");
}
