import { forVersion, type Revision } from "@mcp-schema/all";
import { essenceOf } from "../syntax/text.js";
import { type HeaderValues, isSuccess, MAX_REDIRECTS, Prober, redirectOf, type Send, type Variation } from "./probe.js";
import { probeRuleLink } from "./rules.js";
import { probeSession } from "./session.js";
import { type Offer, probeStateless, statelessRequest } from "./stateless.js";

/** Under a top-level name that is reserved for examples. It is only ever the value of a header. */
const FOREIGN_HOST = "foreign.example";

/** An endpoint with which a conversation has been held. */
export interface EndpointFacts extends Offer {
  readonly revision: Revision;
  readonly url: URL;
  readonly isLoopback: boolean;
  /** Whether it speaks a revision with a handshake too. */
  readonly hasHandshake: boolean;
  /** What every request of the conversation carries, such as `Accept` and the session's id. */
  readonly headers: HeaderValues;
}

/** Tries what Streamable HTTP asks of an endpoint besides its messages. It ends the session, if there is one. */
export async function probeEndpoint(facts: EndpointFacts, send: Send): Promise<Pick<Prober, "findings" | "notTried">> {
  const prober = new Prober(facts.revision, facts.url, facts.headers, send);
  const { httpSessions } = forVersion(facts.revision).protocol.traits;
  const sound = (name: string, headers?: HeaderValues): Variation => {
    const request = httpSessions
      ? { headers: {}, message: { jsonrpc: "2.0", id: prober.nextId(), method: "ping" } }
      : statelessRequest(prober, "server/discover");
    return { name, message: request.message, headers: { ...request.headers, ...headers } };
  };
  // A refusal shows nothing unless the same request without its fault is served.
  if (!(await reach(prober, sound))) return { findings: prober.findings, notTried: ["the probes of the endpoint"] };
  await probeConcurrency(prober, sound);
  await probeOrigin(prober, sound, facts.isLoopback);
  if (httpSessions || !facts.hasHandshake) await probeGet(prober, httpSessions);
  if (httpSessions) await probeSession(prober, sound, "MCP-Session-Id" in facts.headers);
  else await probeStateless(prober, facts);
  await expectAlive(prober, sound);
  return prober;
}

type SoundRequest = (name: string, headers?: HeaderValues) => Variation;

/** Follows redirects within the origin, and says whether a sound request is served at their end. */
async function reach(prober: Prober, sound: SoundRequest): Promise<boolean> {
  for (let count = 0; count <= MAX_REDIRECTS; count++) {
    const tried = await prober.try(sound("a POST to the endpoint"));
    const target = tried && redirectOf(tried.reply, prober.url);
    if (!tried || !target) return tried !== undefined && isSuccess(tried.status);
    const advice = `some clients do not follow a redirect, so serve this address, or give them ${target.origin}${target.pathname}`;
    if (count === 0) prober.report(tried, "http-no-redirect", "should", advice);
    if (target.origin !== prober.url.origin) break;
    prober.url = target;
  }
  return false;
}

/** A server may pass a probe over, but not end at it. */
async function expectAlive(prober: Prober, sound: SoundRequest): Promise<void> {
  if (prober.unanswered) await prober.try(sound("a last sound request"));
  if (!prober.unanswered) return;
  const { name, shown } = prober.unanswered;
  const [rule, message] = [
    "request-answered",
    `the server answered nothing more from ${name} on; has it crashed?`,
  ] as const;
  prober.findings.push({
    rule,
    level: "should",
    message,
    link: probeRuleLink(rule, prober.revision),
    request: shown,
    reply: "",
  });
}

async function probeConcurrency(prober: Prober, sound: SoundRequest): Promise<void> {
  const all = await Promise.all([1, 2, 3].map(() => prober.try(sound("one of three requests at once"))));
  const refused = all.find((tried) => tried && !isSuccess(tried.status));
  if (refused)
    prober.report(
      refused,
      "http-concurrent-requests",
      "should",
      "clients do not wait for one answer before they ask again",
    );
}

async function probeOrigin(prober: Prober, sound: SoundRequest, isLoopback: boolean): Promise<void> {
  const Origin = `http://${FOREIGN_HOST}`;
  const tried = await prober.try(sound(`a request with the foreign Origin ${Origin}`, { Origin }), 403);
  // After DNS rebinding, a page's requests have its name as their Host too. A server that checks only Host is safe from
  // that, and one that only compares Origin with Host is not.
  const rebinding = sound("a request with a foreign Origin and Host", { Origin, Host: FOREIGN_HOST });
  const rebound = isLoopback ? await prober.try(rebinding, 403) : undefined;
  const isServed = tried !== undefined && isSuccess(tried.status);
  const advice = "answer 403 to an Origin that the server does not know";
  if (rebound && isSuccess(rebound.status)) {
    const danger = "any web page can use the server by DNS rebinding";
    prober.report(isServed ? tried : rebound, "http-origin-refused", "must", `${danger}; ${advice}`);
  } else if (tried && tried.status !== 403) {
    const guard = isServed && rebound ? "only its check of Host stops DNS rebinding; " : "";
    prober.report(tried, "http-origin-refused", "should", guard + advice);
  }
}

async function probeGet(prober: Prober, mayStream: boolean): Promise<void> {
  const headers = { Accept: "text/event-stream", "Content-Type": undefined };
  const tried = await prober.try({ name: "a GET", method: "GET", headers });
  if (!tried || tried.status === 405) return;
  if (!mayStream) return prober.report(tried, "http-get-answered", "should", "answer 405, as this revision has no GET");
  const isStream = isSuccess(tried.status) && essenceOf(tried.reply.headers["content-type"] ?? "") === headers.Accept;
  // 409 says that the session has its one stream already.
  if (isStream || tried.status === 409) return;
  prober.report(tried, "http-get-answered", "must", "answer with an event stream, or with 405 if the server has none");
}
