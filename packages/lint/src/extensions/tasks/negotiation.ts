import { extensionId } from "@mcp-schema/ext-tasks";
import { type Field, show } from "../../field.js";
import type { Line } from "../../line.js";
import { each, type Faults, type Rule } from "../../rule.js";
import { comparedHeaders } from "../../rules/compared-headers.js";
import { unlessRefused } from "../../rules/refusal.js";
import type { Connection } from "../../state/connection.js";
import type { Call } from "../../state/exchange.js";
import { section } from "./source.js";
import { isHandle, subscriptionIdOf, TaskLog } from "./task-log.js";

const undeclared = `the request does not declare "${extensionId}"`;
const requests = ["tasks/get", "tasks/update", "tasks/cancel"];

function listensForTasks(call: Call | undefined): call is Call {
  return call?.method === "subscriptions/listen" && call.params.at(["notifications", "taskIds"]).hasContent;
}

/** Undefined where the capabilities were not seen. */
function declaredIn(capabilities: Field | undefined): boolean | undefined {
  return capabilities?.isObject ? capabilities.get("extensions").has(extensionId) : undefined;
}

/** The open request that a notification is tagged with. */
function subscriptionOf(line: Line, { requests: { client } }: Connection): Call | undefined {
  return client.callOf(client.find(subscriptionIdOf(line)));
}

/** What is wrong with the answer to a request that uses the extension. */
function refusalFaults(line: Line, { session }: Connection): Faults {
  if (declaredIn(line.requestCapabilities) !== false) return undefined;
  if (line.isError("missingCapability")) {
    const required = line.body.at(["data", "requiredCapabilities"]);
    return declaredIn(required) === false && required.fault(`this does not name "${extensionId}"`);
  }
  // Only a server with the extension knows its methods.
  if (line.isError("methodNotFound") && declaredIn(session.capabilities.server))
    return line.body.get("code").fault(`${undeclared}, and the server has that method, so the code is -32021`);
  return unlessRefused(line, "missingCapability", undeclared);
}

export const negotiationRules: readonly Rule[] = [
  {
    id: "tasks-handle-needs-capability",
    level: "must",
    summary: "A task handle answers only a request that itself declares the extension.",
    source: section("capability-negotiation"),
    on: {
      result: (result, line) =>
        isHandle(line) &&
        line.declares(extensionId) === false &&
        result.get("resultType").fault(`this is a task handle, but ${undeclared}`),
    },
  },
  {
    id: "tasks-handle-only-for-tool-call",
    level: "must",
    summary: "No method but `tools/call` is answered with the result type `task`.",
    source: section("supported-methods"),
    explainsInvalid: true,
    on: {
      result: (result, line) =>
        isHandle(line) &&
        // An unknown extension may have a type of that name for its own methods.
        (line.known ? !line.known.resultTypes.task : line.declares(extensionId)) &&
        result.get("resultType").fault(`a task handle cannot answer ${show(line.method)}`),
    },
  },
  {
    id: "tasks-undeclared-refused",
    level: "must",
    summary: "A `tasks/*` request, or a subscription to `taskIds`, gets -32021 unless it declares the extension.",
    source: section("protocol-errors"),
    on: {
      ...each(
        requests.map((method) => `response ${method}`),
        (_, line, connection) => refusalFaults(line, connection),
      ),
      // To a server without the extension, `taskIds` is one more key to ignore.
      "response subscriptions/listen": (_, line, connection) =>
        listensForTasks(line.request) &&
        !line.exchange?.acknowledged &&
        declaredIn(connection.session.capabilities.server) !== false &&
        refusalFaults(line, connection),
      "notification notifications/subscriptions/acknowledged": (params, line, connection) => {
        const listen = subscriptionOf(line, connection);
        if (!listensForTasks(listen) || declaredIn(listen.meta.get(line.keys.clientCapabilities)) !== false) return;
        const granted = params.at(["notifications", "taskIds"]);
        return (
          (granted.hasContent || declaredIn(connection.session.capabilities.server) !== false) &&
          granted.fault(`${undeclared} but asks for "taskIds", which calls for error -32021`)
        );
      },
    },
  },
  {
    id: "tasks-name-header",
    level: "must",
    summary: "Over HTTP, `Mcp-Name` of a `tasks/*` request is its `taskId`.",
    source: section("streamable-http-routing-headers"),
    replaces: ["http-name-header-present", "http-name-header-matches"],
    on: each(
      requests.map((method) => `request ${method}`),
      (_, line, connection) => {
        const name = comparedHeaders(line, connection).find(({ kind }) => kind === "name");
        if (name?.verdict !== "missing" && name?.verdict !== "different") return undefined;
        return line.message.fault(`"Mcp-Name" is ${show(name.sent || undefined)}, but "taskId" is ${show(name.value)}`);
      },
    ),
  },
  {
    id: "tasks-no-progress-or-log",
    level: "must",
    summary: "A subscription to tasks carries no progress or log notification.",
    source: section("task-status-notifications"),
    replaces: ["request-notification-not-on-subscription"],
    on: each(
      ["notification notifications/progress", "notification notifications/message"],
      (params, line, connection) => {
        const { client } = connection.requests;
        const token = params.get("progressToken");
        const problem = `${show(line.method)} must not be sent on a subscription to tasks`;
        if (listensForTasks(subscriptionOf(line, connection)))
          return line.meta.get(line.keys.subscriptionId).fault(problem);
        return (
          line.from === "server" && listensForTasks(client.callOf(client.withToken(token))) && token.fault(problem)
        );
      },
    ),
  },
  {
    id: "tasks-notification-subscribed",
    level: "should",
    summary: "`notifications/tasks` is for a task whose id the subscription's acknowledgement lists.",
    source: section("task-status-notifications"),
    on: {
      "notification notifications/tasks": (params, line, connection) => {
        const id = params.get("taskId");
        const subscription = subscriptionIdOf(line);
        const log = connection.stateOf(TaskLog);
        if (id.string === undefined || log.mayBeAcknowledged(id.string, subscription)) return;
        const fault = id.fault(`the server has not acknowledged a subscription to the task ${id.shown}`);
        const { client } = connection.requests;
        const exchange = client.find(subscription);
        if (exchange) return !client.isInDoubt(exchange) && fault;
        // A subscription to a task cannot be older than the task's handle.
        if (log.originOf(line) && connection.gaps === 0) return fault;
        // Subscriptions last long, so if the transcript shows none, this one may have been opened before it began.
        const certain = connection.unlessMissed(fault);
        return certain?.ifWhole && (subscription !== undefined || !client.hasListened) ? undefined : certain;
      },
    },
  },
];
