import type { Fault } from "../field.js";
import type { Line } from "../line.js";
import { in2025, inBoth, type Rule } from "../rule.js";

function resultFaults({ decoded, explained }: Line): readonly Fault[] {
  return explained ? [] : decoded.bodyFaults;
}

export const schemaRule: Rule = {
  id: "schema",
  level: "must",
  summary: "Each line holds one message that the revision's schema accepts.",
  sources: inBoth("basic/index#schema"),
  on: {
    message: (_, line) => {
      if (line.explained) return undefined;
      const { messageFaults, bodyFaults } = line.decoded;
      // One fault is reported once, by the more specific rule.
      const reported = bodyFaults.map(({ pointer }) => pointer);
      if (line.broke.has("response-id-matches-request")) reported.push("/id");
      const rest = messageFaults.filter(({ pointer }) => !reported.includes(pointer));
      return line.kind === "result" ? [rest, line.needsInput && bodyFaults] : messageFaults;
    },
  },
};

export const decodingRules: readonly Rule[] = [
  schemaRule,
  {
    id: "result-matches-request",
    level: "must",
    summary: "A result fits the definition that its request's method calls for.",
    sources: inBoth("basic/index#schema"),
    on: { result: (_, line) => !line.needsInput && !isTaskPayload(line) && resultFaults(line) },
  },
  {
    id: "task-result-matches-request",
    level: "must",
    summary: "`tasks/result` returns what the request behind the task would have returned.",
    sources: in2025("basic/utilities/tasks#result-retrieval"),
    on: { result: (_, line) => isTaskPayload(line) && resultFaults(line) },
  },
];

function isTaskPayload({ method, origin }: Line): boolean {
  return method === "tasks/result" && origin !== undefined;
}
