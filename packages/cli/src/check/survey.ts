import { valueAt } from "@mcp-schema/core/internal";
import { nearestRevision } from "@mcp-schema/lint";
import type { Packet } from "../connection/connection.js";
import { Dialogue, type Reply } from "../connection/dialogue.js";
import {
  agreedVersion,
  DISCOVERY_REVISION,
  HANDSHAKE_REVISION,
  offersDiscoveryRevision,
  PROBE_PATIENCE_MS,
  probe,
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
const MAX_LOG_BYTES = 16 * 2 ** 10;

/** Finds the revisions that a server speaks, and holds a conversation in each, with one process at a time. */
export class Survey {
  /** The newest revision first. */
  readonly visits: Visit[] = [];
  /** The end of the standard error of a server that ended by itself, or that never answered. */
  lastWords = "";
  readonly #target: Target;
  readonly #timeoutMs: number;
  readonly #calls: readonly ToolCall[];
  #dialogue: Dialogue | undefined;
  #log = Buffer.alloc(0);
  #isAborted = false;

  constructor(target: Target, timeoutMs: number, calls: readonly ToolCall[]) {
    this.#target = target;
    this.#timeoutMs = timeoutMs;
    this.#calls = calls;
  }

  /** What passed on the last connection: all there is to show of a server with which no conversation began. */
  get lastPackets(): readonly Packet[] {
    return this.#dialogue?.packets ?? [];
  }

  /** Throws a `UsageError` if the server cannot be checked, or not to the end. */
  async run(): Promise<void> {
    try {
      await this.#explore();
    } finally {
      await this.#hangUp();
    }
  }

  /** Makes `run` end soon. */
  abort(): void {
    this.#isAborted = true;
    void this.#dialogue?.close();
  }

  async #explore(): Promise<void> {
    const first = await this.#connect();
    const start = performance.now();
    const { discovery, handshake: sent } = await probe(first, PROBE_PATIENCE_MS);
    const startMs = performance.now() - start;
    if (!discovery || !offersDiscoveryRevision(valueAt(discovery.result, ["supportedVersions"]))) {
      return this.#exploreUndiscovered(first, discovery, await (sent ?? first.initialize(HANDSHAKE_REVISION)));
    }

    // A slow starter has had a handshake too. Unless that was refused, it may have bound the process to its revision.
    const early = sent && (await waitAtMost(PROBE_MS, sent));
    if (early && isOfHandshakeRevision(early)) {
      await this.#visitWithHandshake(first, early, []);
      return this.#visitWithDiscovery();
    }
    await this.#visitWithDiscovery(!sent || early?.error !== undefined ? discovery : undefined);

    // The official SDKs leave the older revision out of `server/discover`, and serve it only to a client that opens with it.
    const second = await this.#connect();
    const handshake = await second.initialize(HANDSHAKE_REVISION, { timeoutMs: this.#probeMs(startMs) });
    if (isOfHandshakeRevision(handshake)) await this.#visitWithHandshake(second, handshake, []);
  }

  async #exploreUndiscovered(first: Dialogue, discovery: Reply | undefined, firstTry: Reply): Promise<void> {
    if (agreedVersion(firstTry) !== undefined) return this.#visitWithHandshake(first, firstTry, this.#calls);
    // The probe may be what ended or hung the server.
    const dialogue = await this.#connect();
    this.lastWords = "";
    const handshake = await dialogue.initialize(HANDSHAKE_REVISION);
    const isFaultyDiscovery =
      valueAt(discovery?.result, ["capabilities"]) !== undefined ||
      offersDiscoveryRevision(valueAt(handshake.error, ["data", "supported"]));
    if (agreedVersion(handshake) === undefined && isFaultyDiscovery) return this.#visitWithDiscovery();
    if (handshake.result !== undefined) return this.#visitWithHandshake(dialogue, handshake, this.#calls);

    await this.#hangUp();
    this.lastWords = this.#log.toString();
    throw new (handshake.failure?.isLate ? IncompleteCheck : UsageError)(this.#explain(discovery, handshake));
  }

  /** Goes on from `discovery` on the open connection, or else starts anew. */
  async #visitWithDiscovery(discovery?: Reply): Promise<void> {
    const dialogue = (discovery && this.#dialogue) ?? (await this.#connect());
    const opening = discovery ?? (await dialogue.ask(DISCOVERY_REVISION, "server/discover"));
    const visit = new Visit(dialogue, DISCOVERY_REVISION, opening);
    this.visits.unshift(visit);
    await visit.expectAnswer(opening);
    if (opening.error !== undefined) throw new IncompleteCheck(`"server/discover" got ${describeRefusal(opening)}`);
    if (opening.failure) return;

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

  async #visitWithHandshake(dialogue: Dialogue, opening: Reply, calls: readonly ToolCall[]): Promise<void> {
    const visit = new Visit(dialogue, HANDSHAKE_REVISION, opening);
    this.visits.push(visit);
    await dialogue.notify("notifications/initialized");
    for (const row of declaredLists(visit)) await list(visit, row);
    await visit.demand("ping");
    await callTools(visit, calls);
    await probeCompletions(visit);
    await probeUnknownMethod(visit, this.#probeMs(visit.slowestMs));

    // Most stdio servers take a second handshake, which saves starting them again.
    const version = UNSUPPORTED_VERSION;
    let reply: Reply | undefined;
    if (!("url" in this.#target)) {
      reply = await dialogue.initialize(HANDSHAKE_REVISION, { version, timeoutMs: this.#probeMs(visit.slowestMs) });
      visit.disown(reply.request);
    }
    if (reply?.result === undefined) reply = await (await this.#connect()).initialize(HANDSHAKE_REVISION, { version });
    judgeVersionInHandshake(visit, reply);
    if (isOfHandshakeRevision(opening)) return;
    throw new IncompleteCheck(`"initialize" was answered with no version that is known to have a handshake`);
  }

  #probeMs(usualMs: number): number {
    return Math.min(this.#timeoutMs, PROBE_MS + 2000 * Math.round(usualMs / 1000));
  }

  async #connect(): Promise<Dialogue> {
    await this.#hangUp();
    if (this.#isAborted) throw new UsageError("interrupted");
    this.#log = Buffer.alloc(0);
    const log = (bytes: Buffer): void => {
      this.#log = Buffer.concat([this.#log, bytes]).subarray(-MAX_LOG_BYTES);
    };
    this.#dialogue = await Dialogue.open(this.#target, { timeoutMs: this.#timeoutMs, graceMs: GRACE_MS, log });
    return this.#dialogue;
  }

  async #hangUp(): Promise<void> {
    const dialogue = this.#dialogue;
    if (dialogue?.hasBroken && this.visits.some((visit) => visit.dialogue === dialogue && visit.faults.length > 0)) {
      this.lastWords = this.#log.toString();
    }
    await dialogue?.close();
  }

  #explain(discovery: Reply | undefined, handshake: Reply): string {
    const { failure } = handshake;
    if (failure?.isLate) {
      const otherwise = "url" in this.#target ? "" : ", and if it listens on HTTP, give --url";
      return `"initialize" failed: ${failure.reason}; if the server is only slow, raise --timeout${otherwise}`;
    }
    if (failure?.status === 404 || failure?.status === 405) {
      return `${failure.reason}; is this its Streamable HTTP endpoint? The older HTTP+SSE transport is not supported`;
    }
    if (failure) return "url" in this.#target ? failure.reason : `${failure.reason} before it answered`;
    const offered =
      valueAt(discovery?.result, ["supportedVersions"]) ?? valueAt(discovery?.error, ["data", "supported"]);
    const others = Array.isArray(offered) ? `; it offers only ${offered.join(", ")}` : "";
    return `the server does not offer ${DISCOVERY_REVISION}, and "initialize" got ${describeRefusal(handshake)}${others}`;
  }
}

function isOfHandshakeRevision(handshake: Reply): boolean {
  return nearestRevision(agreedVersion(handshake) ?? "") === HANDSHAKE_REVISION;
}
