import { type ProbeFinding, probeRuleLink } from "@mcp-schema/lint/internal";
import type { Dialogue, Reply } from "../connection/dialogue.js";
import { agreedVersion } from "../connection/probe.js";
import { codeOf, describeRefusal, type Purpose, spotOf, turnsAway, type Visit } from "./visit.js";

const UNSUPPORTED_VERSION = "1900-01-01";
const UNKNOWN_METHOD = "mcp-schema/no-such-method";
const COMPLETION = { ref: { type: "ref/prompt", name: "no-such-prompt" }, argument: { name: "a", value: "" } };

export function probeFor(what: string): Purpose {
  return { remark: ` (in answer to a probe for ${what})` };
}

/** The one capability besides the lists whose method changes nothing. Any answer will do but that it is unknown. */
export async function probeCompletions(visit: Visit): Promise<void> {
  const purpose = probeFor("the completions of an unknown prompt");
  if (visit.offers("completion/complete")) await visit.demand("completion/complete", COMPLETION, { purpose });
}

/** Some servers end or hang at this, so nothing that matters may follow it. */
export async function probeUnknownMethod(visit: Visit, timeoutMs: number): Promise<void> {
  if (visit.dialogue.ending) return;
  const purpose = probeFor(`the unknown method "${UNKNOWN_METHOD}"`);
  const reply = await visit.ask(UNKNOWN_METHOD, {}, { timeoutMs, purpose });
  const { methodNotFound } = visit.protocol.errorCodes;
  if (turnsAway(reply)) visit.notTried.push("an unknown method");
  else if (codeOf(reply) !== methodNotFound) {
    const message = `${describeOutcome(reply)}; answer error ${methodNotFound}, so that a client can fall back`;
    visit.report("unknown-method-refused", "should", spotOf(reply), message);
  }
}

export function askInUnsupportedVersion(visit: Visit, method: string): Promise<Reply> {
  const purpose = probeFor(`the unsupported version ${UNSUPPORTED_VERSION}`);
  return visit.ask(method, {}, { version: UNSUPPORTED_VERSION, purpose });
}

export function judgeUnsupportedVersion(visit: Visit, reply: Reply): void {
  const { unsupportedVersion } = visit.protocol.errorCodes;
  if (turnsAway(reply)) visit.notTried.push("an unsupported version");
  else if (codeOf(reply) !== unsupportedVersion) {
    const message = `${describeOutcome(reply)}; answer error ${unsupportedVersion} with the supported versions`;
    visit.report("unsupported-version-refused", "must", spotOf(reply), message);
  }
}

/** Both an error and another version are right. It takes a `fresh` connection, since a second handshake may differ. */
export async function probeHandshake({ revision, notTried }: Visit, fresh: Dialogue): Promise<ProbeFinding[]> {
  const reply = await fresh.initialize(revision, { version: UNSUPPORTED_VERSION });
  if (turnsAway(reply)) notTried.push("an unsupported version");
  if (agreedVersion(reply) !== UNSUPPORTED_VERSION) return [];
  const rule = "unsupported-version-refused";
  const message = `a handshake that asks for version ${UNSUPPORTED_VERSION} is agreed to; answer with a version that the server has`;
  const exchange = { request: `${reply.request.bytes}`, reply: `${reply.response?.bytes}`.replace(/\s+/g, " ") };
  const link = probeRuleLink(rule, revision);
  return [{ rule, level: "must", message, link, pointer: "/result/protocolVersion", ...exchange }];
}

function describeOutcome(reply: Reply): string {
  if (reply.failure) return reply.failure.reason;
  return `the server answered with ${reply.error === undefined ? "success" : describeRefusal(reply)}`;
}
