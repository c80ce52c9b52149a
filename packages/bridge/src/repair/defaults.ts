import type { MutableJsonObject, MutableJsonValue, ObjectShape } from "@mcp-schema/core";
import { CAUTIOUS_HINTS } from "../cache-hints.js";

/** What to supply for a required field that `object`, read as the definition `owner`, lacks; undefined if nothing. */
export function defaultFor(
  owner: string | undefined,
  shape: ObjectShape,
  field: string,
  object: MutableJsonObject,
): MutableJsonValue | undefined {
  switch (field) {
    case "resultType":
      if (owner !== "InputRequiredResult") return "complete";
      return asksForInput(object) ? "input_required" : undefined;
    case "ttlMs":
    case "cacheScope":
      return hasCacheHints(shape) ? CAUTIOUS_HINTS[field] : undefined;
    case "content":
      return owner === "CallToolResult" && isFinished(object) ? [] : undefined;
    default:
      return undefined;
  }
}

/** Whether the field is a tool schema's `type`, which can only be "object": saying so is better than dropping the tool. */
export function isSchemaType({ fields }: ObjectShape, field: string): boolean {
  const shape = fields.get(field)?.shape;
  return field === "type" && shape?.kind === "literal" && shape.values.includes("object");
}

/** The specification tells a client to read it as 0. */
export function isNegativeTtl(shape: ObjectShape, field: string, value: unknown): boolean {
  return field === "ttlMs" && typeof value === "number" && value < 0 && hasCacheHints(shape);
}

/** A task's `ttlMs` is no cache hint: 0 would say that the task has expired. */
function hasCacheHints({ fields }: ObjectShape): boolean {
  return fields.has("cacheScope");
}

export function asksForInput(result: MutableJsonObject): boolean {
  return (result.inputRequests ?? result.requestState ?? null) !== null;
}

/** An empty `content` would turn a question or a task handle into a successful call. */
function isFinished(result: MutableJsonObject): boolean {
  return (result.resultType ?? "complete") === "complete" && !asksForInput(result) && (result.task ?? null) === null;
}
