import { quote } from "@mcp-schema/core";
import { type Capabilities, offers } from "../capabilities.js";
import { type Filter, filterIn, filterOf, listKeysOffered, RESOURCE_UPDATED } from "../change-kinds.js";
import type { Link } from "../link.js";
import type { Id, Notification, Response } from "../message.js";
import type { Incoming } from "../peer.js";
import type { Session } from "./session.js";

interface Stream {
  /** Undefined for the stream of list changes. */
  readonly uri: string | undefined;
  readonly filter: Filter;
  /** The `resources/subscribe` requests that wait for the acknowledgement. */
  readonly waiting: Set<Incoming>;
  listenId?: Id;
  isAcknowledged: boolean;
  /** How often it has ended since the server last acknowledged it. */
  failures: number;
}

const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 30_000;

/**
 * Keeps one `subscriptions/listen` open for the list changes and one for each subscribed resource. A single stream
 * would have to be replaced for each new resource, and could lose or repeat a change each time.
 */
export class Streams {
  readonly #byUri = new Map<string | undefined, Stream>();
  readonly #byListenId = new Map<unknown, Stream>();
  /** Those that the server ended. Opening them again at once could go on without end. */
  readonly #ended = new Set<Stream>();

  constructor(
    private readonly link: Link,
    private readonly session: Session,
  ) {}

  get size(): number {
    return this.#byUri.size + this.#byListenId.size + this.#ended.size;
  }

  followLists(capabilities: Capabilities): void {
    const keys = listKeysOffered(this.link.server.protocol, capabilities);
    if (keys.length > 0) this.#add(undefined, filterOf(keys));
  }

  subscribe(uri: string, incoming: Incoming): void {
    const { client, maxOpenCalls } = this.link;
    const { methodNotFound, internal } = client.protocol.errorCodes;
    const { capabilities } = this.session;
    const subscribed = this.#byUri.size - (this.#byUri.has(undefined) ? 1 : 0);
    if (capabilities && !offers(client.protocol, capabilities, RESOURCE_UPDATED)) {
      incoming.refuse(methodNotFound, "the server offers no resource subscriptions");
    } else if (!this.#byUri.has(uri) && subscribed >= maxOpenCalls) {
      incoming.refuse(internal, `too many subscribed resources: maxOpenCalls is ${maxOpenCalls}`);
    } else {
      this.reopen();
      this.#join(this.#byUri.get(uri) ?? this.#add(uri, { resourceSubscriptions: [uri] }), incoming);
    }
  }

  unsubscribe(uri: string, incoming: Incoming): void {
    const stream = this.#byUri.get(uri);
    if (stream) {
      for (const overtaken of stream.waiting) overtaken.answer({ result: {} });
      this.#remove(stream);
    }
    incoming.answer({ result: {} });
  }

  /** Opens again the streams that the server has ended. */
  reopen(): void {
    for (const stream of this.#ended) this.#listen(stream);
    this.#ended.clear();
  }

  acknowledge(notification: Notification): void {
    const stream = this.#byListenId.get(this.#tagOf(notification));
    if (!stream) {
      this.link.outbox.drop("unwanted", "this acknowledges no open subscription");
      return;
    }
    const granted = filterIn(notification);
    if (stream.uri !== undefined && !granted.resourceSubscriptions?.includes(stream.uri)) {
      this.#abandon(stream, `the server does not report changes to ${quote(stream.uri)}`);
      return;
    }
    for (const key of Object.keys(stream.filter).filter((each) => !granted[each])) {
      this.link.outbox.drop("loss", `the server declined ${key}`, "/params/notifications");
    }
    if (stream.failures > 0 && this.link.options.setTimer) this.#announceMissed(stream, granted);
    stream.isAcknowledged = true;
    stream.failures = 0;
    for (const incoming of stream.waiting) incoming.answer({ result: {} });
    stream.waiting.clear();
  }

  /** For a server's `notifications/cancelled`. */
  onTeardown(listenId: Id): void {
    const stream = this.#byListenId.get(listenId);
    if (!stream) {
      this.link.outbox.drop("unwanted", "this cancels no open subscription");
      return;
    }
    this.link.server.outgoing.delete(listenId);
    this.#onEnd(stream, undefined);
  }

  /** Whether the notification belongs to a stream that is no longer open. */
  isLate(notification: Notification): boolean {
    const tag = this.#tagOf(notification);
    return tag !== undefined && !this.link.server.outgoing.has(tag as Id);
  }

  #tagOf({ params }: Notification): unknown {
    return params?._meta?.[this.link.server.metaKeys.subscriptionId];
  }

  #add(uri: string | undefined, filter: Filter): Stream {
    const stream = { uri, filter, waiting: new Set<Incoming>(), isAcknowledged: false, failures: 0 };
    this.#listen(stream);
    this.#byUri.set(uri, stream);
    return stream;
  }

  #join(stream: Stream, incoming: Incoming): void {
    if (stream.isAcknowledged) {
      incoming.answer({ result: {} });
      return;
    }
    stream.waiting.add(incoming);
    incoming.onCancel = () => {
      stream.waiting.delete(incoming);
      if (stream.waiting.size === 0) this.#remove(stream);
    };
  }

  #listen(stream: Stream): void {
    const request = this.session.request("subscriptions/listen", { notifications: stream.filter });
    stream.listenId = request.id;
    this.#byListenId.set(request.id, stream);
    this.link.server.ask(request, (response) => this.#onEnd(stream, response));
  }

  #onEnd(stream: Stream, response: Response | undefined): void {
    const { outbox, toClient } = this.link;
    const { internal } = this.link.server.protocol.errorCodes;
    const cause = response?.error ? `: ${quote(response.error.message)}` : "";
    this.#byListenId.delete(stream.listenId);
    // The client does not know of the stream of list changes, so it cannot try again after a passing failure.
    const mayRecover = stream.uri === undefined && (!response?.error || response.error.code === internal);
    if (stream.isAcknowledged || mayRecover) {
      const until = this.#reopenLater(stream) ? "it is open again" : "the client's next call or ping";
      outbox.drop("loss", `the server ended a subscription${cause}; changes are missed until ${until}`);
    } else if (response?.error && stream.waiting.size > 0) {
      const answer = toClient.answer("subscriptions/listen", response);
      for (const incoming of stream.waiting) incoming.answer(answer);
      this.#remove(stream);
    } else {
      this.#abandon(stream, `the server refused a subscription${cause}`);
    }
  }

  #reopenLater(stream: Stream): boolean {
    const { listenId } = stream;
    this.#ended.add(stream);
    return this.link.later(Math.min(FIRST_RETRY_MS * 2 ** stream.failures++, MAX_RETRY_MS), () => {
      if (stream.listenId === listenId && this.#ended.delete(stream)) this.#listen(stream);
    });
  }

  /** Anything may have changed while the stream was down, so the client is told to look again. */
  #announceMissed({ uri }: Stream, granted: Filter): void {
    const { client, server } = this.link;
    for (const [method, row] of Object.entries(server.protocol.methods)) {
      if (row?.filterKey && granted[row.filterKey]) client.send({ method, params: uri === undefined ? uri : { uri } });
    }
  }

  #abandon(stream: Stream, reason: string): void {
    const error = this.link.outbox.failure(this.link.client.protocol.errorCodes.internal, reason);
    for (const incoming of stream.waiting) incoming.answer({ error });
    this.#remove(stream);
  }

  #remove(stream: Stream): void {
    this.link.server.withdraw(stream.listenId, undefined);
    this.#byListenId.delete(stream.listenId);
    this.#byUri.delete(stream.uri);
    this.#ended.delete(stream);
  }
}
