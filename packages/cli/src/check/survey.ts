import type { Revision } from "@mcp-schema/all";
import { nearestRevision } from "@mcp-schema/lint";
import type { ProbeFinding } from "@mcp-schema/lint/internal";
import { type Failure, methodOf, type Packet } from "../connection/connection.js";
import { Connector } from "../connection/connector.js";
import { type DialogueSettings, ownHandshake, type Reply } from "../connection/dialogue.js";
import { type FoundServer, findRevision, NoAnswerError } from "../connection/find-revision.js";
import { deniesAccess, isBusy } from "../connection/http/failure.js";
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
import { signInProblems, tryEndpoint } from "./endpoint.js";
import { exercise, type Progress } from "./exercise.js";
import { IncompleteCheck } from "./incomplete.js";
import { declaredLists, list } from "./lists.js";
import {
  askInUnsupportedVersion,
  judgeUnsupportedVersion,
  probeCompletions,
  probeHandshake,
  probeUnknownMethod,
} from "./probes.js";
import { askForLogs } from "./rounds.js";
import { describeRefusal, Visit } from "./visit.js";

/** How long a server gets to end, after its input is closed and again after SIGTERM. */
const GRACE_MS = 500;
/** How long to wait for the answer to a probe that some servers pass over, beyond what other answers have taken. */
const PROBE_MS = 3000;
const MAX_METADATA_MS = 15_000;
const INITIALIZED = "notifications/initialized";

/** Since this command gives its handshake, a server that it finds has an opening. */
type Opened = FoundServer & { readonly opening: Reply };

export interface SurveyOptions {
  readonly timeoutMs: number;
  readonly calls: readonly ToolCall[];
  readonly isExercised: boolean;
  readonly elicits: boolean;
  readonly progress: Progress;
}

/** Finds the revisions that a server speaks, and holds a conversation in each, with one process at a time. */
export class Survey {
  /** The newest revision first. */
  readonly visits: Visit[] = [];
  /** The faults in the answers to probes that are no part of a conversation. */
  readonly probeFindings: ProbeFinding[] = [];
  /** The end of the standard error of a server that ended by itself, or that never answered. */
  lastWords = "";
  /** What passed on the last connection: all there is to show of a server with which no conversation began. */
  lastPackets: readonly Packet[] = [];
  readonly #connector: Connector;
  readonly #settings: DialogueSettings;
  readonly #options: SurveyOptions;

  constructor(target: Target, options: SurveyOptions) {
    this.#settings = { timeoutMs: options.timeoutMs, graceMs: GRACE_MS, elicits: options.elicits };
    this.#connector = new Connector(target, this.#settings);
    this.#options = options;
  }

  /** Throws a `UsageError` if the server cannot be checked, or not to the end. */
  async run(): Promise<void> {
    try {
      await this.#explore();
    } catch (error) {
      const isOfRequest = error instanceof NoAnswerError || error instanceof IncompleteCheck;
      if (isOfRequest && error.failure) error.message += await this.#adviceOn(error.failure);
      throw error instanceof NoAnswerError && error.failure.isLate
        ? new IncompleteCheck(`"initialize" failed: ${error.message}`)
        : error;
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
      await this.#visitWithHandshake(newest);
      return expectAsked(DISCOVERY_REVISION, newest.refusal);
    }
    const visit = await this.#visitWithDiscovery(newest);
    // The official SDKs leave the older revision out of `server/discover`, so only asking for it shows whether it is there.
    const older = await this.#find(HANDSHAKE_REVISION);
    const hasHandshake = isOfHandshakeRevision(older.opening);
    if (hasHandshake) await this.#visitWithHandshake(older);
    else expectAsked(HANDSHAKE_REVISION, older.refusal);
    await this.#tryEndpoint(visit, hasHandshake);
    if (newest.opening.error === undefined) return;
    throw new IncompleteCheck(
      `the server speaks ${DISCOVERY_REVISION}, but "server/discover" got ${describeRefusal(newest.opening)}`,
    );
  }

  #find(wanted: Revision): Promise<Opened> {
    return findRevision(this.#connector, wanted, ownHandshake(HANDSHAKE_REVISION, this.#settings)) as Promise<Opened>;
  }

  async #visitWithDiscovery({ dialogue, opening }: Opened): Promise<Visit> {
    const visit = new Visit(dialogue, DISCOVERY_REVISION, opening);
    this.visits.push(visit);
    await visit.expectAnswer(opening);
    if (opening.error !== undefined || opening.failure) return visit;

    // It goes first, since the official SDK checks versions on stdio only until an ordinary request has succeeded.
    const lists = declaredLists(visit);
    const foreign = askInUnsupportedVersion(visit, lists[0]?.method ?? "server/discover");
    await waitAtMost(PROBE_PATIENCE_MS, foreign);
    for (const row of lists) await list(visit, row);
    const [control] = visit.listings.values();
    // If the method fails under any version, that is the fault.
    if ((control?.firstPage ?? opening).result !== undefined) judgeUnsupportedVersion(visit, await foreign);
    await this.#lookBehindLists(visit);
    return visit;
  }

  async #visitWithHandshake({ dialogue, opening }: Opened): Promise<void> {
    const visit = new Visit(dialogue, HANDSHAKE_REVISION, opening);
    this.visits.push(visit);
    await dialogue.notify(INITIALIZED);
    for (const row of declaredLists(visit)) await list(visit, row);
    await visit.demand("ping");
    expectInitialized(visit);
    await this.#lookBehindLists(visit);
    await this.#tryEndpoint(visit, true);
    this.probeFindings.push(...(await probeHandshake(visit, await this.#connector.open())));
    if (isOfHandshakeRevision(opening)) return;
    throw new IncompleteCheck(`"initialize" was answered with no version that is known to have a handshake`);
  }

  async #lookBehindLists(visit: Visit): Promise<void> {
    const { calls, isExercised, progress } = this.#options;
    if (isExercised || calls.length > 0) await askForLogs(visit);
    await callTools(visit, calls, this.visits[0] as Visit);
    if (isExercised) await exercise(visit, progress);
    await probeCompletions(visit);
    await probeUnknownMethod(visit, this.#probeMs(visit));
  }

  async #tryEndpoint(visit: Visit, hasHandshake: boolean): Promise<void> {
    const { target } = this.#connector;
    if (!("url" in target) || visit.opening.result === undefined) return;
    const facts = { hasHandshake, mayCall: this.#options.isExercised };
    // Both revisions meet the same redirect, and mostly the same check of the Origin.
    const known = this.probeFindings.map(({ message }) => message);
    const findings = await tryEndpoint(visit, target, this.#probeMs(visit), facts);
    this.probeFindings.push(...findings.filter(({ message }) => !known.includes(message)));
  }

  #probeMs({ slowestMs }: Visit): number {
    return Math.min(this.#options.timeoutMs, PROBE_MS + 2000 * Math.round(slowestMs / 1000));
  }

  /** What to add to the reason why a request ended the check. */
  async #adviceOn(failure: Failure): Promise<string> {
    const { target } = this.#connector;
    const slow = "; if the server is only slow, raise --timeout";
    if (!("url" in target)) return failure.isLate ? `${slow}, and if it listens on HTTP, give --url` : "";
    if (!deniesAccess(failure.status)) return failure.isLate ? slow : "";
    const problems = await signInProblems(target, failure, Math.min(this.#options.timeoutMs, MAX_METADATA_MS));
    return problems.length > 0 ? `. For clients that sign in with OAuth, ${problems.join("; ")}` : "";
  }
}

/** The linter judges a status that accepts the notification. */
function expectInitialized(visit: Visit): void {
  const packet = visit.packets.find(({ message }) => methodOf(message) === INITIALIZED);
  const status = packet?.replyStatus ?? 0;
  if (!packet || status < 400 || deniesAccess(status) || isBusy(status)) return;
  const message = `"${INITIALIZED}" got HTTP ${status}, at which clients give up; accept it with 202`;
  visit.report("http-notification-accepted", "must", { packet, pointer: "" }, message);
}

/** A server that was busy, or that its gateway could not reach, may have the revision, so the check is not complete. */
function expectAsked(revision: Revision, refusal: Reply | undefined): void {
  const { status, reason } = refusal?.failure ?? {};
  if (isBusy(status) || status === 502 || status === 504) {
    throw new IncompleteCheck(`cannot tell whether the server speaks ${revision}: ${reason}`);
  }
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
