import type { Field } from "../field.js";
import { ErrorCode, taskCapabilityPaths } from "../protocol.js";
import { in2025, type Rule } from "../rule.js";
import type { Session } from "../state/session.js";
import type { Side } from "../types.js";
import { unlessRefused } from "./refusal.js";
import { listedFor } from "./tools.js";

const toolLevel = "basic/utilities/tasks#tool-level-negotiation";

/** Whether a side declared that it runs a method as a task; undefined if its capabilities were not seen. */
function runsAsTask({ capabilities }: Session, side: Side, method = ""): boolean | undefined {
  const path = taskCapabilityPaths.get(method);
  const declared = capabilities[side];
  return declared && path !== undefined && declared.at(["tasks", "requests", ...path]).exists;
}

function taskSupportOf(tool: Field | undefined): unknown {
  return tool && (tool.at(["execution", "taskSupport"]).value ?? "forbidden");
}

/** The called tool's `taskSupport`, which counts only where the server runs tools as tasks at all. */
function calledToolSupport(params: Field, session: Session): unknown {
  return runsAsTask(session, "server", "tools/call") && taskSupportOf(session.tools.latest?.find(params.get("name")));
}

export const taskNegotiationRules: readonly Rule[] = [
  {
    id: "tool-task-needs-capability",
    level: "must",
    summary: "`task` on a tool call needs the server's `tasks.requests.tools.call`.",
    sources: in2025(toolLevel),
    on: {
      "request tools/call": (params, { method }, { session }) =>
        params.has("task") &&
        runsAsTask(session, "server", method) === false &&
        params.get("task").fault('the server did not declare "tasks.requests.tools.call"'),
    },
  },
  {
    id: "client-task-needs-capability",
    level: "should",
    summary: "`task` on a server's request needs the client's `tasks.requests` entry for it.",
    sources: in2025("basic/utilities/tasks#capability-negotiation"),
    on: {
      request: (params, { method = "", to, known }, { session }) =>
        params.has("task") &&
        to === "client" &&
        known &&
        !method.startsWith("tasks/") &&
        runsAsTask(session, to, method) === false &&
        params.get("task").fault(`the client did not declare tasks for "${method}"`),
    },
  },
  {
    id: "undeclared-task-ignored",
    level: "must",
    summary: "A receiver that did not declare tasks for a method ignores `task` on it.",
    sources: in2025("basic/utilities/tasks#task-support-and-handling"),
    on: {
      result: (result, { request, method, known, from }, { session }) =>
        known &&
        request?.params.has("task") &&
        result.get("task").has("taskId") &&
        runsAsTask(session, from, method) === false &&
        result.get("task").fault(`the ${from} created a task without declaring tasks for "${method}"`),
    },
  },
  {
    id: "tool-task-forbidden",
    level: "must",
    summary: "`task` is left off calls to a tool whose `taskSupport` is absent or `forbidden`.",
    sources: in2025(toolLevel),
    earns: ErrorCode.methodNotFound,
    on: {
      "request tools/call": (params, _, { session }) =>
        params.has("task") &&
        calledToolSupport(params, session) === "forbidden" &&
        params.get("task").fault(`the tool ${params.get("name").shown} does not support tasks`),
    },
  },
  {
    id: "tool-task-forbidden-rejected",
    level: "should",
    summary: "A server answers -32601 to `task` on a tool that forbids it.",
    sources: in2025(toolLevel),
    on: {
      "response tools/call": (_, line) =>
        line.request?.broke.has("tool-task-forbidden") &&
        !line.request.listing?.stale &&
        unlessRefused(line, ErrorCode.methodNotFound, "the tool does not support tasks"),
    },
  },
  {
    id: "tool-task-required",
    level: "must",
    summary: "`task` is on every call to a tool whose `taskSupport` is `required`.",
    sources: in2025(toolLevel),
    earns: ErrorCode.methodNotFound,
    on: {
      "request tools/call": (params, _, { session }) =>
        !params.has("task") &&
        calledToolSupport(params, session) === "required" &&
        params.fault(`the tool ${params.get("name").shown} must be called with "task"`),
    },
  },
  {
    id: "tool-task-required-rejected",
    level: "must",
    summary: "A server answers -32601 when a tool that requires `task` is called without it.",
    sources: in2025(toolLevel),
    on: {
      "response tools/call": (_, line) =>
        line.request?.broke.has("tool-task-required") &&
        !line.request.listing?.stale &&
        unlessRefused(line, ErrorCode.methodNotFound, 'the tool was called without the "task" that it requires'),
    },
  },
  {
    id: "task-request-returns-task",
    level: "must",
    summary: "A receiver that takes on a task replies with a `CreateTaskResult`.",
    sources: in2025("basic/utilities/tasks#result-retrieval"),
    on: {
      result: (result, { request, method, from, taskHandle }, { session }) => {
        if (taskHandle || !request?.params.has("task") || !runsAsTask(session, from, method)) return undefined;
        // A tool error turns the call down instead of accepting it.
        const support = taskSupportOf(listedFor(request));
        const accepted = (support === "optional" || support === "required") && result.get("isError").value !== true;
        return (
          (method !== "tools/call" || accepted) && result.fault('the request asked for a task, but there is no "task"')
        );
      },
    },
  },
];
