import { type Fault, show } from "../field.js";
import type { Line } from "../line.js";
import type { Check, Rule } from "../rule.js";
import type { Connection } from "../state/connection.js";
import { mayPrecedeInitialize } from "../state/session.js";
import { essenceOf } from "../syntax/text.js";
import type { Side } from "../types.js";
import { missingMetaKey } from "./meta.js";
import { isTurnedAway } from "./refusal.js";

const replyTypes = ["application/json", "text/event-stream"];
const sending = "basic/transports#sending-messages-to-the-server";
const versionHeader = "basic/transports#protocol-version-header";

/** A check of the headers that one side sent, where the transcript has them. It returns what is wrong. */
export function onHeaders(
  side: Side,
  check: (headers: ReadonlyMap<string, string>, line: Line, connection: Connection) => string | false | undefined,
): Record<string, Check> {
  return {
    message: (message, line, connection) => {
      const problem = line.from === side && !line.ownExchange && line.headers && check(line.headers, line, connection);
      return problem ? message.fault(problem) : undefined;
    },
  };
}

function unlessStatus(line: Line, expected: number, reason: string): Fault | undefined {
  const actual = line.from === "server" ? line.status : line.replyStatus;
  if (actual === undefined || actual === expected) return undefined;
  return line.message.fault(`${reason} calls for HTTP status ${expected}, not ${actual}`);
}

function unlessStatusOfError(line: Line): Fault | undefined {
  const expected = line.protocol.httpStatuses[line.errorCode ?? ""];
  return expected === undefined ? undefined : unlessStatus(line, expected, `error ${line.errorCode}`);
}

export const httpRules: readonly Rule[] = [
  {
    id: "http-accept-both",
    level: "must",
    summary: "`Accept` names `application/json` and `text/event-stream`.",
    source: sending,
    on: onHeaders("client", (headers) => {
      const accepted = headers
        .get("accept")
        ?.split(",")
        .filter((range) => !/;\s?q=0(?:\.0{0,3})?\s*$/i.test(range))
        .map(essenceOf);
      // A real request always has more than MCP's own headers, so the recording left the others out.
      const isSelection = headers.size > 0 && [...headers.keys()].every((name) => name.startsWith("mcp-"));
      if (!accepted) return !isSelection && "the recorded headers have no Accept";
      const missing = replyTypes.filter((type) => !accepted.includes(type));
      return missing.length > 0 && `Accept does not list ${missing.join(" or ")}`;
    }),
  },
  {
    id: "http-response-content-type",
    level: "must",
    summary: "A reply's `Content-Type` is `application/json` or `text/event-stream`.",
    source: sending,
    on: onHeaders("server", (headers, { kind, id }) => {
      const type = headers.get("content-type");
      if (kind === "error" && id === undefined) return undefined;
      if (type !== undefined)
        return !replyTypes.includes(essenceOf(type)) && `the reply's Content-Type is ${show(type)}`;
      const onlyMcpHeadersKept = headers.size > 0 && [...headers.keys()].every((name) => name.startsWith("mcp-"));
      return !onlyMcpHeadersKept && "the recorded headers have no Content-Type";
    }),
  },
  {
    id: "http-notification-status",
    level: "must",
    summary: "A server accepts a notification or a response with status 202.",
    source: sending,
    on: {
      message: (_, line) =>
        line.from === "client" &&
        (line.kind === "notification" || line.isResponse) &&
        line.replyStatus !== undefined &&
        line.replyStatus < 400 &&
        unlessStatus(line, 202, "accepting a message that is not a request"),
    },
  },
  {
    id: "http-protocol-version-present",
    level: "must",
    summary: "`MCP-Protocol-Version` is on everything after the handshake or, where there is none, on every request.",
    source: versionHeader,
    earns: "headerMismatch",
    on: onHeaders("client", (headers, line, { session }) => {
      const negotiated = session.initialized || (session.phase === "unseen" && !mayPrecedeInitialize(line, session));
      const needed = line.traits.handshake ? negotiated : line.kind === "request";
      return (
        needed &&
        line.method !== "initialize" &&
        !headers.get("mcp-protocol-version")?.trim() &&
        "there is no MCP-Protocol-Version header"
      );
    }),
  },
  {
    id: "http-protocol-version-negotiated",
    level: "should",
    summary: "`MCP-Protocol-Version` is the version in the `initialize` result.",
    source: versionHeader,
    needs: "handshake",
    on: onHeaders("client", (headers, { method }, { session: { version } }) => {
      const sent = headers.get("mcp-protocol-version") || version;
      const differs = version !== undefined && sent !== version && method !== "initialize";
      return differs && `MCP-Protocol-Version is ${show(sent)}, but the handshake settled on ${show(version)}`;
    }),
  },
  {
    id: "http-invalid-version-rejected",
    level: "must",
    summary: "A server answers status 400 to an `MCP-Protocol-Version` that is not a date.",
    source: versionHeader,
    needs: "handshake",
    on: {
      message: (_, line, { session }) => {
        const isReply = line.from === "server";
        const version = (isReply ? line.request?.headers : line.headers)?.get("mcp-protocol-version");
        if (version === undefined || version === session.version || /^\d{4}-\d\d-\d\d$/.test(version)) return undefined;
        // 404 says that the session is gone, whatever else is wrong.
        const status = isReply ? line.status : line.replyStatus;
        return (
          status !== 404 &&
          !isTurnedAway(status) &&
          unlessStatus(line, 400, `the MCP-Protocol-Version ${show(version)}`)
        );
      },
    },
  },
  {
    id: "http-session-id-characters",
    level: "must",
    summary: "`MCP-Session-Id` consists of the characters 0x21 to 0x7E.",
    source: "basic/transports#session-management",
    needs: "httpSessions",
    on: onHeaders("server", (headers) => {
      const id = headers.get("mcp-session-id");
      if (id === "") return "the MCP-Session-Id is empty";
      // The id is a credential, so only the character is shown.
      const character = /[^\x21-\x7e]/u.exec(id ?? "")?.[0];
      return character !== undefined && `the MCP-Session-Id contains ${show(character)}, which is not visible ASCII`;
    }),
  },
  {
    id: "http-session-id-echoed",
    level: "must",
    summary: "A client sends back the `MCP-Session-Id` that came with the `initialize` result.",
    source: "basic/transports#session-management",
    needs: "httpSessions",
    on: onHeaders("client", (headers, { method }, { session }) => {
      // The id is a credential, so it stays out of the finding.
      if (!session.httpSessionId || session.expired || method === "initialize") return undefined;
      const sent = headers.get("mcp-session-id");
      if (!sent) return "there is no MCP-Session-Id header";
      return sent !== session.httpSessionId && "MCP-Session-Id is not the one that the server assigned";
    }),
  },
  {
    id: "http-no-session-id",
    level: "should",
    summary: "A server neither assigns nor echoes `MCP-Session-Id`.",
    source: "basic/transports/streamable-http#earlier-streamable-http-revisions",
    unless: "httpSessions",
    on: onHeaders(
      "server",
      (headers) =>
        headers.has("mcp-session-id") && "the reply has an MCP-Session-Id, but this revision has no sessions",
    ),
  },
  {
    id: "http-error-status-400",
    level: "must",
    summary: "Status 400 carries -32020, -32021 and -32022.",
    source: "basic/transports/streamable-http#server-validation",
    needs: "partitionedErrorCodes",
    on: {
      error: (_, line) =>
        (line.isError("headerMismatch") || line.isError("missingCapability") || line.isError("unsupportedVersion")) &&
        unlessStatusOfError(line),
    },
  },
  {
    id: "http-missing-meta-status-400",
    level: "must",
    summary: "Status 400 carries the error for a missing `_meta` field.",
    source: "basic/index#meta",
    needs: "metaOnEveryRequest",
    on: {
      error: (_, line) =>
        !line.isError("methodNotFound") &&
        !isTurnedAway(line.status) &&
        !line.request?.broke.has("removed-method") &&
        missingMetaKey(line) !== undefined &&
        unlessStatus(line, 400, 'a request with incomplete "_meta"'),
    },
  },
  {
    id: "http-method-not-found-status-404",
    level: "must",
    summary: "Status 404 carries -32601.",
    source: versionHeader,
    needs: "mirroredHeaders",
    on: {
      error: (_, line) => line.isError("methodNotFound") && unlessStatusOfError(line),
    },
  },
  {
    id: "http-sse-unbuffered",
    level: "should",
    summary: "Event streams have `X-Accel-Buffering: no`, so that proxies pass events on at once.",
    source: "basic/transports/streamable-http#receiving-messages",
    needs: "mirroredHeaders",
    on: onHeaders(
      "server",
      (headers) =>
        essenceOf(headers.get("content-type") ?? "") === "text/event-stream" &&
        headers.get("x-accel-buffering")?.trim().toLowerCase() !== "no" &&
        'the event stream has no "X-Accel-Buffering: no" header',
    ),
  },
];
