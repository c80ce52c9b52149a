import type { Revision } from "@mcp-schema/all";
import { type Protocol, quote } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { describeError, knownProtocol, type ProbeRule, type Problem, probeRuleLink } from "@mcp-schema/lint/internal";
import { answeredId, methodOf, type Packet } from "../connection/connection.js";
import type { AskOptions, Dialogue, Reply } from "../connection/dialogue.js";
import { deniesAccess, isBusy } from "../connection/http/failure.js";
import { agreedVersion } from "../connection/probe.js";
import { IncompleteCheck } from "./incomplete.js";

/** Where a finding points. */
export interface Spot {
  readonly packet: Packet;
  readonly pointer: string;
}

/** A problem whose message has no line in a transcript yet. */
export type PacketProblem = Spot & Pick<Problem, "rule" | "level" | "message" | "link">;

/** A member of a list. */
export type Item = Spot & { readonly value: unknown };

/** All that a server gave for one list method. */
export interface Listing {
  readonly items: Item[];
  readonly firstPage: Reply;
  isWhole: boolean;
}

/** Why a request was sent that the user did not write. */
export interface Purpose {
  /** Is added to the message of each finding about the answer. */
  readonly remark: string;
  /** Reports do not show the answer. */
  readonly isPrivate?: boolean;
}

export interface VisitOptions extends AskOptions {
  readonly purpose?: Purpose;
  /** The level of the finding if time runs out. By default, an error. */
  readonly lateLevel?: Problem["level"];
}

/** One conversation in one revision, and what it brought to light. */
export class Visit {
  /** With the official extensions. */
  readonly protocol: Protocol;
  readonly faults: PacketProblem[] = [];
  /** By the key under which a result holds the items. */
  readonly listings = new Map<string, Listing>();
  /** By the request's id. */
  readonly purposes = new Map<unknown, Purpose>();
  /** What was done besides listing, for the summary. */
  readonly done: string[] = [];
  readonly notTried: string[] = [];
  /** Why something that the user named went unchecked. */
  readonly unchecked: string[] = [];
  /** Why the calls of `--call` have not been made. An older revision may still list their tools. */
  unlistedCall: string | undefined;
  /** The longest that an answer after the opening has taken. */
  slowestMs = 0;
  progressTokens = 0;
  readonly #foreignIds = new Set<unknown>();

  /** `opening` is the reply to `initialize` or `server/discover`. What was asked besides it was of another revision. */
  constructor(
    readonly dialogue: Dialogue,
    readonly revision: Revision,
    readonly opening: Reply,
  ) {
    this.protocol = knownProtocol(revision);
    dialogue.answersRequests = this.protocol.traits.serverRequests;
    for (const packet of dialogue.packets) {
      if (packet.from === "client" && packet !== opening.request) this.#foreignIds.add(packet.requestId);
    }
  }

  /** What the server says that it speaks, which may be older than the revision. */
  get version(): string {
    return agreedVersion(this.opening) ?? this.revision;
  }

  get capabilities(): unknown {
    return valueAt(this.opening.result, ["capabilities"]);
  }

  /** The conversation, in wire order. */
  get packets(): readonly Packet[] {
    const isOwn = ({ requestId }: Packet): boolean => requestId === undefined || !this.#foreignIds.has(requestId);
    return withProgressInTime(this.dialogue.packets.filter(isOwn));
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
    return capability !== undefined && Boolean(valueAt(this.capabilities, capability));
  }

  report(rule: ProbeRule, level: Problem["level"], { packet, pointer }: Spot, message: string): void {
    this.faults.push({ rule, level, packet, pointer, message, link: probeRuleLink(rule, this.revision) });
  }

  async ask(method: string, params?: object, options?: VisitOptions): Promise<Reply> {
    const start = performance.now();
    const reply = await this.dialogue.ask(this.revision, method, params, options);
    if (reply.response) this.slowestMs = Math.max(this.slowestMs, performance.now() - start);
    if (options?.purpose) this.purposes.set(reply.request.requestId, options.purpose);
    return reply;
  }

  /** Asks what a server must answer. A server that has ended is blamed once. */
  async demand(method: string, params?: object, options?: VisitOptions): Promise<Reply> {
    const isBlamed = this.dialogue.ending && this.faults.some(isUnanswered);
    const reply = await this.ask(method, params, options);
    if (isBlamed) this.#foreignIds.add(reply.request.requestId);
    else await this.expectAnswer(reply, options);
    return reply;
  }

  /** Throws an `IncompleteCheck` if the server wants credentials or a slower client, which is no fault of its own. */
  async expectAnswer(reply: Reply, { lateLevel = "must", purpose }: VisitOptions = {}): Promise<void> {
    const { request, failure } = reply;
    if (!failure) return;
    const method = quote(String(methodOf(request.message)));
    if (turnsAway(reply)) throw new IncompleteCheck(`cannot ask for ${method}: ${failure.reason}`, failure);
    const advice = failure.isLate ? "; answer every request, or raise --timeout if this one is only slow" : "";
    const level = failure.isLate ? lateLevel : "must";
    // The body of a success may be a result that is not quite JSON.
    const isResult = purpose?.isPrivate && failure.status === 200;
    const reason = isResult ? "the body of its HTTP 200 holds no valid answer" : failure.reason;
    this.report("request-answered", level, spotOf(reply), `${method} failed: ${reason}${advice}`);
    if (failure.isLate) await this.dialogue.notify("notifications/cancelled", { requestId: request.requestId });
  }
}

/** Progress on a session's own stream may be overtaken by the answer, on another socket. It goes back before it. */
function withProgressInTime(packets: Packet[]): Packet[] {
  const requestIds = new Map<unknown, unknown>();
  const answers = new Map<unknown, number>();
  const placed = packets.map((packet, index) => {
    const { from, message, requestId, status } = packet;
    if (from === "client") requestIds.set(valueAt(message, ["params", "_meta", "progressToken"]), requestId);
    else answers.set(answeredId(message), index);
    const token =
      status !== undefined && requestId === undefined ? valueAt(message, ["params", "progressToken"]) : undefined;
    const answer = token !== undefined && requestIds.has(token) ? answers.get(requestIds.get(token)) : undefined;
    return { packet, place: answer === undefined ? index : answer - 0.5 };
  });
  return placed.sort((a, b) => a.place - b.place).map(({ packet }) => packet);
}

function isUnanswered({ rule, level }: PacketProblem): boolean {
  return rule === "request-answered" && level === "must";
}

/** Whether a reply is about who asks, or how often, and not about what was asked. */
export function turnsAway({ failure, response }: Reply): boolean {
  const status = (failure ?? response).status;
  return deniesAccess(status) || isBusy(status);
}

export function codeOf({ error }: Reply): unknown {
  return valueAt(error, ["code"]);
}

/** The answer's result or error code, or else the request. */
export function spotOf({ request, response, error }: Reply): Spot {
  if (!response) return { packet: request, pointer: "" };
  return { packet: response, pointer: error === undefined ? "/result" : "/error/code" };
}

/** What a server said in place of a result. */
export function describeRefusal({ error, failure }: Reply): string {
  if (failure) return failure.reason;
  return error === undefined ? "a response with no usable result" : describeError(error);
}
