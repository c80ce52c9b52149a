import { JsonError, parseJson, quote } from "@mcp-schema/core";
import { isObject, valueAt } from "@mcp-schema/core/internal";
import { harmlessNames, isOutputDecidable, judgeCall } from "@mcp-schema/lint/internal";
import { UsageError } from "../errors.js";
import { unknownName } from "../names.js";
import { demandResult } from "./rounds.js";
import type { Item, Visit } from "./visit.js";

export interface ToolCall {
  readonly name: string;
  readonly arguments: object;
}

export function parseCall(text: string): ToolCall {
  // A name may hold "=" too.
  const [, name = text, json = "{}"] = /^([^{]*)=(\{.*)$/s.exec(text) ?? /^(.*?)=(.*)$/s.exec(text) ?? [];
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

/**
 * Calls tools in turn; the linter holds each result to its tool. Calls none unless all are in a whole list. After the
 * `first` visit has made the calls, only those that change nothing are repeated.
 */
export async function callTools(visit: Visit, named: readonly ToolCall[], first: Visit): Promise<void> {
  if (!visit.tools || !first.tools) return;
  const isRepeat = visit !== first && first.unlistedCall === undefined;
  const harmless = harmlessNames(visit.tools.map(({ value }) => value));
  const calls = named.filter(({ name }) => !isRepeat || harmless.has(name));
  const items = new Map(visit.tools.map((item) => [String(valueAt(item.value, ["name"])), item]));
  const unlisted = calls.find(({ name }) => !items.has(name));
  if (unlisted) {
    first.unlistedCall ??= unknownName("--call: the server lists no tool", unlisted.name, [...items.keys()]).message;
    return;
  }
  first.unlistedCall = undefined;
  const called: string[] = [];
  for (const call of calls) {
    const obstacle = await callTool(visit, call, items.get(call.name) as Item);
    if (obstacle) visit.unchecked.push(`--call: ${obstacle}, so its output was not checked`);
    else called.push(call.name);
  }
  if (called.length > 0) visit.done.push(`called ${called.join(", ")}`);
}

/** Says what kept the tool's output from being checked, if anything did. */
async function callTool(visit: Visit, call: ToolCall, tool: Item): Promise<string | undefined> {
  const subject = `the tool ${quote(call.name)}`;
  if (visit.protocol.traits.coreTasks && valueAt(tool.value, ["execution", "taskSupport"]) === "required") {
    return `${subject} runs only as a task, which this command does not start`;
  }
  const reply = await demandResult(visit, "tools/call", call);
  if (!reply.response) return `${subject} did not answer`;
  const fault = judgeCall(call.name, reply, visit.protocol);
  if (!fault)
    return isOutputDecidable(tool.value, reply.result) ? undefined : `${subject} has an unusable outputSchema`;
  visit.report(fault.rule, fault.level, { packet: reply.response, pointer: fault.pointer }, fault.message);
  return fault.message;
}
