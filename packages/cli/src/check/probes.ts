import { valueAt } from "@mcp-schema/core/internal";
import type { Reply } from "../connection/dialogue.js";
import { agreedVersion } from "../connection/probe.js";
import { describeRefusal, spotOf, turnsAway, type Visit } from "./visit.js";

export const UNSUPPORTED_VERSION = "1900-01-01";
const UNKNOWN_METHOD = "mcp-schema/no-such-method";
const COMPLETION = { ref: { type: "ref/prompt", name: "no-such-prompt" }, argument: { name: "a", value: "" } };

/** The one capability besides the lists whose method changes nothing. Any answer will do but that it is unknown. */
export async function probeCompletions(visit: Visit): Promise<void> {
  if (visit.offers("completion/complete")) await visit.demand("completion/complete", COMPLETION);
}

/** Some servers end or hang at this, so nothing that matters may follow it. */
export async function probeUnknownMethod(visit: Visit, timeoutMs: number): Promise<void> {
  if (visit.dialogue.ending) return;
  const reply = await visit.ask(UNKNOWN_METHOD, {}, { timeoutMs });
  const { methodNotFound } = visit.protocol.errorCodes;
  if (valueAt(reply.error, ["code"]) === methodNotFound || turnsAway(reply)) return;
  const message = `for an unknown method, ${describe(reply)}; answer error ${methodNotFound}, so that a client can fall back`;
  visit.report("unknown-method-refused", "should", spotOf(reply), message);
}

/** Judges the reply to a request that named `UNSUPPORTED_VERSION` in its `_meta`. */
export function judgeVersionInMeta(visit: Visit, reply: Reply): void {
  const { unsupportedVersion } = visit.protocol.errorCodes;
  if (valueAt(reply.error, ["code"]) === unsupportedVersion || turnsAway(reply)) return;
  const advice = `answer error ${unsupportedVersion} with the supported versions`;
  const message = `for the unsupported version ${UNSUPPORTED_VERSION}, ${describe(reply)}; ${advice}`;
  visit.report("unsupported-version-refused", "must", spotOf(reply), message);
}

/** Judges the reply to a handshake that asked for `UNSUPPORTED_VERSION`. Both an error and another version are right. */
export function judgeVersionInHandshake(visit: Visit, reply: Reply): void {
  if (agreedVersion(reply) !== UNSUPPORTED_VERSION) return;
  const spot = { ...spotOf(visit.opening), pointer: "/result/protocolVersion" };
  const message = `the server accepts any version, even ${UNSUPPORTED_VERSION}; answer one that it lacks with one that it has`;
  visit.report("unsupported-version-refused", "must", spot, message);
}

function describe(reply: Reply): string {
  if (reply.failure) return reply.failure.reason;
  return `the server answered with ${reply.error === undefined ? "success" : describeRefusal(reply)}`;
}
