import { forVersion, REVISIONS, type Revision } from "@mcp-schema/all";
import { detectServerRevision } from "@mcp-schema/bridge";
import type { Traits } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import type { Dialogue, Reply } from "./dialogue.js";
import { waitAtMost } from "./wait.js";

export const DISCOVERY_REVISION = newestWith("discovery");
export const HANDSHAKE_REVISION = newestWith("handshake");

/** How long a server that is known to be up gets for an answer that it may rightly never give. */
export const PROBE_PATIENCE_MS = 1000;
/** A server that gets both questions at once may answer the second one first. */
const OVERTAKING_MS = 500;

/**
 * Silence may mean a server that lacks the revision or one that is still starting, and no timer can tell which. So the
 * second question follows after `patienceMs`, and the answers decide. `first` is undefined if the server passed it over.
 */
export async function askInTurn(
  dialogue: Dialogue,
  patienceMs: number,
  ask: (revision: Revision) => Promise<Reply>,
  wanted: Revision,
  other: Revision,
): Promise<{ first: Reply | undefined; second?: Promise<Reply> }> {
  const first = ask(wanted);
  const early = await waitAtMost(patienceMs, first);
  if (early ? !early.failure?.isLate : dialogue.isDelayed) return { first: await first };
  const second = ask(other);
  const unlessOvertaken = second.then((reply) => (speaks(other, reply) ? waitAtMost(OVERTAKING_MS, first) : first));
  return { first: await Promise.race([first, unlessOvertaken]), second };
}

/** Whether a reply shows that the server has `revision`. */
export function speaks(revision: Revision, reply: Reply): boolean {
  const version = agreedVersion(reply);
  if (revision === HANDSHAKE_REVISION) return version !== undefined && version !== DISCOVERY_REVISION;
  return seemsStateless(reply) && (offeredVersions(reply)?.includes(revision) ?? true);
}

export function seemsStateless(reply: Reply | undefined): boolean {
  return detectServerRevision(messageOf(reply)) === DISCOVERY_REVISION;
}

export function agreedVersion(handshake: Reply | undefined): string | undefined {
  const version = valueAt(handshake?.result, ["protocolVersion"]);
  return typeof version === "string" ? version : undefined;
}

/** The versions that a server lists in its discovery, or in its refusal of a version. */
export function offeredVersions(reply: Reply | undefined): unknown[] | undefined {
  const message = messageOf(reply);
  const offered = valueAt(message, ["result", "supportedVersions"]) ?? valueAt(message, ["error", "data", "supported"]);
  return Array.isArray(offered) ? offered : undefined;
}

function messageOf(reply: Reply | undefined): unknown {
  return (reply?.response ?? reply?.failure.refusal)?.message;
}

/** A needless handshake may bind a connection to its revision, and `server/discover` ends some older servers. */
export async function isUnharmedBy(question: Promise<Reply>, revision: Revision, dialogue: Dialogue): Promise<boolean> {
  if (revision === DISCOVERY_REVISION) return isAlive(dialogue);
  return (await waitAtMost(PROBE_PATIENCE_MS, question))?.error !== undefined;
}

/** A ping is all that an older server takes before its handshake is complete. */
export async function isAlive(dialogue: Dialogue): Promise<boolean> {
  const { response } = await dialogue.ask(HANDSHAKE_REVISION, "ping", {}, { timeoutMs: PROBE_PATIENCE_MS });
  return response !== undefined;
}

function newestWith(trait: keyof Traits): Revision {
  return REVISIONS.findLast((revision) => forVersion(revision).protocol.traits[trait]) as Revision;
}
