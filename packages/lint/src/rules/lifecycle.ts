import { show } from "../field.js";
import type { Line } from "../line.js";
import { in2025, type Rule } from "../rule.js";

const source = "basic/lifecycle#initialization";

function isOrdinaryRequest({ method }: Line): boolean {
  return method !== "ping" && method !== "initialize";
}

export const lifecycleRules: readonly Rule[] = [
  {
    id: "initialize-first",
    level: "must",
    summary: "A connection opens with `initialize`; only a ping or a `server/discover` probe may come earlier.",
    sources: in2025(source),
    on: {
      "request initialize": (_, __, { session: { premature, expired } }) =>
        premature !== undefined &&
        !expired && { index: premature, pointer: "/method", message: 'this was sent before "initialize"' },
    },
  },
  {
    id: "initialize-once",
    level: "should",
    summary: "A session has one successful handshake.",
    sources: in2025(source),
    on: {
      "request initialize": (_, { message, headers }, { session }) => {
        const startsAnother = session.expired || (!!session.httpSessionId && headers?.has("mcp-session-id") === false);
        return (
          session.initialized && !startsAnother && message.get("method").fault("the session is already initialized")
        );
      },
    },
  },
  {
    id: "initialized-notification-order",
    level: "must",
    summary: "`notifications/initialized` comes after the `initialize` result and before the client's other requests.",
    sources: in2025(source),
    on: {
      "notification notifications/initialized": (_, { message }, { session }) =>
        session.phase === "requested" && message.get("method").fault('"initialize" has not succeeded yet'),
      request: (_, line, { session }) =>
        session.phase === "accepted" &&
        line.from === "client" &&
        isOrdinaryRequest(line) &&
        line.message.get("method").fault(`${show(line.method)} was sent before "notifications/initialized"`),
    },
  },
  {
    id: "client-waits-for-initialize-result",
    level: "should",
    summary: "Apart from pings, a client holds its requests until `initialize` is answered.",
    sources: in2025(source),
    on: {
      request: (_, line, { session }) =>
        session.awaitsInitializeResult &&
        line.from === "client" &&
        line.method !== "ping" &&
        line.message.get("method").fault(`${show(line.method)} was sent before "initialize" was answered`),
    },
  },
  {
    id: "server-waits-for-initialized",
    level: "should",
    summary: "Apart from pings, a server holds its requests until `notifications/initialized`.",
    sources: in2025(source),
    on: {
      request: (_, line, { session }) =>
        session.phase !== "unseen" &&
        session.phase !== "ready" &&
        line.from === "server" &&
        isOrdinaryRequest(line) &&
        line.message.get("method").fault(`${show(line.method)} was sent before "notifications/initialized"`),
    },
  },
  {
    id: "ping-result-empty",
    level: "must",
    summary: "The result of a ping is empty, `_meta` aside.",
    sources: in2025("basic/utilities/ping#behavior-requirements"),
    on: {
      "result ping": (result) => {
        const extra = result.members().find(({ key }) => key !== "_meta");
        return extra?.fault(`a ping's result must be empty, but this one has ${show(extra.key)}`);
      },
    },
  },
];
