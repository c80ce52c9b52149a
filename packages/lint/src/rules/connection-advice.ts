import { declaresCapability } from "@mcp-schema/core/internal";
import { tasks } from "@mcp-schema/ext-tasks";
import { type Field, show } from "../field.js";
import type { Line } from "../line.js";
import { each, type Rule } from "../rule.js";
import { isProbe } from "../state/session.js";
import { isDate } from "../syntax/time.js";
import { listedFor } from "./listed.js";

const initialization = "basic/lifecycle#initialization";
const negotiation = "basic/lifecycle#version-negotiation";

/** Hosts ask for templates without knowing whether there are any, and take this refusal for "none". */
const mayBeUnserved = ["resources/templates/list"];

function clientGoesOn({ from, method, isResponse }: Line): boolean {
  return from === "client" && !isResponse && method !== "ping";
}

/** Whether -32601 can only mean that the method is missing, and not the tool, prompt or resource that it names. */
function deniesMethod({ request, method = "" }: Line): boolean {
  const namesItem = request?.params.has("name") || (method === "resources/read" && !!request);
  return !mayBeUnserved.includes(method) && (!namesItem || !!listedFor(request));
}

/** The declared capability that promises the line's method. Declaring change notifications promises their stream. */
function promisingCapability({ known, vocabulary }: Line, declared: Field): string | undefined {
  if (known?.extension === tasks.id) return declared.get("extensions").has(tasks.id) ? tasks.id : undefined;
  const isStream = known?.method === "subscriptions/listen";
  const promising = isStream ? vocabulary.methods.filter(({ filterKey }) => filterKey) : [known];
  const paths = promising.map((entry) => entry?.capability);
  return paths.find((path) => path && declaresCapability(declared.value, path))?.join(".");
}

/** `experimental` and `extensions` are maps of further capabilities, which SDKs send even when they are empty. */
function declaresNothing(capabilities: Field): boolean {
  const isEmptyMap = ({ key, isEmpty }: Field): boolean => isEmpty && (key === "experimental" || key === "extensions");
  return capabilities.isObject && capabilities.members().every(isEmptyMap);
}

/** Warnings about what the specification allows, but what makes a connection useless. */
export const connectionAdvice: readonly Rule[] = [
  {
    id: "http-post-succeeds",
    level: "should",
    summary: "A sound message does not draw a bare HTTP error, other than 401 or the 404 of an ended session.",
    source: "basic/transports#sending-messages-to-the-server",
    on: {
      message: (message, line, { session }) => {
        const { replyStatus = 0, headers } = line;
        const endsSession = replyStatus === 404 && line.method !== "initialize" && line.traits.httpSessions;
        const isExpected = replyStatus === 401 || endsSession || isProbe(line, session);
        if (line.from !== "client" || replyStatus < 400 || isExpected) return undefined;
        const isExplained = replyStatus < 500 && !!headers && [...line.broke].some((rule) => rule.startsWith("http-"));
        const owed = line.kind === "request" ? "a JSON-RPC response" : "status 202";
        return !isExplained && message.fault(`this got HTTP status ${replyStatus} and no message; answer with ${owed}`);
      },
    },
  },
  {
    id: "initialize-answered",
    level: "should",
    summary: "`initialize` gets a response before the transcript ends.",
    source: initialization,
    needs: "handshake",
    on: {
      "request initialize": (_, { message, replyStatus, broke }, { session }) => {
        if (session.initialized) return undefined;
        const seen = replyStatus === undefined ? "nothing" : `only HTTP status ${replyStatus}`;
        const advice = "see that the server starts, and that it answers with a result that has this id";
        return !broke.has("http-post-succeeds") && message.fault(`${seen} came back for "initialize"; ${advice}`);
      },
    },
    withdrawnBy: (line) => (line.isResponse ? line.method !== "ping" : line.is("request", "initialize")),
  },
  {
    id: "initialize-accepted",
    level: "should",
    summary: "A server accepts `initialize`, with a version of its own if it lacks the client's.",
    source: negotiation,
    needs: "handshake",
    on: {
      error: (error, { method, id, from }, { session }) =>
        (method === "initialize" || (id === undefined && from === "server" && session.awaitsInitializeResult)) &&
        !session.initialized &&
        error.fault(
          '"initialize" is refused, so no session starts; if the version is the trouble, answer with a result that names the server\'s own',
        ),
    },
    withdrawnBy: ({ kind, method, ownExchange }) =>
      kind === "result" && (ownExchange?.method ?? method) === "initialize",
  },
  {
    id: "initialize-version-usable",
    level: "should",
    summary: "A client goes on with the version in the `initialize` result; many stop at one newer than their own.",
    source: negotiation,
    needs: "handshake",
    on: {
      "result initialize": (result, { request }) => {
        const asked = request?.params.get("protocolVersion").string ?? "";
        const version = result.get("protocolVersion");
        const isNewer = isDate(asked) && isDate(version.string ?? "") && (version.string ?? "") > asked;
        const advice = `answer with ${show(asked)} if the server can speak it`;
        return (
          isNewer && version.fault(`the client stopped at ${version.shown}, which is newer than its own; ${advice}`)
        );
      },
    },
    withdrawnBy: clientGoesOn,
  },
  {
    id: "protocol-version-format",
    level: "should",
    summary: "A protocol version is a date, and not the version of the program.",
    source: ({ handshake }) => (handshake ? negotiation : "basic/versioning#protocol-version-negotiation"),
    on: each(["request", "result initialize"], (body, { method, known, meta, keys, protocol }) => {
      const version = known && method === "initialize" ? body.get("protocolVersion") : meta.get(keys.protocolVersion);
      return (
        version.string !== undefined &&
        !isDate(version.string) &&
        version.fault(`${version.shown} is no MCP version; write one like "${protocol.revision}"`)
      );
    }),
  },
  {
    id: "server-declares-a-feature",
    level: "should",
    summary: "A server declares some capability, or clients have no reason to ask it for anything.",
    source: ({ handshake }) => (handshake ? "basic/lifecycle#capability-negotiation" : "server/tools#capabilities"),
    on: each(["InitializeResult", "DiscoverResult"], (result, { request }) => {
      const capabilities = result.get("capabilities");
      return (
        request &&
        declaresNothing(capabilities) &&
        capabilities.fault('the server declares nothing, and the client asked for nothing; add "tools": {} or the like')
      );
    }),
    withdrawnBy: ({ method = "" }) => !["ping", "notifications/initialized"].includes(method),
  },
  {
    id: "declared-feature-served",
    level: "should",
    summary: "A peer that declares a capability has the methods behind it.",
    source: ({ handshake }) => (handshake ? "basic/lifecycle#capability-negotiation" : "server/tools#capabilities"),
    on: {
      response: (_, line, { session }) => {
        const { known, from, request, protocol } = line;
        const declared = session.capabilities[from];
        if (!line.isError("methodNotFound") || !known || !declared) return undefined;
        // This error is right for an extension's method, unless both sides declare the extension.
        const isAgreed = known.extension !== undefined && line.declares(known.extension);
        const isEarned = !isAgreed && request?.earned.has(protocol.errorCodes.methodNotFound);
        const isExplained = isEarned || line.broke.has("discovered-list-is-served");
        const feature = promisingCapability(line, declared);
        if (isExplained || !deniesMethod(line) || feature === undefined) return undefined;
        const advice = "implement the method, or leave the capability out";
        return line.body.get("code").fault(`the ${from} declares "${feature}" but lacks "${known.method}"; ${advice}`);
      },
    },
  },
];
