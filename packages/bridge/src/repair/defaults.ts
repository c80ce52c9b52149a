import type { MutableJsonObject, MutableJsonValue } from "@mcp-schema/core";
import { CAUTIOUS_HINTS } from "../cache-hints.js";

/** What to supply for a required field that `object`, read as the definition `owner`, lacks; undefined if nothing. */
export function defaultFor(
  owner: string | undefined,
  field: string,
  object: MutableJsonObject,
): MutableJsonValue | undefined {
  switch (field) {
    case "resultType":
      if (owner !== "InputRequiredResult") return "complete";
      return asksForInput(object) ? "input_required" : undefined;
    case "ttlMs":
    case "cacheScope":
      return CAUTIOUS_HINTS[field];
    case "content":
      return owner === "CallToolResult" && isFinished(object) ? [] : undefined;
    default:
      return undefined;
  }
}

function asksForInput(result: MutableJsonObject): boolean {
  return (result.inputRequests ?? result.requestState ?? null) !== null;
}

/** An empty `content` would turn a question or a task handle into a successful call. */
function isFinished(result: MutableJsonObject): boolean {
  return (result.resultType ?? "complete") === "complete" && !asksForInput(result) && (result.task ?? null) === null;
}
