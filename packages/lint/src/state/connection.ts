import type { Revision } from "@mcp-schema/all";
import type { Fault } from "../field.js";
import type { Line } from "../line.js";
import { asId, ErrorCode, type Id, MetaKey } from "../protocol.js";
import type { Side } from "../types.js";
import type { Listing } from "./listing.js";
import { Requests } from "./requests.js";
import { Retries } from "./retries.js";
import { Session } from "./session.js";

/** Whether the transcript holds everything that was sent so far. */
type Coverage = "whole" | "partial" | "unknown";

const forbiddenCancellations = ["cancel-not-initialize", "cancel-not-for-task", "server-cancels-only-subscriptions"];

/** Everything that rules know about the lines before the current one. */
export class Connection {
  requests: Readonly<Record<Side, Requests>> = { client: new Requests(), server: new Requests() };
  session = new Session();
  readonly retries = new Retries();
  coverage: Coverage = "unknown";
  /** Whether a side's latest message can rightly draw an error that has no id. */
  readonly mayDrawBareError: Record<Side, boolean> = { client: false, server: false };
  #begun = false;
  #lostLines = false;
  /** Responses to no known request, by the side whose request they may have been meant for. */
  readonly #strays: Record<Side, number> = { client: 0, server: 0 };

  constructor(readonly revision: Revision) {}

  /** Notes a line that could not be read. */
  skip(message: unknown): void {
    this.mayDrawBareError.client = this.mayDrawBareError.server = true;
    // Its receiver may have made sense of it, unlike stray text.
    if (typeof message !== "object" || message === null) return;
    this.coverage = "partial";
    this.#lostLines = true;
  }

  /** Notes what a line says about the transcript itself, before rules see it. */
  begin(line: Line): void {
    if (line.kind === "unknown") return;
    const opens =
      this.revision === "2025-11-25"
        ? line.is("request", "initialize") && !this.session.initialized
        : line.is("request", "server/discover") && !this.#begun;
    // Responses to unseen requests show that what came before was the tail of an earlier session.
    if (opens && this.#strays.client + this.#strays.server > 0) this.#restart();
    if (opens) this.coverage = "whole";
    else if (!this.#begun && line.kind !== "request") this.coverage = "partial";
    this.#begun = true;
  }

  /** A fault that rests on something never having been sent, kept only as far as the transcript can show that. */
  unlessMissed(fault: Fault): Fault | undefined {
    if (this.coverage === "partial") return undefined;
    return this.coverage === "whole" ? fault : { ...fault, ifWhole: true };
  }

  /** A fault that rests on `sender` never having issued `id`. */
  unlessIssued(sender: Side, id: Id, fault: Fault): Fault | undefined {
    const { issued } = this.requests[sender];
    if (issued.has(id) || issued.forgot) return undefined;
    if (this.coverage === "whole") return fault;
    const place = issued.placeOf(id);
    if (place === "unrelated") return this.unlessMissed(fault);
    return place === "after" && !this.#lostLines ? fault : undefined;
  }

  /** More unexplained responses than unanswered requests mean that requests were sent before the first line. */
  seemsWhole(): boolean {
    const explained = (side: Side): boolean => this.#strays[side] <= this.requests[side].awaitingAnswer;
    return this.coverage !== "partial" && explained("client") && explained("server");
  }

  record(line: Line): void {
    const readable = line.id !== undefined && line.decoded.earns !== ErrorCode.invalidRequest;
    this.mayDrawBareError[line.from] = line.kind === "request" ? !readable : !!line.headers || !line.known;
    if (line.is("result", "initialize") && line.request && this.session.version !== undefined) {
      this.#restart();
      if (line.id !== undefined) this.requests.client.issued.add(line.id);
    }
    this.session.record(line);
    this.retries.record(line);
    if (line.isResponse) this.#recordResponse(line);
    else if (line.id !== undefined) this.#recordRequest(line, line.id);
    if (line.kind === "notification" && !line.misdirected) this.#recordNotification(line);
  }

  /** Starts a new session, in which ids and the rest begin afresh. */
  #restart(): void {
    this.requests = { client: new Requests(), server: new Requests() };
    this.session = new Session();
    this.#strays.client = this.#strays.server = 0;
  }

  #recordRequest(line: Line, id: Id): void {
    let listing: Listing | undefined;
    if (line.method === "tools/call") listing = this.session.tools.latest;
    if (line.method === "prompts/get") listing = this.session.prompts.latest;
    this.requests[line.from].open(id, line.method ?? "", line, listing);
  }

  #recordResponse(line: Line): void {
    if (line.id === undefined) return;
    if (line.exchange) {
      if (!line.taskHandle) line.exchange.asTask = false;
      this.requests[line.to].close(line.id, "answered");
    } else if (!this.requests[line.to].issued.has(line.id)) {
      const answersItself = this.requests[line.from].find(line.id)?.state === "open";
      const side = answersItself ? line.from : line.to;
      this.#strays[side]++;
      if (this.coverage === "unknown" && !this.seemsWhole()) this.coverage = "partial";
      this.#noteUnseen(line.to, line.id);
    }
  }

  #recordNotification(line: Line): void {
    if (line.method === "notifications/cancelled") this.#recordCancellation(line);
    if (line.method === "notifications/progress") {
      const exchange = this.requests[line.to].withToken(line.body.get("progressToken"));
      const progress = line.body.get("progress").number;
      if (exchange && progress !== undefined) exchange.progress = progress;
    }
    const subscriptionId = asId(line.meta.get(MetaKey.subscriptionId).value);
    if (subscriptionId === undefined) return;
    const subscription = this.requests.client.find(subscriptionId);
    if (!subscription) this.#noteUnseen("client", subscriptionId);
    else if (line.method === "notifications/subscriptions/acknowledged") subscription.acknowledged = true;
  }

  #recordCancellation(line: Line): void {
    const id = asId(line.body.get("requestId").value);
    if (id === undefined) return;
    const endsSubscription = this.revision === "2026-07-28" && line.from === "server";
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
