import { forVersion, REVISIONS } from "@mcp-schema/all";
import { valueAt } from "@mcp-schema/core/internal";
import { createLinter } from "../linter.js";
import { rules } from "../rule-list.js";
import { isSuccess, NO_SUCH, type Prober, type Tried, type Variation } from "./probe.js";

const CLIENT_INFO = { name: "mcp-schema", version: "probe" };
const OTHER_VERSION = "2099-01-01";
/** What else is wrong with an answer, the conversation has shown. */
const REFUSAL_RULES = [
  "http-bad-headers-rejected",
  "missing-request-meta-rejected",
  "http-error-status-400",
  "http-missing-meta-status-400",
];

export interface Offer {
  /** The server's. */
  readonly capabilities: unknown;
  /** A list method that the server has answered. */
  readonly listMethod: string | undefined;
  /** Whether `tools/call` may be sent, for a tool that does not exist. */
  readonly mayCall: boolean;
}

interface Request {
  readonly headers: Readonly<Record<string, string | undefined>>;
  readonly message: { readonly params: Readonly<Record<string, unknown>> };
}

/** A sound request of a revision without a handshake. */
export function statelessRequest(prober: Prober, method: string, params: object = {}): Request {
  const { revision } = prober;
  const createRequest = forVersion(revision).createRequest as (...args: unknown[]) => unknown;
  const request = createRequest(method, params, { id: prober.nextId(), clientInfo: CLIENT_INFO });
  const name = (valueAt(params, ["name"]) ?? valueAt(params, ["uri"])) as string | undefined;
  const headers = { "MCP-Protocol-Version": revision, "Mcp-Method": method, "Mcp-Name": name };
  return { headers, message: JSON.parse(JSON.stringify(request)) };
}

/** The probes of a revision whose requests stand alone. */
export async function probeStateless(prober: Prober, offer: Offer): Promise<void> {
  const { errorCodes, metaKeys } = forVersion(prober.revision).protocol;
  const { capabilities, listMethod = "server/discover" } = offer;

  for (const variation of faultyRequests(prober, offer)) {
    const tried = await prober.try(variation);
    if (tried) judgeRefusal(prober, tried);
  }
  await probeVersionMismatch(prober, listMethod);

  const anonymous = await prober.try(withoutMeta(prober, listMethod, metaKeys.clientInfo));
  if (anonymous && (!isSuccess(anonymous.status) || codeOf(anonymous) !== undefined)) {
    prober.report(anonymous, "client-info-optional", "must", "serve it, since a client need not name itself");
  }

  const { headers, message } = statelessRequest(prober, "server/discover");
  const removed = await prober.try({
    name: 'the removed method "ping"',
    headers: { ...headers, "Mcp-Method": "ping" },
    message: { ...message, method: "ping" },
  });
  if (removed && codeOf(removed) !== errorCodes.methodNotFound) {
    prober.report(removed, "unknown-method-refused", "should", `answer 404 with error ${errorCodes.methodNotFound}`);
  }

  const changing = ["tools", "prompts", "resources"].filter((list) => valueAt(capabilities, [list, "listChanged"]));
  if (changing.length === 0) return;
  const notifications = Object.fromEntries(changing.map((list) => [`${list}ListChanged`, true]));
  const listen = statelessRequest(prober, "subscriptions/listen", { notifications });
  const listening = await prober.try({ name: "a subscription to list changes", ...listen });
  if (listening) lintReply(prober, listening);
}

async function probeVersionMismatch(prober: Prober, method: string): Promise<void> {
  const { errorCodes, metaKeys } = forVersion(prober.revision).protocol;
  const name = "a request whose MCP-Protocol-Version contradicts its body";
  const { headers, message } = statelessRequest(prober, method);
  const older = REVISIONS.find((other) => other !== prober.revision);
  const inHeader = await prober.try({ name, headers: { ...headers, "MCP-Protocol-Version": older }, message });
  // Any refusal will do, since a server may route by the header, or turn its version down before it reads the body.
  if (inHeader && isSuccess(inHeader.status)) return lintReply(prober, inHeader, REFUSAL_RULES);

  const params = { _meta: { ...(message.params._meta as object), [`${metaKeys.protocolVersion}`]: OTHER_VERSION } };
  const inBody = await prober.try({ name, headers, message: { ...message, id: prober.nextId(), params } });
  if (!inBody) return;
  if (codeOf(inBody) !== errorCodes.unsupportedVersion) return judgeRefusal(prober, inBody);
  const advice = `compare the two before you look at the version, and answer error ${errorCodes.headerMismatch}`;
  prober.report(inBody, "http-refusal-has-error", "should", advice);
}

function judgeRefusal(prober: Prober, tried: Tried): void {
  const { methodNotFound } = forVersion(prober.revision).protocol.errorCodes;
  // A server may look the method up before it looks at anything else.
  if (codeOf(tried) === methodNotFound) prober.notTried.push(tried.name);
  else if (isSuccess(tried.status) || codeOf(tried) !== undefined) lintReply(prober, tried, REFUSAL_RULES);
  else prober.report(tried, "http-refusal-has-error", "should", "answer 400 with the JSON-RPC error that says why");
}

function codeOf({ reply }: Tried): unknown {
  return valueAt(reply.message, ["error", "code"]);
}

function* faultyRequests(prober: Prober, offer: Offer): Generator<Variation> {
  const { protocolVersion, clientCapabilities } = forVersion(prober.revision).protocol.metaKeys;
  const method = offer.listMethod ?? "server/discover";
  const withHeader = (header: string, value: string | undefined, request: Request): Variation => ({
    name: value ? `a request whose ${header} contradicts its body` : `a request with no ${header} header`,
    headers: { ...request.headers, [header]: value },
    message: request.message,
  });
  for (const value of [undefined, `${NO_SUCH}/method`, method.toUpperCase()]) {
    yield withHeader("Mcp-Method", value, statelessRequest(prober, method));
  }
  yield withHeader("MCP-Protocol-Version", undefined, statelessRequest(prober, method));
  for (const value of [undefined, `${NO_SUCH}-other`]) yield withHeader("Mcp-Name", value, namedRequest(prober, offer));
  yield withoutMeta(prober, "server/discover");
  for (const key of [protocolVersion, clientCapabilities]) yield withoutMeta(prober, method, key);
}

/** A request that has an `Mcp-Name`, for something that does not exist. */
function namedRequest(prober: Prober, { capabilities, mayCall }: Offer): Request {
  if (mayCall && valueAt(capabilities, ["tools"]))
    return statelessRequest(prober, "tools/call", { name: `${NO_SUCH}-tool`, arguments: {} });
  if (valueAt(capabilities, ["resources"]))
    return statelessRequest(prober, "resources/read", { uri: `${NO_SUCH}://resource` });
  return statelessRequest(prober, "prompts/get", { name: `${NO_SUCH}-prompt` });
}

/** Leaves out one key of `_meta`, or the whole of it. */
function withoutMeta(prober: Prober, method: string, key?: string): Variation {
  const { headers, message } = statelessRequest(prober, method);
  const kept = Object.entries(message.params._meta as object).filter(([each]) => each !== key);
  const params = key === undefined ? {} : { _meta: Object.fromEntries(kept) };
  return { name: `a request with no "${key ?? "_meta"}"`, headers, message: { ...message, params } };
}

/** The linter knows what a request is owed. Its warnings would repeat those about the conversation. */
function lintReply(prober: Prober, tried: Tried, only?: readonly string[]): void {
  const { name, probe, reply, status } = tried;
  const linter = createLinter(prober.revision);
  linter.push({ from: "client", message: probe.message, headers: probe.headers });
  // A gateway's refusal may have no id, but on its own connection it can only answer this request.
  const id = valueAt(probe.message, ["id"]);
  const message = valueAt(reply.message, ["error"]) ? { ...(reply.message as object), id } : reply.message;
  const finding = linter
    .push({ from: "server", message, status })
    .find(({ rule, level }) => only?.includes(rule) ?? level === "must");
  if (!finding) return;
  const { rule, level, pointer } = finding;
  const link = rules.find(({ id }) => id === rule)?.links[prober.revision];
  prober.add(tried, { rule, level, pointer, link, message: `${finding.message} (in answer to ${name})` });
}
