import { declaredVersion, type Side } from "@mcp-schema/core";
import type { Fault, Field } from "../field.js";
import { asId, type Id } from "../id.js";
import { type History, type Line, peerOf, SIDES } from "../line.js";
import type { Recorded } from "../transcript-line.js";
import type { Gap } from "../types.js";
import type { Vocabulary } from "../vocabulary.js";
import type { Call, Retry } from "./exchange.js";
import type { Listing } from "./listing.js";
import { Memory } from "./memory.js";
import { Requests } from "./requests.js";
import { Retries } from "./retries.js";
import { isProbe, Session } from "./session.js";

/** Whether the transcript holds everything that was sent so far. */
type Coverage = "whole" | "partial" | "unknown";

interface Recorder {
  record(line: Line, connection: Connection): void;
  /** Forgets what an unread message may have changed. */
  forget?(): void;
  /** The listing with the item that a request names, for a request of its own extension. */
  listingFor?(line: Line): Listing | undefined;
}

/** State that some rules keep for themselves. Each connection has one, which is given every line after its checks. */
export type Tracker<State extends Recorder = Recorder> = new (memory: Memory) => State;

const forbiddenCancellations = ["cancel-not-initialize", "cancel-not-for-task", "server-cancels-only-subscriptions"];

/** Everything that rules know about the lines before the current one. */
export class Connection implements History {
  session = new Session();
  requests = requestsIn(this.session.memory);
  retries = new Retries(this.session.memory);
  coverage: Coverage = "unknown";
  /** How many times something was sent that the linter could not read. */
  gaps = 0;
  /** Whether a side's latest message may rightly be answered by an error that has no id. */
  readonly mayDrawBareError: Record<Side, boolean> = { client: false, server: false };
  /** The method of a side's latest message, if it is a valid notification and the side has sent nothing unreadable. */
  readonly lastNotified: Partial<Record<Side, string | undefined>> = {};
  readonly #sentUnreadable = new Set<Side>();
  readonly #memory = new Memory();
  readonly #states: ReadonlyMap<Tracker, Recorder>;
  #begun = false;
  #lostIds = false;
  /** Responses to no known request, by the side whose request they may have been meant for. */
  readonly #strays: Record<Side, number> = { client: 0, server: 0 };

  constructor(
    public vocabulary: Vocabulary,
    trackers: readonly Tracker[],
    /** The version to assume where the traffic names none. */
    readonly version: string | undefined,
  ) {
    this.#states = new Map(trackers.map((State) => [State, new State(this.#memory)]));
  }

  get bytes(): number {
    return this.#memory.bytes + this.session.memory.bytes;
  }

  stateOf<State extends Recorder>(tracker: Tracker<State>): State {
    return this.#states.get(tracker) as State;
  }

  originOfTask(runner: Side, taskId: string | undefined): Call | undefined {
    return this.session.tasks[runner].originOf(taskId);
  }

  /** The latest listing of what a request names, such as that of tools for `tools/call`. */
  listingFor(line: Line): Listing | undefined {
    if (line.method === "tools/call") return this.session.tools.latest;
    if (line.method === "prompts/get") return this.session.prompts.latest;
    if (!line.known?.extension) return undefined;
    return [...this.#states.values()].map((state) => state.listingFor?.(line)).find(Boolean);
  }

  retryOf(method: string | undefined, params: Field): Retry | undefined {
    return this.retries.match(method, params);
  }

  versionAt({ message, headers }: Recorded): string | undefined {
    const { version, requestedVersion } = this.session;
    const named = declaredVersion(message.value) ?? version ?? headers?.get("mcp-protocol-version");
    return named ?? requestedVersion ?? this.version;
  }

  /** Notes text that is no message, which its receiver may answer with an error. */
  noteUnreadable(from?: Side): void {
    for (const side of from ? [from] : SIDES) {
      this.mayDrawBareError[side] = true;
      this.lastNotified[side] = undefined;
      this.#sentUnreadable.add(side);
    }
  }

  /** Notes a message that its receiver may have read, although the linter cannot. */
  skip({ from, id, method }: Gap): void {
    this.gaps++;
    this.coverage = "partial";
    this.noteUnreadable(from);
    this.retries.forget();
    if (from !== "client") for (const state of this.#states.values()) state.forget?.();
    const askers = (from ? [peerOf(from)] : SIDES).filter((side) => this.requests[side].find(id)?.state === "open");
    if (id !== undefined && method === undefined && askers.length === 1) {
      this.#loseResponse(askers[0] as Side, id);
      return;
    }
    for (const side of SIDES) this.requests[side].doubt();
    this.session.lose(from, method);
    if (from && id !== undefined && method !== undefined) this.requests[from].open(id, method);
    else this.#lostIds = true;
  }

  /** Notes what a line says about the transcript itself, before rules see it. */
  begin(line: Line, opensChannel: boolean): void {
    if (line.kind === "unknown") return;
    const opens = line.traits.handshake
      ? line.is("request", "initialize") && !this.session.initialized
      : line.is("request", "server/discover") && !this.#begun && this.gaps === 0;
    // Responses to unseen requests show that what came before was the tail of an earlier session.
    const followsSession = this.#strays.client + this.#strays.server > 0 || this.session.phase === "lost";
    if (opens && followsSession) this.#restart();
    if (opens || opensChannel) this.coverage = "whole";
    else if (!this.#begun && line.kind !== "request") this.coverage = "partial";
    this.#begun = true;
  }

  /** For a fault of the kind "this was never sent": drops it if lines are missing, and marks it if they may be. */
  unlessMissed(fault: Fault): Fault | undefined {
    if (this.coverage === "partial") return undefined;
    return this.coverage === "whole" ? fault : { ...fault, ifWhole: true };
  }

  /** Gives the fault unless `sender` has used `id`, or may have in a line that the transcript lacks. */
  unlessIssued(sender: Side, id: Id, fault: Fault): Fault | undefined {
    const { issued } = this.requests[sender];
    if (issued.has(id) || issued.forgot) return undefined;
    if (this.coverage === "whole") return fault;
    const place = issued.placeOf(id);
    if (place === "unrelated") return this.unlessMissed(fault);
    return place === "after" && !this.#lostIds ? fault : undefined;
  }

  /** More unexplained responses than unanswered requests mean that requests were sent before the first line. */
  seemsWhole(): boolean {
    const explained = (side: Side): boolean => this.#strays[side] <= this.requests[side].awaitingAnswer;
    return this.coverage !== "partial" && explained("client") && explained("server");
  }

  record(line: Line): void {
    for (const state of this.#states.values()) state.record(line, this);
    const probes = isProbe(line, this.session);
    this.#recordReadability(line, probes);
    if (line.is("result", "initialize") && line.request && this.session.version !== undefined) {
      this.#restart();
      if (line.id !== undefined) this.requests.client.issued.add(line.id);
    }
    this.session.record(line);
    // Its "from" may be wrong, and then the other side has sent it.
    if (line.misdirected) this.session.lose(line.to, line.method);
    this.retries.record(line);
    if (line.isResponse) this.#recordResponse(line);
    else if (line.kind === "unknown") this.#recordGarbled(line);
    else if (line.id !== undefined) this.requests[line.from].record(line.id, line, this.listingFor(line), probes);
    if (line.kind === "notification" && !line.misdirected) this.#recordNotification(line);
    // An HTTP failure ends a request even if it names none, and the client may send it again.
    const status = line.replyStatus ?? (line.id === undefined ? line.status : undefined) ?? 0;
    if (status >= 400 && line.kind !== "notification") this.requests.client.doubt();
  }

  /** Starts a new session, in which ids and the rest begin afresh. */
  #restart(): void {
    this.session = new Session();
    this.requests = requestsIn(this.session.memory);
    this.retries = new Retries(this.session.memory);
    this.#strays.client = this.#strays.server = 0;
  }

  #recordReadability({ from, kind, id, method, known, headers, decoded, protocol }: Line, probes: boolean): void {
    const isSound = decoded.earns !== protocol.errorCodes.invalidRequest && (kind !== "request" || id !== undefined);
    if (!isSound) this.#sentUnreadable.add(from);
    // A server may turn a probe away by its headers, without reading it.
    this.mayDrawBareError[from] = kind === "request" ? !isSound || probes : !!headers || !known;
    this.lastNotified[from] = kind === "notification" && !this.#sentUnreadable.has(from) ? method : undefined;
  }

  /** An object of no known kind that has an id may be a damaged response. */
  #recordGarbled({ from, id }: Line): void {
    if (id !== undefined) this.skip({ from, id });
  }

  #loseResponse(asker: Side, id: Id): void {
    const exchange = this.requests[asker].find(id);
    if (!exchange) return;
    // The unread message may have started a task that reports progress, or may not have been the response at all.
    exchange.sharesToken = exchange.ambiguous = true;
    this.requests[asker].close(id, "answered");
    this.session.lose(peerOf(asker), exchange.method);
  }

  #recordResponse(line: Line): void {
    if (line.id === undefined) return;
    if (line.exchange) {
      if (!line.taskHandle) line.exchange.asTask = false;
      this.requests[line.to].close(line.id, "answered");
    } else if (!this.requests[line.to].issued.has(line.id)) {
      if (line.ownExchange) this.session.lose(line.to, line.ownExchange.method);
      this.#strays[line.ownExchange ? line.from : line.to]++;
      if (this.coverage === "unknown" && !this.seemsWhole()) this.coverage = "partial";
      this.#noteUnseen(line.to, line.id);
    }
  }

  #recordNotification(line: Line): void {
    if (line.method === "notifications/cancelled") this.#recordCancellation(line);
    if (line.method === "notifications/progress") {
      const exchange = this.requests[line.to].withToken(line.body.get("progressToken"));
      const progress = line.body.get("progress").number;
      if (progress !== undefined) exchange?.progress?.record(progress);
    }
    const subscriptionId = asId(line.meta.get(line.keys.subscriptionId).value);
    if (subscriptionId === undefined) return;
    const subscription = this.requests.client.find(subscriptionId);
    if (!subscription) this.#noteUnseen("client", subscriptionId);
    else if (line.method === "notifications/subscriptions/acknowledged") subscription.acknowledged = true;
  }

  #recordCancellation(line: Line): void {
    const id = asId(line.body.get("requestId").value);
    if (id === undefined) return;
    const endsSubscription = line.traits.listenSubscriptions && line.from === "server";
    const sender = endsSubscription ? "client" : line.from;
    const exchange = this.requests[sender].find(id);
    if (!exchange) this.#noteUnseen(sender, id);
    // A cancellation that is not allowed cancels nothing.
    else if (!forbiddenCancellations.some((rule) => line.broke.has(rule)))
      this.requests[sender].close(id, endsSubscription ? "ended" : "cancelled");
  }

  #noteUnseen(sender: Side, id: Id): void {
    if (this.coverage === "unknown" && this.requests[sender].issued.placeOf(id) === "before") this.coverage = "partial";
  }
}

function requestsIn(memory: Memory): Readonly<Record<Side, Requests>> {
  return { client: new Requests(memory), server: new Requests(memory) };
}
