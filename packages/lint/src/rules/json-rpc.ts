import { show } from "../field.js";
import type { Line } from "../line.js";
import type { Rule } from "../rule.js";
import { isTurnedAway } from "./refusal.js";

/** Whether a client sent this response in a revision in which servers send no requests. */
function isUncalledFor({ traits, from }: Line): boolean {
  return !traits.serverRequests && from === "client";
}

function lacksId({ message }: Line): boolean {
  return (message.get("id").value ?? null) === null;
}

/** Whether the server refused without reading the body: an ended session, or a wrong `Accept` or `Content-Type`. */
function isRefusedUnread({ status, traits }: Line): boolean {
  return (status === 404 && traits.httpSessions) || status === 406 || status === 415;
}

export const jsonRpcRules: readonly Rule[] = [
  {
    id: "response-result-xor-error",
    level: "must",
    summary: "A response has exactly one of `result` and `error`.",
    source: "basic/index#responses",
    explainsInvalid: true,
    on: {
      response: (message) =>
        message.has("result") &&
        message.has("error") &&
        message.fault(
          'the response has both "result" and "error"; send "error" alone if the request failed, and "result" alone otherwise',
        ),
    },
  },
  {
    id: "notification-has-no-id",
    level: "must",
    summary: "Notifications go without an `id`.",
    source: "basic/index#notifications",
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
    source: "basic/index#requests",
    explainsInvalid: true,
    earns: "invalidRequest",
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
    source: ({ serverRequests }) => (serverRequests ? "basic/index#schema" : "basic/transports/index#messages"),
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
    source: "basic/transports/stdio#receiving-messages",
    unless: "serverRequests",
    explainsInvalid: true,
    on: {
      message: (message, line) =>
        line.from === "server" &&
        line.kind === "request" &&
        message.get("method").fault(`the server sent the request ${show(line.method)}, but servers send no requests`),
    },
  },
  {
    id: "client-sends-no-responses",
    level: "must",
    summary: "A client sends requests and notifications only.",
    source: "basic/transports/stdio#sending-messages",
    unless: "serverRequests",
    explainsInvalid: true,
    on: {
      response: (message, line) =>
        isUncalledFor(line) && message.fault('the client sent a response; answers go in "inputResponses"'),
    },
  },
  {
    id: "removed-method",
    level: "should",
    summary: "Methods that only an earlier revision has stay out of this revision's traffic.",
    source: "changelog#major-changes",
    unless: "handshake",
    on: {
      message: (message, line) => {
        const { method, known, protocol } = line;
        if (line.isResponse || !line.vocabulary.removed.has(method)) return undefined;
        const problem = `${show(method)} is no longer a method in ${protocol.revision}`;
        if (!known?.extension) return message.get("method").fault(problem);
        const undeclared = `${problem}, and the request does not declare "${known.extension}", which has it`;
        return !line.declares(known.extension) && message.get("method").fault(undeclared);
      },
    },
  },
  {
    id: "request-id-unique-in-session",
    level: "must",
    summary: "Within a session, each side uses a request id once.",
    source: "basic/index#requests",
    needs: "handshake",
    earns: "invalidRequest",
    on: {
      request: (_, { id, from, method, message }, { requests, session }) => {
        if (id === undefined || !requests[from].issued.has(id)) return undefined;
        // Neither the next session's handshake nor a probe before this one's is part of the session.
        if ((method === "initialize" && session.initialized) || requests[from].mayBeProbe(id)) return undefined;
        const earlier = requests[from].find(id);
        // A request that HTTP turned away may be sent again as it was.
        if (earlier && earlier.method === method && requests[from].isInDoubt(earlier)) return undefined;
        return message.get("id").fault(`the ${from} has already used the id ${show(id)}; give each request a new one`);
      },
    },
  },
  {
    id: "request-id-unique-in-flight",
    level: "must",
    summary: "An id is free again only when its request has been answered.",
    source: "basic/index#requests",
    unless: "handshake",
    earns: "invalidRequest",
    on: {
      request: (_, { id, from, message }, { requests }) => {
        const earlier = requests[from].find(id);
        const isOpen = earlier?.state === "open" && !requests[from].isInDoubt(earlier);
        return isOpen && message.get("id").fault(`a request with the id ${show(id)} is still unanswered`);
      },
    },
  },
  {
    id: "response-id-matches-request",
    level: "must",
    summary: "A response's id is that of a request from the peer, in value and in type.",
    source: "basic/index#result-responses",
    on: {
      response: (message, line, connection) => {
        const { id, to } = line;
        if (line.exchange || isUncalledFor(line)) return undefined;
        if (id === undefined)
          return line.kind === "result" && lacksId(line) && message.get("id").fault("the result has no id");
        // The request has the wrong "from", which is reported at the request.
        if (line.vocabulary.method(line.ownExchange?.method)?.from.includes(line.from) === false) return undefined;
        const hint = line.ownExchange ? `; the ${line.from} itself did, so the line's "from" may be wrong` : "";
        const fault = message.get("id").fault(`the ${to} sent no request with the id ${show(id)}${hint}`);
        return connection.unlessIssued(to, id, fault);
      },
    },
  },
  {
    id: "error-response-has-id",
    level: "must",
    summary: "An error leaves out the id only when the request's id could not be read.",
    source: "basic/index#error-responses",
    explainsInvalid: true,
    on: {
      error: (_, line, { requests, mayDrawBareError }) =>
        lacksId(line) &&
        !line.isError("parse") &&
        !line.isError("invalidRequest") &&
        !isTurnedAway(line.status) &&
        !isRefusedUnread(line) &&
        !mayDrawBareError[line.to] &&
        requests[line.to].awaitingAnswer > 0 &&
        line.message.get("id").fault("the error has no id, although the open request has a readable one"),
    },
  },
  {
    id: "notification-not-answered",
    level: "must",
    summary: "A notification gets no response, not even an error. Over HTTP, an error status may refuse it.",
    source: "basic/index#notifications",
    explainsInvalid: true,
    on: {
      error: (_, line, connection) => {
        const notified = connection.lastNotified[line.to];
        const mayBeRefusal = line.status === undefined ? !!line.headers : line.status >= 400;
        if (notified === undefined || !lacksId(line) || line.isError("parse") || mayBeRefusal) return undefined;
        const fault = line.message.fault(`this answers the notification ${show(notified)}, which takes no response`);
        return connection.requests[line.to].awaitingAnswer === 0 && connection.unlessMissed(fault);
      },
    },
  },
  {
    id: "single-response",
    level: "should",
    summary: "One request gets one response.",
    source: "basic/index#responses",
    on: {
      response: (message, { exchange, id }) =>
        exchange?.state === "answered" &&
        !exchange.ambiguous &&
        message.get("id").fault(`the request ${show(id)} has already been answered`),
    },
  },
];
