import { declaresCapability } from "@mcp-schema/core/internal";
import type { Field } from "../field.js";
import type { Line } from "../line.js";
import type { Rule } from "../rule.js";
import type { Session } from "../state/session.js";
import type { Side } from "../types.js";
import { listedFor } from "./listed.js";
import { unlessRefused } from "./refusal.js";

const toolLevel = "basic/utilities/tasks#tool-level-negotiation";

/** Whether a side declared that it runs a method as a task; undefined if its capabilities were not seen. */
function runsAsTask({ capabilities }: Session, side: Side, { known }: Line): boolean | undefined {
  const path = known?.taskCapability;
  const declared = capabilities[side];
  return declared && path !== undefined && declaresCapability(declared.value, ["tasks", "requests", ...path]);
}

function taskSupportOf(tool: Field | undefined): unknown {
  return tool && (tool.at(["execution", "taskSupport"]).value ?? "forbidden");
}

/** The called tool's `taskSupport`, which counts only where the server runs tools as tasks at all. */
function calledToolSupport(line: Line, session: Session): unknown {
  return runsAsTask(session, "server", line) && taskSupportOf(session.tools.latest?.find(line.body.get("name")));
}

export const taskNegotiationRules: readonly Rule[] = [
  {
    id: "tool-task-needs-capability",
    level: "must",
    summary: "`task` on a tool call needs the server's `tasks.requests.tools.call`.",
    source: toolLevel,
    needs: "coreTasks",
    on: {
      "request tools/call": (params, line, { session }) =>
        params.has("task") &&
        runsAsTask(session, "server", line) === false &&
        params.get("task").fault('the server did not declare "tasks.requests.tools.call"'),
    },
  },
  {
    id: "client-task-needs-capability",
    level: "should",
    summary: "`task` on a server's request needs the client's `tasks.requests` entry for it.",
    source: "basic/utilities/tasks#capability-negotiation",
    needs: "coreTasks",
    on: {
      request: (params, line, { session }) =>
        params.has("task") &&
        line.to === "client" &&
        line.known?.method.startsWith("tasks/") === false &&
        runsAsTask(session, line.to, line) === false &&
        params.get("task").fault(`the client did not declare tasks for "${line.method}"`),
    },
  },
  {
    id: "undeclared-task-ignored",
    level: "must",
    summary: "A receiver that did not declare tasks for a method ignores `task` on it.",
    source: "basic/utilities/tasks#task-support-and-handling",
    needs: "coreTasks",
    on: {
      result: (result, line, { session }) =>
        line.known &&
        line.request?.params.has("task") &&
        result.get("task").has("taskId") &&
        runsAsTask(session, line.from, line) === false &&
        result.get("task").fault(`the ${line.from} created a task without declaring tasks for "${line.method}"`),
    },
  },
  {
    id: "tool-task-forbidden",
    level: "must",
    summary: "`task` is left off calls to a tool whose `taskSupport` is absent or `forbidden`.",
    source: toolLevel,
    needs: "coreTasks",
    earns: "methodNotFound",
    on: {
      "request tools/call": (params, line, { session }) =>
        params.has("task") &&
        calledToolSupport(line, session) === "forbidden" &&
        params.get("task").fault(`the tool ${params.get("name").shown} does not support tasks`),
    },
  },
  {
    id: "tool-task-forbidden-rejected",
    level: "should",
    summary: "A server answers -32601 to `task` on a tool that forbids it.",
    source: toolLevel,
    needs: "coreTasks",
    on: {
      "response tools/call": (_, line) =>
        line.request?.broke.has("tool-task-forbidden") &&
        !line.request.listing?.stale &&
        unlessRefused(line, "methodNotFound", "the tool does not support tasks"),
    },
  },
  {
    id: "tool-task-required",
    level: "must",
    summary: "`task` is on every call to a tool whose `taskSupport` is `required`.",
    source: toolLevel,
    needs: "coreTasks",
    earns: "methodNotFound",
    on: {
      "request tools/call": (params, line, { session }) =>
        !params.has("task") &&
        calledToolSupport(line, session) === "required" &&
        params.fault(`the tool ${params.get("name").shown} must be called with "task"`),
    },
  },
  {
    id: "tool-task-required-rejected",
    level: "must",
    summary: "A server answers -32601 when a tool that requires `task` is called without it.",
    source: toolLevel,
    needs: "coreTasks",
    on: {
      "response tools/call": (_, line) =>
        line.request?.broke.has("tool-task-required") &&
        !line.request.listing?.stale &&
        unlessRefused(line, "methodNotFound", 'the tool was called without the "task" that it requires'),
    },
  },
  {
    id: "task-request-returns-task",
    level: "must",
    summary: "A receiver that takes on a task replies with a `CreateTaskResult`.",
    source: "basic/utilities/tasks#result-retrieval",
    needs: "coreTasks",
    on: {
      result: (result, line, { session }) => {
        const { request, method, from, taskHandle } = line;
        if (taskHandle || !request?.params.has("task") || !runsAsTask(session, from, line)) return undefined;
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
