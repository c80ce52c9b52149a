import { show } from "../field.js";
import type { Line } from "../line.js";
import { ErrorCode, MetaKey } from "../protocol.js";
import { in2025, in2026, inBoth, type Rule } from "../rule.js";
import { vocabularyOf } from "../vocabulary.js";
import { isTurnedAway } from "./refusal.js";

function isServerRequestIn2026({ vocabulary, from, kind }: Line): boolean {
  return vocabulary.revision === "2026-07-28" && from === "server" && kind === "request";
}

function isClientResponseIn2026({ vocabulary, from, isResponse }: Line): boolean {
  return vocabulary.revision === "2026-07-28" && from === "client" && isResponse;
}

/** The official tasks extension took over some method names. */
function belongsToTasksExtension({ method, meta }: Line): boolean {
  if (method === "notifications/tasks/status") return true;
  const declared = meta.at([MetaKey.capabilities, "extensions"]).has("io.modelcontextprotocol/tasks");
  return declared && (method === "tasks/get" || method === "tasks/cancel");
}

export const jsonRpcRules: readonly Rule[] = [
  {
    id: "response-result-xor-error",
    level: "must",
    summary: "A response has exactly one of `result` and `error`.",
    sources: inBoth("basic/index#responses"),
    explainsInvalid: true,
    on: {
      response: (message) =>
        message.has("result") && message.has("error") && message.fault('the response has both "result" and "error"'),
    },
  },
  {
    id: "notification-has-no-id",
    level: "must",
    summary: "Notifications go without an `id`.",
    sources: inBoth("basic/index#notifications"),
    explainsInvalid: true,
    on: {
      notification: (_, { message, method }) =>
        message.has("id") && message.get("id").fault(`${show(method)} is a notification and takes no id`),
    },
  },
  {
    id: "request-id-string-or-integer",
    level: "must",
    summary: "Every request has an `id`, and it is a string or an integer.",
    sources: inBoth("basic/index#requests"),
    explainsInvalid: true,
    earns: ErrorCode.invalidRequest,
    on: {
      request: (_, { message }) => {
        const id = message.get("id");
        const valid = id.string !== undefined || Number.isInteger(id.value);
        return !valid && id.fault(`the request's id is ${id.shown}; it must be a string or an integer`);
      },
    },
  },
  {
    id: "method-direction",
    level: "should",
    summary: "Each side keeps to the methods that the revision gives it.",
    sources: inBoth("basic/index#schema", "basic/transports/index#messages"),
    on: {
      message: (message, line) =>
        line.misdirected &&
        !(line.known?.kind === "input" && line.from === "server") &&
        message.get("method").fault(`a ${line.from} does not send ${show(line.method)}`),
    },
  },
  {
    id: "server-sends-no-requests",
    level: "must",
    summary: "A server asks for input inside a result, never with a request.",
    sources: in2026("basic/transports/stdio#receiving-messages"),
    explainsInvalid: true,
    on: {
      message: (message, line) =>
        isServerRequestIn2026(line) &&
        message.get("method").fault(`the server sent the request ${show(line.method)}, but servers send no requests`),
    },
  },
  {
    id: "client-sends-no-responses",
    level: "must",
    summary: "A client sends requests and notifications only.",
    sources: in2026("basic/transports/stdio#sending-messages"),
    explainsInvalid: true,
    on: {
      response: (message, line) =>
        isClientResponseIn2026(line) && message.fault('the client sent a response; answers go in "inputResponses"'),
    },
  },
  {
    id: "removed-method",
    level: "should",
    summary: "Methods that only 2025-11-25 has stay out of this revision's traffic.",
    sources: in2026("changelog#major-changes"),
    on: {
      message: (message, line) =>
        !line.isResponse &&
        !line.known &&
        vocabularyOf("2025-11-25").methods.has(line.method ?? "") &&
        !belongsToTasksExtension(line) &&
        message.get("method").fault(`${show(line.method)} was removed in 2026-07-28`),
    },
  },
  {
    id: "request-id-unique-in-session",
    level: "must",
    summary: "Within a session, each side uses a request id once.",
    sources: in2025("basic/index#requests"),
    earns: ErrorCode.invalidRequest,
    on: {
      request: (_, { id, from, method, message }, { requests, session }) => {
        if (id === undefined || !requests[from].issued.has(id)) return undefined;
        // Neither the next session's handshake nor a probe before this one's is part of the session.
        if (method === "initialize" && session.initialized) return undefined;
        if (requests[from].find(id)?.method === "server/discover") return undefined;
        return message.get("id").fault(`the ${from} has already used the id ${show(id)}`);
      },
    },
  },
  {
    id: "request-id-unique-in-flight",
    level: "must",
    summary: "An id is free again only when its request has been answered.",
    sources: in2026("basic/index#requests"),
    earns: ErrorCode.invalidRequest,
    on: {
      request: (_, { id, from, message }, { requests }) =>
        requests[from].find(id)?.state === "open" &&
        message.get("id").fault(`a request with the id ${show(id)} is still unanswered`),
    },
  },
  {
    id: "response-id-matches-request",
    level: "must",
    summary: "A response's id is that of a request from the peer, in value and in type.",
    sources: inBoth("basic/index#result-responses"),
    on: {
      response: (message, line, connection) => {
        const { id, to } = line;
        if (line.exchange || isClientResponseIn2026(line)) return undefined;
        const lacksId = (message.get("id").value ?? null) === null;
        if (id === undefined)
          return line.kind === "result" && lacksId && message.get("id").fault("the result has no id");
        return connection.unlessIssued(
          to,
          id,
          message.get("id").fault(`the ${to} sent no request with the id ${show(id)}`),
        );
      },
    },
  },
  {
    id: "error-response-has-id",
    level: "must",
    summary: "An error leaves out the id only when the request's id could not be read.",
    sources: inBoth("basic/index#error-responses"),
    explainsInvalid: true,
    on: {
      error: (_, { message, errorCode, status, to }, { requests, mayDrawBareError }) =>
        (message.get("id").value ?? null) === null &&
        errorCode !== ErrorCode.parse &&
        errorCode !== ErrorCode.invalidRequest &&
        !isTurnedAway(status) &&
        !mayDrawBareError[to] &&
        requests[to].awaitingAnswer > 0 &&
        message.get("id").fault("the error has no id, although the open request has a readable one"),
    },
  },
  {
    id: "single-response",
    level: "should",
    summary: "One request gets one response.",
    sources: inBoth("basic/index#responses"),
    on: {
      response: (message, { exchange, id }) =>
        exchange?.state === "answered" &&
        !exchange.ambiguous &&
        message.get("id").fault(`the request ${show(id)} has already been answered`),
    },
  },
];
