import type { Flow, Link } from "./link.js";
import { type Id, type Notification, progressTokenOf, type Response } from "./message.js";
import type { Incoming, Peer } from "./peer.js";

/** Passes messages on as they are, ids included. */
export class SameRevisionFlow implements Flow {
  readonly #byProgressToken = new Map<unknown, Incoming>();

  constructor(private readonly link: Link) {}

  get size(): number {
    return this.#byProgressToken.size;
  }

  onRequest(incoming: Incoming, origin: Id | undefined): void {
    const { client } = this.link;
    const { peer, request } = incoming;
    const receiver = this.link.otherThan(peer);
    const token = progressTokenOf(request);
    if (peer === client && token !== undefined) this.#byProgressToken.set(token, incoming);
    incoming.onCancel = (_, cancellation) => {
      const related = receiver.outgoing.get(request.id)?.call?.incoming;
      this.#release(incoming);
      receiver.send(cancellation, related);
    };
    const onAnswer = (response: Response): void => {
      this.#release(incoming);
      incoming.answer(response);
    };
    receiver.ask(request, onAnswer, { incoming: client.incoming.get(origin as Id) });
  }

  onNotification(from: Peer, notification: Notification, origin: Id | undefined): void {
    const { client, server } = this.link;
    if (from === client) {
      server.send(notification);
      return;
    }
    const { method, params } = notification;
    const cancelled = method === "notifications/cancelled" ? client.incoming.get(params?.requestId as Id) : undefined;
    const ended = cancelled?.request.method === "subscriptions/listen" ? cancelled : undefined;
    client.send(notification, ended ?? this.#relatedTo(notification, origin));
    if (!ended) return;
    client.incoming.delete(ended.request.id);
    this.#release(ended);
  }

  onStrayError(from: Peer, response: Response): void {
    const { client, server, outbox } = this.link;
    if (from === server) client.send(response);
    else if (!client.protocol.traits.serverRequests)
      outbox.drop("loss", "a client of this revision sends no responses");
    else server.send(response);
  }

  #relatedTo({ method, params }: Notification, origin: Id | undefined): Incoming | undefined {
    const { incoming, metaKeys } = this.link.client;
    if (method === "notifications/progress") return this.#byProgressToken.get(params?.progressToken);
    return incoming.get((origin ?? params?._meta?.[metaKeys.subscriptionId]) as Id);
  }

  #release(incoming: Incoming): void {
    const token = progressTokenOf(incoming.request);
    if (this.#byProgressToken.get(token) === incoming) this.#byProgressToken.delete(token);
    this.link.otherThan(incoming.peer).outgoing.delete(incoming.request.id);
  }
}
