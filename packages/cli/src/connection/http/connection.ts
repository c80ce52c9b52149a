import { randomUUID } from "node:crypto";
import { protocol } from "@mcp-schema/2026-07-28";
import { declaredVersion, quote, stringify } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { type Connection, type Failure, methodOf, type Packet, type Receiver, sentPacket } from "../connection.js";
import type { Endpoint } from "../target.js";
import { sleep, waitAtMost } from "../wait.js";
import { Exchange, type PostFailure } from "./exchange.js";
import { admit } from "./limits.js";
import { listMethodFor, MirroredHeaders } from "./mirrored-headers.js";
import type { HeaderValues } from "./request.js";
import { CANCELLED, Session, SessionSetup } from "./session.js";

const POST_HEADERS = { Accept: "application/json, text/event-stream", "Content-Type": "application/json" };
/**
 * In a larger burst, a reply may wait seconds to be read, and the server may close its socket just as it is used again.
 * So past this many messages at once, each has a socket of its own.
 */
const MAX_POOLED = 64;
/** How long later messages wait for the server to accept a notification. */
const ACCEPT_PATIENCE_MS = 2000;
/** How long the server gets to answer a request of the transport's own. */
const OWN_REQUEST_MS = 60_000;
/** The longest `Retry-After` that holds back later requests for which a user may be waiting. */
const MAX_HOLD_MS = 10_000;
const MAX_LIST_PAGES = 1000;

type OwnOutcome = { answer?: unknown; mayHaveExpired?: boolean; failure?: Failure | undefined };

/**
 * Streamable HTTP in both of its forms. A request with a version in `_meta` stands alone and is mirrored in headers;
 * `initialize` opens a session. A tool call is posted again only after a refusal which shows that it has not run.
 */
export class HttpConnection implements Connection {
  readonly #mirrored = new MirroredHeaders();
  readonly #setup = new SessionSetup();
  readonly #exchanges = new Set<Exchange>();
  readonly #requests = new Map<unknown, Exchange>();
  #session: Session | undefined;
  /** The messages that wait for the answer to `initialize`, which has the session's headers. */
  #held: (() => void)[] | undefined;
  /** Each message has a POST of its own, so a request could overtake `notifications/initialized`. */
  #initialized: Promise<unknown> | undefined;
  #renewal: Promise<Failure | undefined> | undefined;
  #sessionCheck: Promise<unknown> | undefined;
  /** The listings under way, by method. */
  readonly #listings = new Map<string, Promise<unknown>>();
  /** By method: the time before which the server wants no request. */
  readonly #pausedUntil = new Map<unknown, number>();
  #isClosed = false;

  constructor(
    private readonly endpoint: Endpoint,
    public receiver: Receiver,
  ) {}

  async send(message: object): Promise<void> {
    const method = methodOf(message);
    const held = this.#held;
    if (held && method !== undefined && !standsAlone(message)) {
      return new Promise((resolve) => held.push(() => resolve(this.send(message))));
    }
    const bytes = Buffer.from(stringify(message));
    if (method === CANCELLED) {
      this.#requests.get(valueAt(message, ["params", "requestId"]))?.abort.abort();
      // With no session, closing the stream is the whole cancellation. The message is its only trace in a transcript.
      if (!this.#session) return this.receiver.sent(sentPacket(message, bytes));
    }
    const packet = sentPacket(message, bytes, this.#headersFor(message, this.#sessionFor(message)));
    this.#session?.trackQuestions(packet);
    this.receiver.sent(packet);
    if (this.#isClosed) return;
    const done = method === "initialize" ? this.#shakeHands(packet) : this.#run(packet);
    if (packet.requestId !== undefined) return;
    const accepted = waitAtMost(ACCEPT_PATIENCE_MS, done);
    if (method === "notifications/initialized") this.#initialized = accepted.then(() => this.#listen(this.#session));
    await accepted;
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    for (const { abort } of this.#exchanges) abort.abort();
    await this.#session?.delete();
  }

  /** A request that stands alone does not join a session that is still being opened. */
  #sessionFor(message: unknown): Session | undefined {
    return this.#held && standsAlone(message) ? undefined : this.#session;
  }

  #headersFor(message: unknown, session: Session | undefined): HeaderValues {
    if (methodOf(message) === "initialize") return POST_HEADERS;
    if (session) return { ...POST_HEADERS, ...session.headers };
    return { ...POST_HEADERS, ...(standsAlone(message) && this.#mirrored.for(message as object)) };
  }

  async #shakeHands(packet: Packet): Promise<void> {
    const [earlier, session, held] = [this.#session, new Session(this.endpoint), [] as (() => void)[]];
    // A server may send a request before it answers, and the response to that needs the session's id.
    this.#session = session;
    this.#held = held;
    const settle = (answer?: unknown): void => {
      if (this.#held !== held) return;
      this.#held = undefined;
      session.learnVersion(answer);
      if (valueAt(answer, ["result"]) === undefined) this.#session = earlier;
      else void earlier?.delete();
      for (const send of held) send();
    };
    await this.#run(packet, settle);
    settle();
  }

  /** Takes a message of the client to its one outcome. */
  async #run(packet: Packet, onOutcome?: (answer?: unknown) => void): Promise<void> {
    const { message, requestId } = packet;
    const method = methodOf(message);
    const exchange = new Exchange(this.endpoint, packet, (received, isAnswer) => {
      if (isAnswer) this.#learn(message, valueAt(received.message, ["result"]));
      const taken = this.#receive(received);
      if (isAnswer) onOutcome?.(received.message);
      return taken;
    });
    this.#exchanges.add(exchange);
    if (requestId !== undefined) this.#requests.set(requestId, exchange);
    if (method !== undefined) await Promise.all([this.#initialized, this.#sessionCheck]);
    const pauseMs = (this.#pausedUntil.get(method) ?? 0) - Date.now();
    if (pauseMs > 0) await sleep(pauseMs, exchange.abort.signal).catch(() => {});
    const release = await admit(packet);
    exchange.hasOwnSocket = this.#exchanges.size > MAX_POOLED;
    const failure = (await this.#postAndRecover(exchange)) ?? exchange.failure;
    release();
    this.#exchanges.delete(exchange);
    if (this.#requests.get(requestId) === exchange) this.#requests.delete(requestId);
    if (!failure || (exchange.abort.signal.aborted && !exchange.failure)) return;
    const { retryAfterMs = 0 } = failure;
    const isHonoured = retryAfterMs <= MAX_HOLD_MS || method === "subscriptions/listen";
    if (retryAfterMs > 0 && isHonoured) this.#pausedUntil.set(method, Date.now() + retryAfterMs);
    if (method === undefined) for (const asker of this.#requests.values()) asker.lose(packet, failure);
    onOutcome?.();
    if (failure.refusal) this.receiver.recovery?.(failure.refusal);
    this.receiver.failed(packet, failure);
    // In a session, a lost stream cancels nothing, and the tool must not go on after its call has failed.
    if (failure.cause === "stream-lost" && this.#session) {
      void this.#sendOwn(CANCELLED, { requestId }, this.#session);
    }
  }

  async #postAndRecover(exchange: Exchange): Promise<PostFailure | undefined> {
    const { packet, recoverable } = exchange;
    const method = methodOf(packet.message);
    if (packet.requestId !== undefined) recoverable.add("session-gone");
    if (!this.#session && valueAt(packet.message, ["params", "arguments"])) recoverable.add("header-mismatch");
    for (let isFirst = true; ; isFirst = false) {
      if (method !== undefined) await this.#renewal;
      const session = this.#sessionFor(packet.message);
      const headers = this.#headersFor(packet.message, session);
      if (exchange.abort.signal.aborted) return undefined;
      if (!isFirst) this.receiver.recovery?.({ ...packet, headers });
      const failure = await exchange.post(headers, session, (cause) => this.receiver.delayed?.(packet, cause));
      if (exchange.mayHaveExpired && !failure?.cause) this.#sessionCheck ??= this.#checkSession(session);
      if (!failure?.cause || !recoverable.delete(failure.cause)) return failure;
      if (failure.refusal) this.receiver.recovery?.(failure.refusal);
      if (failure.cause === "header-mismatch") await this.#listAgain(packet.message);
      const renewalFailure = failure.cause === "session-gone" && (await this.#renew(session));
      if (renewalFailure) return renewalFailure;
    }
  }

  #receive(packet: Packet): void | Promise<void> {
    this.#session?.trackQuestions(packet);
    return this.receiver.received(packet);
  }

  #learn(request: unknown, result: unknown): void {
    if (result === undefined) return;
    if (this.#session) this.#setup.learn(request);
    else this.#mirrored.learn(request, result);
  }

  async #listen(session: Session | undefined): Promise<void> {
    await session?.listen({
      received: (packet) => {
        const exchange = this.#requests.get(packet.requestId);
        return exchange ? exchange.deliver(packet) : this.#receive(packet);
      },
      note: (text) => this.receiver.note?.(text),
      expired: () => this.#renew(session),
    });
  }

  /** Replaces an expired session, once for all who find it so. If that fails, the next request tries again. */
  async #renew(expired: Session | undefined): Promise<Failure | undefined> {
    if (this.#session === expired) this.#renewal ??= this.#openSession().finally(() => (this.#renewal = undefined));
    return this.#renewal;
  }

  /** For a refusal that does not say why. The session has expired if a ping is refused too. */
  async #checkSession(session: Session | undefined): Promise<void> {
    if ((await this.#sendOwn("ping", undefined, session)).mayHaveExpired) await this.#renew(session);
    this.#sessionCheck = undefined;
  }

  async #openSession(): Promise<Failure | undefined> {
    const [handshake, ...settings] = this.#setup.requests;
    const session = new Session(this.endpoint);
    for (const packet of this.#session?.withdrawQuestions() ?? []) void this.receiver.received(packet);
    this.receiver.newSession?.();
    const { answer, failure } = await this.#sendOwn("initialize", handshake?.[1], session);
    session.learnVersion(answer);
    const refusal = failure ?? (await this.#sendOwn("notifications/initialized", undefined, session)).failure;
    if (refusal || this.#isClosed) {
      await session.delete();
      return { reason: `the session has expired, and no new one could be opened: ${refusal?.reason}` };
    }
    this.#session?.stopListening();
    this.#session = session;
    this.receiver.note?.("the session has expired, so a new one is open; what the server kept in the old one is gone");
    await this.#listen(session);
    for (const [method, params] of settings) {
      const { failure } = await this.#sendOwn(method, params, session);
      if (failure) this.receiver.note?.(`${method} could not be repeated in the new session: ${failure.reason}`);
    }
    return undefined;
  }

  /** Learns which arguments each tool wants in headers. One listing serves all the calls that were refused meanwhile. */
  #listAgain(call: unknown): Promise<unknown> {
    const method = listMethodFor(call);
    const { protocolVersion, clientCapabilities, clientInfo } = protocol.metaKeys;
    const keys = [protocolVersion, clientCapabilities, clientInfo];
    const _meta = Object.fromEntries(keys.map((key) => [key, valueAt(call, ["params", "_meta", `${key}`])]));
    const list = async (): Promise<void> => {
      for (let page = 0, cursor: unknown; page === 0 || (typeof cursor === "string" && page < MAX_LIST_PAGES); page++) {
        const result = valueAt(await this.#sendOwn(method, { cursor, _meta }, undefined), ["answer", "result"]);
        this.#mirrored.learn({ method }, result);
        cursor = valueAt(result, ["nextCursor"]);
      }
    };
    const listing = this.#listings.get(method) ?? list().finally(() => this.#listings.delete(method));
    this.#listings.set(method, listing);
    return listing;
  }

  /** Sends a message on the transport's own account. An error response counts as a failure. */
  async #sendOwn(method: string, params: unknown, session?: Session): Promise<OwnOutcome> {
    if (this.#isClosed) return { failure: { reason: "the connection was closed" } };
    const id = method.startsWith("notifications/") ? undefined : `mcp-schema-${randomUUID()}`;
    const message = { jsonrpc: "2.0", id, method, params };
    const headers = this.#headersFor(message, session);
    const packet = sentPacket(message, Buffer.from(stringify(message)), headers);
    let answer: unknown;
    const exchange = new Exchange(this.endpoint, packet, (received, isAnswer) => {
      if (isAnswer) answer = received.message;
      if (methodOf(received.message) === undefined) return this.receiver.recovery?.(received);
      return this.#receive({ ...received, requestId: undefined });
    });
    this.receiver.recovery?.(packet);
    this.#exchanges.add(exchange);
    const late = { reason: `no answer came within ${OWN_REQUEST_MS / 1000} s` };
    const posted = exchange.post(headers, session).then((failure) => ({ failure }));
    const { failure } = (await waitAtMost(OWN_REQUEST_MS, posted)) ?? { failure: late };
    exchange.abort.abort();
    this.#exchanges.delete(exchange);
    const error = valueAt(answer, ["error"]);
    const said = `the server said ${quote(`${valueAt(error, ["message"])}`)}`;
    return { answer, mayHaveExpired: exchange.mayHaveExpired, failure: error ? { reason: said } : failure };
  }
}

function standsAlone(message: unknown): boolean {
  return methodOf(message) !== "initialize" && declaredVersion(message) !== undefined;
}
