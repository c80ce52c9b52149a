import type { Flow, Link } from "../link.js";
import { reaches } from "../log-level.js";
import { type Id, type Notification, stringAt } from "../message.js";
import { refuseForeignMethod } from "../methods.js";
import type { Incoming, Peer } from "../peer.js";
import { Progress } from "../progress.js";
import { Calls } from "./calls.js";
import { Session } from "./session.js";
import { Streams } from "./streams.js";

/** A client that opens with a handshake, and a server that keeps no session. */
export class UpFlow implements Flow {
  readonly #session: Session;
  readonly #progress: Progress;
  readonly #calls: Calls;
  readonly #streams: Streams;

  constructor(private readonly link: Link) {
    this.#session = new Session(link, (capabilities) => this.#streams.followLists(capabilities));
    this.#progress = new Progress(link);
    this.#calls = new Calls(link, this.#session, this.#progress);
    this.#streams = new Streams(link, this.#session);
  }

  get size(): number {
    return this.#progress.size + this.#streams.size;
  }

  onRequest(incoming: Incoming): void {
    const { method, params } = incoming.request;
    switch (method) {
      case "initialize":
        this.#session.initialize(incoming);
        break;
      case "ping":
        this.#streams.reopen();
        incoming.answer({ result: {} });
        break;
      case "logging/setLevel":
        this.#session.setLogLevel(incoming);
        break;
      case "resources/subscribe":
        this.#streams.subscribe(stringAt(params, "uri"), incoming);
        break;
      case "resources/unsubscribe":
        this.#streams.unsubscribe(stringAt(params, "uri"), incoming);
        break;
      default:
        if (refuseForeignMethod(incoming, this.link.toServer)) return;
        this.#streams.reopen();
        this.#calls.start(incoming);
    }
  }

  onNotification(from: Peer, notification: Notification, origin: Id | undefined): void {
    if (from === this.link.client) this.#fromClient(notification);
    else this.#fromServer(notification, origin);
  }

  #fromClient(notification: Notification): void {
    const { server, outbox, toServer } = this.link;
    switch (notification.method) {
      case "notifications/initialized":
        this.#session.confirm();
        break;
      case "notifications/cancelled":
        outbox.drop("unwanted", "this cancels no open request");
        break;
      case "notifications/progress":
        outbox.drop("loss", `a client reports no progress in ${server.schema.revision}`);
        break;
      default: {
        const converted = toServer.notification(notification);
        if (converted) server.send(converted);
      }
    }
  }

  #fromServer(notification: Notification, origin: Id | undefined): void {
    const { client, server, outbox, toClient } = this.link;
    const { method, params } = notification;
    if (method === "notifications/progress") {
      this.#progress.relay(notification);
    } else if (method === "notifications/subscriptions/acknowledged") {
      this.#streams.acknowledge(notification);
    } else if (method === "notifications/cancelled") {
      this.#streams.onTeardown(params?.requestId as Id);
    } else if (this.#streams.isLate(notification)) {
      outbox.drop("unwanted", "this subscription has ended");
    } else if (method === "notifications/message" && !this.#wantsLog(params?.level)) {
      outbox.drop("unwanted", "the log is below the client's level");
    } else {
      const converted = toClient.notification(notification);
      if (converted) client.send(converted, server.outgoing.get(origin as Id)?.call?.incoming);
    }
  }

  /** Until the client sets a level, what it gets is the server's choice. */
  #wantsLog(level: unknown): boolean {
    const { logLevel } = this.#session.client;
    return logLevel === undefined || reaches(this.link.client.protocol, level, logLevel);
  }
}
