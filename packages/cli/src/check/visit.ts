import type { Revision } from "@mcp-schema/all";
import { type Protocol, quote } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { knownProtocol } from "@mcp-schema/lint/internal";
import type { Packet } from "../connection/connection.js";
import type { AskOptions, Dialogue, Reply } from "../connection/dialogue.js";
import { deniesAccess, isBusy } from "../connection/http/failure.js";
import { agreedVersion } from "../connection/probe.js";
import { UsageError } from "../errors.js";
import { type CheckRule, linkOf, type PacketProblem } from "./rules.js";

/** Where a finding points. */
export type Spot = Pick<PacketProblem, "packet" | "pointer">;

/** A member of a list. */
export type Item = Spot & { readonly value: unknown };

/** All that a server gave for one list method. */
export interface Listing {
  readonly items: Item[];
  readonly firstPage: Reply;
  isWhole: boolean;
}

/** One conversation in one revision, and what it brought to light. */
export class Visit {
  readonly dialogue: Dialogue;
  readonly revision: Revision;
  /** With the official extensions. */
  readonly protocol: Protocol;
  /** The reply to `initialize` or `server/discover`. */
  readonly opening: Reply;
  readonly faults: PacketProblem[] = [];
  /** By the key under which a result holds the items. */
  readonly listings = new Map<string, Listing>();
  /** The names of the tools whose results were checked. */
  readonly called: string[] = [];
  /** The longest that an answer after the opening has taken. */
  slowestMs = 0;
  readonly #foreignIds = new Set<unknown>();

  /** What was asked besides `opening` was of another revision. */
  constructor(dialogue: Dialogue, revision: Revision, opening: Reply) {
    this.dialogue = dialogue;
    this.revision = revision;
    this.protocol = knownProtocol(revision);
    this.opening = opening;
    dialogue.answersRequests = this.protocol.traits.serverRequests;
    for (const packet of dialogue.packets) {
      if (packet.from === "client" && packet !== opening.request) this.disown(packet);
    }
  }

  /** What the server says that it speaks, which may be older than the revision. */
  get version(): string {
    return agreedVersion(this.opening) ?? this.revision;
  }

  /** The conversation, in wire order. */
  get packets(): readonly Packet[] {
    return this.dialogue.packets.filter(({ requestId }) => requestId === undefined || !this.#foreignIds.has(requestId));
  }

  /** Undefined if the server has tools and did not list them all, which is a finding. */
  get tools(): readonly Item[] | undefined {
    const listing = this.listings.get("tools");
    if (!listing) return this.opening.result === undefined ? undefined : [];
    return listing.isWhole ? listing.items : undefined;
  }

  /** Whether the server declares the capability that a method needs. */
  offers(method: string): boolean {
    const capability = this.protocol.methods[method]?.capability;
    return capability !== undefined && Boolean(valueAt(valueAt(this.opening.result, ["capabilities"]), capability));
  }

  /** Leaves out a probe that is no part of this revision, and its answer, which no rule of this revision governs. */
  disown(request: Packet): void {
    this.#foreignIds.add(request.requestId);
  }

  report(rule: CheckRule, level: PacketProblem["level"], { packet, pointer }: Spot, message: string): void {
    this.faults.push({ rule, level, packet, pointer, message, link: linkOf(rule, this.revision) });
  }

  async ask(method: string, params?: object, options?: AskOptions): Promise<Reply> {
    const start = performance.now();
    const reply = await this.dialogue.ask(this.revision, method, params, options);
    if (reply.response) this.slowestMs = Math.max(this.slowestMs, performance.now() - start);
    return reply;
  }

  /** Asks what a server must answer. A server that has ended is blamed once. */
  async demand(method: string, params?: object): Promise<Reply> {
    const isBlamed = this.dialogue.ending && this.faults.some(({ rule }) => rule === "request-answered");
    const reply = await this.ask(method, params);
    if (isBlamed) this.disown(reply.request);
    else await this.expectAnswer(reply);
    return reply;
  }

  /** Throws a `UsageError` if the server wants credentials or a slower client, which is no fault of its own. */
  async expectAnswer(reply: Reply): Promise<void> {
    const { request, failure } = reply;
    if (!failure) return;
    const method = quote(String(valueAt(request.message, ["method"])));
    if (turnsAway(reply)) throw new UsageError(`cannot ask for ${method}: ${failure.reason}`);
    const advice = failure.isLate ? "; answer every request, or raise --timeout if this one is only slow" : "";
    this.report("request-answered", "must", spotOf(reply), `${method} failed: ${failure.reason}${advice}`);
    if (failure.isLate) await this.dialogue.notify("notifications/cancelled", { requestId: request.requestId });
  }
}

/** Whether a reply is about who asks, or how often, and not about what was asked. */
export function turnsAway({ failure, response }: Reply): boolean {
  const status = (failure ?? response).status;
  return deniesAccess(status) || isBusy(status);
}

/** The answer's result or error code, or else the request. */
export function spotOf({ request, response, error }: Reply): Spot {
  if (!response) return { packet: request, pointer: "" };
  return { packet: response, pointer: error === undefined ? "/result" : "/error/code" };
}

/** What a server said in place of a result. */
export function describeRefusal({ error, failure }: Reply): string {
  if (failure) return failure.reason;
  if (error === undefined) return "a response with no usable result";
  return `error ${valueAt(error, ["code"])}, ${quote(String(valueAt(error, ["message"])))}`;
}
