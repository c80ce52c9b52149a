import { JsonError, parseJson, quote } from "@mcp-schema/core";
import { isObject, valueAt } from "@mcp-schema/core/internal";
import type { Packet } from "../connection/connection.js";
import { UsageError } from "../errors.js";
import { unknownName } from "../names.js";
import { IncompleteCheck } from "./incomplete.js";
import { describeRefusal, type Item, type Visit } from "./visit.js";

/** How often a call is repeated for a server that asks for nothing but its own state back. */
const MAX_ROUNDS = 10;

export interface ToolCall {
  readonly name: string;
  readonly arguments: object;
}

export function parseCall(text: string): ToolCall {
  const [, name = "", json = "{}"] = /^([^=]*)(?:=(.*))?$/s.exec(text) ?? [];
  const refusal = (cause: string): UsageError =>
    new UsageError(`--call ${quote(name)}: ${cause}; write it as name='{"key":"value"}'`);
  try {
    const value = parseJson(json);
    if (!isObject(value)) throw refusal("the arguments are not an object");
    return { name, arguments: value };
  } catch (error) {
    throw error instanceof JsonError ? refusal("the arguments are not JSON") : error;
  }
}

/** Throws an `IncompleteCheck` if a call names none of the tools. */
export function expectListed(calls: readonly ToolCall[], tools: readonly Item[]): void {
  const names = tools.map(nameOf);
  const unlisted = calls.find(({ name }) => !names.includes(name));
  if (unlisted)
    throw new IncompleteCheck(unknownName("--call: the server lists no tool", unlisted.name, names).message);
}

/** Calls tools in turn; the linter holds each result to its tool. Calls none unless all are in a whole list. */
export async function callTools(visit: Visit, calls: readonly ToolCall[]): Promise<void> {
  const items = new Map(visit.tools?.map((item) => [nameOf(item), item]));
  if (!calls.every(({ name }) => items.has(name))) return;
  for (const call of calls) {
    const item = items.get(call.name) as Item;
    if (visit.protocol.traits.coreTasks && valueAt(item.value, ["execution", "taskSupport"]) === "required") {
      warn(visit, call, item.packet, item.pointer, "runs only as a task, which this command does not start");
    } else {
      await callTool(visit, call);
    }
  }
}

async function callTool(visit: Visit, call: ToolCall): Promise<void> {
  for (let round = 1, retry = {}; ; round++) {
    const reply = await visit.demand("tools/call", { ...call, ...retry });
    const { response, result } = reply;
    if (!response) return;
    if (reply.error !== undefined) return warn(visit, call, response, "/error", `gave ${describeRefusal(reply)}`);
    if (valueAt(result, ["isError"]) === true) return warn(visit, call, response, "/result/isError", failureIn(result));
    if (valueAt(result, ["resultType"]) !== "input_required") break;
    const requestState = valueAt(result, ["requestState"]);
    const asksForInput = Object.keys(valueAt(result, ["inputRequests"]) ?? {}).length > 0;
    if (asksForInput || typeof requestState !== "string" || round === MAX_ROUNDS) {
      return warn(visit, call, response, "/result/resultType", "asks for input that this command cannot give");
    }
    retry = { requestState };
  }
  visit.called.push(call.name);
}

function nameOf({ value }: Item): string {
  return String(valueAt(value, ["name"]));
}

function failureIn(result: unknown): string {
  const text = valueAt([valueAt(result, ["content"])].flat()[0], ["text"]);
  return typeof text === "string" ? `failed with ${quote(text)}` : "failed";
}

function warn(visit: Visit, { name }: ToolCall, packet: Packet, pointer: string, what: string): void {
  const message = `the tool ${quote(name)} ${what}, so its output was not checked`;
  visit.report("call-succeeds", "should", { packet, pointer }, message);
}
