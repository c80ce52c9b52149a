import { type MutableJsonObject, type Protocol, type RequestLike, resultDefinition } from "@mcp-schema/core";
import type { Change } from "../change.js";
import { isObject } from "../json.js";
import { asksForInput } from "./defaults.js";
import { mend, type RepairOptions } from "./repair.js";

/** Mends a whole message in place, as far as it can be. `request` is what the message answers, if it is a response. */
export function repairMessage(
  protocol: Protocol,
  message: MutableJsonObject,
  request: RequestLike | undefined,
  options: RepairOptions,
): Change[] {
  if (typeof message.method === "string") {
    const definition = protocol.methods[message.method]?.definition;
    return definition ? mend(definition, [message], 0, "", options) : [];
  }
  const changes = dropNullTwin(message);
  if (message.result === undefined) {
    return [...changes, ...mend(protocol.definitions.errorResponse, [message], 0, "", options)];
  }
  const result = isObject(message.result) ? message.result : {};
  const resultType = result.resultType ?? (asksForInput(result) ? "input_required" : "complete");
  const definition = request && resultDefinition(protocol, request, { ...result, resultType });
  return definition ? [...changes, ...mend(definition, message, "result", "/result", options)] : changes;
}

/** JSON-RPC 1.0 wanted both `result` and `error`, one of them null, and some libraries still write that. */
function dropNullTwin(response: MutableJsonObject): Change[] {
  const key = response.error === null ? "error" : "result";
  if (response[key] !== null || !isObject(response[key === "error" ? "result" : "error"])) return [];
  delete response[key];
  return [{ pointer: `/${key}`, kind: "removed", reason: "null stands for an absent field" }];
}
