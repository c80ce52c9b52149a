import { copyJson, type MessageError, quote } from "@mcp-schema/core";
import { isEqual } from "@mcp-schema/core/internal";
import { ANY_DEPTH, isText } from "../json.js";
import { answeredId } from "./answered-id.js";
import { embeddedMessages } from "./embedded-messages.js";
import type { Flow, Link } from "./link.js";
import { type Id, isCall, isRequest, type Notification, type Request, type Response } from "./message.js";
import { Incoming, type Peer } from "./peer.js";
import { peek, readMessage } from "./read.js";

const OWN_LINE_MS = 1000;
const MAX_ECHOES = 8;
const MAX_RECENT_QUESTIONS = 100;
/** A call waits for the answer to one of these, and no client sends them. */
const QUESTIONS: readonly unknown[] = ["elicitation/create", "roots/list", "sampling/createMessage"];

/** What holds for every pair of revisions: each request gets one answer, and each answer finds its request. */
export class Connection {
  #flow: Flow | undefined;
  #closedBecause = "the connection is closed";
  /** The latest ones, which a server's log may echo. */
  #clientResponses: Response[] = [];
  /** The ids of the server's latest requests, which its log may echo too. */
  #questionIds: unknown[] = [];

  constructor(
    private readonly link: Link,
    flow: Flow,
  ) {
    this.#flow = flow;
  }

  get size(): number {
    const { client, server } = this.link;
    const requests = client.incoming.size + client.outgoing.size + server.incoming.size + server.outgoing.size;
    return requests + (this.#flow?.size ?? 0);
  }

  receive(peer: Peer, input: unknown, origin?: Id): void {
    const { value: message, error } = readMessage(this.link, peer, input);
    if (error) this.#onFault(peer, error, input, origin);
    else if (!isCall(message)) this.#onResponse(peer, message, origin);
    else if (isRequest(message)) this.#onRequest(peer, message, origin);
    else this.#onNotification(peer, message, origin);
  }

  close(reason: string | undefined): void {
    if (!this.#flow) return;
    if (reason === undefined) this.#flow.onClose?.();
    else this.#closedBecause = reason;
    this.#flow = undefined;
    this.link.isClosed = true;
    for (const peer of [this.link.client, this.link.server]) {
      for (const id of peer.outgoing.keys()) peer.withdraw(id, this.#closedBecause);
      for (const incoming of peer.incoming.values()) {
        incoming.refuse(peer.protocol.errorCodes.internal, this.#closedBecause);
      }
    }
  }

  #onRequest(peer: Peer, request: Request, origin: Id | undefined): void {
    const { internal, invalidParams, invalidRequest } = peer.protocol.errorCodes;
    const { maxOpenCalls, options, toServer } = this.link;
    const flow = this.#flow;
    const incoming = new Incoming(peer, request);
    if (peer.side === "server") this.#questionIds = [request.id, ...this.#questionIds.slice(0, MAX_RECENT_QUESTIONS)];
    const passesAll = options.invalid === "pass" && toServer.isIdentity;
    if (peer.side === "server" && !peer.protocol.traits.serverRequests && !passesAll) {
      peer.outbox.drop("loss", `a server of ${peer.protocol.revision} sends no requests`);
    } else if (!flow) {
      incoming.refuse(internal, this.#closedBecause);
    } else if (peer.incoming.has(request.id)) {
      incoming.refuse(invalidRequest, `an open request of the ${peer.side} already has this id`);
    } else if (peer.incoming.size >= maxOpenCalls && !flow.makeRoomFor?.(incoming)) {
      incoming.refuse(internal, `the ${peer.side} has too many open requests: maxOpenCalls is ${maxOpenCalls}`);
    } else {
      peer.incoming.set(request.id, incoming);
      incoming.attempt(invalidParams, () => flow.onRequest(incoming, origin));
    }
  }

  #onNotification(peer: Peer, notification: Notification, origin: Id | undefined): void {
    const { method, params } = notification;
    // A server that sends no requests cancels the client's subscriptions instead, which is the flow's business.
    const cancelled = method === "notifications/cancelled" ? peer.incoming.get(params?.requestId as Id) : undefined;
    if (!this.#flow) {
      peer.outbox.drop("unwanted", this.#closedBecause);
    } else if (!cancelled) {
      this.#flow.onNotification(peer, notification, origin);
    } else if (cancelled.request.method === "initialize") {
      peer.outbox.drop("loss", "initialize cannot be cancelled");
    } else {
      peer.incoming.delete(cancelled.request.id);
      cancelled.onCancel?.(params?.reason as string | undefined, notification);
    }
  }

  #onResponse(peer: Peer, response: Response, origin: Id | undefined): void {
    if (peer === this.link.client) this.#clientResponses = [response, ...this.#clientResponses.slice(0, MAX_ECHOES)];
    // An HTTP server that refuses a request before reading it cannot know its id.
    if (this.#settle(peer, response.id ?? origin, response)) return;
    if (response.id !== undefined) {
      peer.outbox.drop("unwanted", `the ${peer.side} answered a request that is not open`);
    } else if (this.#flow?.onStrayError) {
      this.#flow.onStrayError(peer, response);
    } else {
      peer.outbox.drop("loss", `the ${peer.side} sent an error with no id: ${quote(response.error?.message ?? "")}`);
    }
  }

  #onFault(peer: Peer, error: MessageError, input: unknown, origin: Id | undefined): void {
    const isAmongText = peer.side === "server" && this.#awaitEmbedded(input);
    const reason = `the ${peer.side} sent an invalid message: ${error.message}`;
    const failure = peer.outbox.failure(peer.protocol.errorCodes.internal, reason);
    const response = peer.schema.JSONRPCErrorResponse.create({ error: failure as never }) as Response;
    if (isAmongText || this.#settle(peer, answeredId(input, error, origin, this.link.options), response)) return;
    // An answer to a server's stray output could be logged to the same stream, and so on without end.
    const mayAnswer = peer.side === "client" || (error.id !== undefined && peer.protocol.traits.serverRequests);
    const owed = mayAnswer ? peer.schema.toErrorResponse(error) : undefined;
    if (owed) peer.outbox.add(peer.side, owed, owed.id);
  }

  /**
   * Takes the answers and questions that share a line with other text, and says whether there are any. The line may only
   * be a log of traffic, so a message on a line of its own gets time to come first, and an echo of the client's
   * never counts.
   */
  #awaitEmbedded(input: unknown): boolean {
    const { server, options } = this.link;
    if (!options.setTimer || !isText(input) || peek(input, options) !== undefined) return false;
    let isFound = false;
    for (const message of embeddedMessages(input, options)) {
      const id = message.id as Id;
      const outgoing = message.method === undefined ? server.awaited(id) : undefined;
      const isAnswer = outgoing && !this.#clientResponses.some((each) => isEqual(copyJson(each, ANY_DEPTH), message));
      if (!isAnswer && !QUESTIONS.includes(message.method)) continue;
      isFound = this.link.later(OWN_LINE_MS, () => {
        if (isAnswer ? server.awaited(id) === outgoing : !this.#questionIds.includes(id)) this.receive(server, message);
      });
    }
    return isFound;
  }

  #settle(peer: Peer, id: Id | undefined, response: Response): boolean {
    const outgoing = peer.awaited(id);
    if (!outgoing) return false;
    peer.outgoing.delete(outgoing.request.id);
    outgoing.onAnswer(response);
    return true;
  }
}
