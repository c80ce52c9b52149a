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
/** They may be retried with answers in 2026-07-28. */
export const RETRIED_METHODS = ["prompts/get", "resources/read", "tools/call"];
/** They may ask for a task in 2025-11-25. */
export const TASK_METHODS = ["elicitation/create", "sampling/createMessage", "tools/call"];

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
