import { forVersion, REVISIONS, type Revision } from "@mcp-schema/all";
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

export interface Probe {
  /** Undefined if the server passed over `server/discover`, and answered the handshake. */
  readonly discovery: Reply | undefined;
  /** Undefined if there was no need to send one. */
  readonly handshake: Promise<Reply> | undefined;
}

/**
 * Asks `server/discover`. Silence may mean an older server or one that is still starting, and no timer can tell which:
 * so `initialize` follows after `patienceMs`, and the server's answers decide.
 */
export async function probe(dialogue: Dialogue, patienceMs: number): Promise<Probe> {
  const discovery = dialogue.ask(DISCOVERY_REVISION, "server/discover");
  const early = await waitAtMost(patienceMs, discovery);
  if (early && !early.failure?.isLate) return { discovery: early, handshake: undefined };
  const handshake = dialogue.initialize(HANDSHAKE_REVISION);
  const unlessAgreed = handshake.then((reply) =>
    agreedVersion(reply) === undefined ? discovery : waitAtMost(OVERTAKING_MS, discovery),
  );
  return { discovery: await Promise.race([discovery, unlessAgreed]), handshake };
}

export function offersDiscoveryRevision(versions: unknown): boolean {
  return Array.isArray(versions) && versions.includes(DISCOVERY_REVISION);
}

export function agreedVersion(handshake: Reply | undefined): string | undefined {
  const version = valueAt(handshake?.result, ["protocolVersion"]);
  return typeof version === "string" ? version : undefined;
}

function newestWith(trait: keyof Traits): Revision {
  return REVISIONS.findLast((revision) => forVersion(revision).protocol.traits[trait]) as Revision;
}
