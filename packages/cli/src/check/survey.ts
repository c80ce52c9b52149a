import type { Revision } from "@mcp-schema/all";
import { nearestRevision } from "@mcp-schema/lint";
import type { Packet } from "../connection/connection.js";
import { Connector } from "../connection/connector.js";
import { ownHandshake, type Reply } from "../connection/dialogue.js";
import { type FoundServer, findRevision, NoAnswerError } from "../connection/find-revision.js";
import { isBusy } from "../connection/http/failure.js";
import {
  agreedVersion,
  DISCOVERY_REVISION,
  HANDSHAKE_REVISION,
  offeredVersions,
  PROBE_PATIENCE_MS,
} from "../connection/probe.js";
import type { Target } from "../connection/target.js";
import { waitAtMost } from "../connection/wait.js";
import { UsageError } from "../errors.js";
import { callTools, type ToolCall } from "./calls.js";
import { IncompleteCheck } from "./incomplete.js";
import { declaredLists, list } from "./lists.js";
import {
  judgeVersionInHandshake,
  judgeVersionInMeta,
  probeCompletions,
  probeUnknownMethod,
  UNSUPPORTED_VERSION,
} from "./probes.js";
import { describeRefusal, Visit } from "./visit.js";

/** How long a server gets to end, after its input is closed and again after SIGTERM. */
const GRACE_MS = 500;
/** How long to wait for the answer to a probe that some servers pass over, beyond what other answers have taken. */
const PROBE_MS = 3000;

/** Since this command gives its handshake, a server that it finds has an opening. */
type Opened = FoundServer & { readonly opening: Reply };

/** Finds the revisions that a server speaks, and holds a conversation in each, with one process at a time. */
export class Survey {
  /** The newest revision first. */
  readonly visits: Visit[] = [];
  /** The end of the standard error of a server that ended by itself, or that never answered. */
  lastWords = "";
  /** What passed on the last connection: all there is to show of a server with which no conversation began. */
  lastPackets: readonly Packet[] = [];
  readonly #connector: Connector;
  readonly #timeoutMs: number;
  readonly #calls: readonly ToolCall[];

  constructor(target: Target, timeoutMs: number, calls: readonly ToolCall[]) {
    this.#connector = new Connector(target, { timeoutMs, graceMs: GRACE_MS });
    this.#timeoutMs = timeoutMs;
    this.#calls = calls;
  }

  /** Throws a `UsageError` if the server cannot be checked, or not to the end. */
  async run(): Promise<void> {
    try {
      await this.#explore();
    } catch (error) {
      throw error instanceof NoAnswerError && error.failure.isLate ? this.#tooSlow(error.message) : error;
    } finally {
      const last = await this.#connector.close();
      const crashed = this.visits.findLast(({ dialogue, faults }) => dialogue.hasBroken && faults.length > 0);
      this.lastPackets = last?.packets ?? [];
      this.lastWords = (this.visits.length > 0 ? crashed?.dialogue : last)?.log ?? "";
    }
  }

  /** Makes `run` end soon. */
  abort(): void {
    void this.#connector.close();
  }

  async #explore(): Promise<void> {
    const newest = await this.#find(DISCOVERY_REVISION);
    if (newest.revision === HANDSHAKE_REVISION) {
      if (newest.opening.result === undefined) throw new UsageError(explain(newest));
      await this.#visitWithHandshake(newest, this.#calls);
      return expectAsked(DISCOVERY_REVISION, newest.refusal);
    }
    await this.#visitWithDiscovery(newest);
    // The official SDKs leave the older revision out of `server/discover`, so only asking for it shows whether it is there.
    const older = await this.#find(HANDSHAKE_REVISION);
    if (isOfHandshakeRevision(older.opening)) await this.#visitWithHandshake(older, []);
    else expectAsked(HANDSHAKE_REVISION, older.refusal);
    if (newest.opening.error === undefined) return;
    throw new IncompleteCheck(
      `the server speaks ${DISCOVERY_REVISION}, but "server/discover" got ${describeRefusal(newest.opening)}`,
    );
  }

  #find(wanted: Revision): Promise<Opened> {
    return findRevision(this.#connector, wanted, ownHandshake(HANDSHAKE_REVISION)) as Promise<Opened>;
  }

  async #visitWithDiscovery({ dialogue, opening }: Opened): Promise<void> {
    const visit = new Visit(dialogue, DISCOVERY_REVISION, opening);
    this.visits.push(visit);
    await visit.expectAnswer(opening);
    if (opening.error !== undefined || opening.failure) return;

    // It goes first, since the official SDK checks versions on stdio only until an ordinary request has succeeded.
    const lists = declaredLists(visit);
    const foreign = visit.ask(lists[0]?.method ?? "server/discover", {}, { version: UNSUPPORTED_VERSION });
    await waitAtMost(PROBE_PATIENCE_MS, foreign);
    for (const row of lists) await list(visit, row);
    const [control] = visit.listings.values();
    // If the method fails under any version, that is the fault.
    if ((control?.firstPage ?? opening).result !== undefined) judgeVersionInMeta(visit, await foreign);
    await callTools(visit, this.#calls);
    await probeCompletions(visit);
    await probeUnknownMethod(visit, this.#probeMs(visit.slowestMs));
  }

  async #visitWithHandshake({ dialogue, opening }: Opened, calls: readonly ToolCall[]): Promise<void> {
    const visit = new Visit(dialogue, HANDSHAKE_REVISION, opening);
    this.visits.push(visit);
    await dialogue.notify("notifications/initialized");
    for (const row of declaredLists(visit)) await list(visit, row);
    await visit.demand("ping");
    await callTools(visit, calls);
    await probeCompletions(visit);
    await probeUnknownMethod(visit, this.#probeMs(visit.slowestMs));

    // A second handshake on one connection may be answered differently from a first.
    const fresh = await this.#connector.open();
    judgeVersionInHandshake(visit, await fresh.initialize(HANDSHAKE_REVISION, { version: UNSUPPORTED_VERSION }));
    if (isOfHandshakeRevision(opening)) return;
    throw new IncompleteCheck(`"initialize" was answered with no version that is known to have a handshake`);
  }

  #probeMs(usualMs: number): number {
    return Math.min(this.#timeoutMs, PROBE_MS + 2000 * Math.round(usualMs / 1000));
  }

  #tooSlow(reason: string): IncompleteCheck {
    const otherwise = "url" in this.#connector.target ? "" : ", and if it listens on HTTP, give --url";
    return new IncompleteCheck(
      `"initialize" failed: ${reason}; if the server is only slow, raise --timeout${otherwise}`,
    );
  }
}

/** A server that was busy may have the revision, so the check is not complete. */
function expectAsked(revision: Revision, refusal: Reply | undefined): void {
  if (!isBusy(refusal?.failure?.status)) return;
  throw new IncompleteCheck(`cannot tell whether the server speaks ${revision}: ${refusal?.failure?.reason}`);
}

/** Says why no conversation began. */
function explain({ opening, refusal }: Opened): string {
  if (opening.failure) return `${opening.failure.reason} before it answered`;
  const offered = offeredVersions(refusal);
  const others = offered ? `; it offers only ${offered.join(", ")}` : "";
  return `the server does not offer ${DISCOVERY_REVISION}, and "initialize" got ${describeRefusal(opening)}${others}`;
}

function isOfHandshakeRevision(handshake: Reply): boolean {
  return nearestRevision(agreedVersion(handshake) ?? "") === HANDSHAKE_REVISION;
}
