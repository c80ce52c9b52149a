import { setTimeout as sleep } from "node:timers/promises";
import { declaredVersion, stringify } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { reasonOf } from "../../errors.js";
import {
  answeredId,
  type Connection,
  type Failure,
  type Packet,
  type Receiver,
  receivedPacket,
  sentPacket,
} from "../connection.js";
import type { Endpoint } from "../target.js";
import { waitAtMost } from "../wait.js";
import { Mirrors } from "./mirrors.js";
import { deniesAccess, isEventStream, readBody, readEvents, refusalOf, type StreamPosition } from "./reply.js";
import { type HttpReply, request } from "./request.js";

const POST_HEADERS = { Accept: "application/json, text/event-stream", "Content-Type": "application/json" };
const DEFAULT_RETRY_MS = 1000;
/** How long anything waits for a reply that should be immediate. */
const PATIENCE_MS = 2000;
/** A server may hold back the headers of a stream until its first event. */
const LISTEN_PATIENCE_MS = 200;
/** How often in a row the stream for a server's own messages may fail to open. */
const MAX_LISTEN_FAILURES = 30;

/** One POST, and whatever resumes its reply. */
interface Exchange {
  readonly packet: Packet;
  readonly abort: AbortController;
  isAnswered: boolean;
  lingering?: NodeJS.Timeout;
}

/**
 * Streamable HTTP in both of its shapes. A request with a version in `_meta` stands alone and is mirrored in headers;
 * `initialize` opens a session, with a stream for the server's own messages.
 */
export class HttpConnection implements Connection {
  receiver: Receiver;
  readonly #endpoint: Endpoint;
  readonly #mirrors = new Mirrors();
  readonly #exchanges = new Set<Exchange>();
  readonly #requests = new Map<unknown, Exchange>();
  readonly #listening = new AbortController();
  /** The headers that a successful handshake has settled. */
  #session: Record<string, string> | undefined;
  /** Each message has a POST of its own, so one could overtake the end of the handshake. */
  #ready: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(endpoint: Endpoint, receiver: Receiver) {
    this.#endpoint = endpoint;
    this.receiver = receiver;
  }

  async send(message: object): Promise<void> {
    const method = valueAt(message, ["method"]);
    const body = Buffer.from(stringify(message));
    if (method === "notifications/cancelled") {
      const cancelled = this.#requests.get(valueAt(message, ["params", "requestId"]));
      cancelled?.abort.abort();
      // With no session, closing the stream is the whole cancellation. The message is its only trace in a transcript.
      if (!this.#session) return this.receiver.sent(sentPacket(message, body));
    }
    const packet = sentPacket(message, body, { ...POST_HEADERS, ...this.#headersFor(message) });
    this.receiver.sent(packet);
    if (this.#isClosed) return;
    const done = this.#exchange(packet);
    if (method === "notifications/initialized") this.#ready = this.#listenAfter(done);
    if (packet.requestId === undefined) await waitAtMost(PATIENCE_MS, done);
  }

  async close(): Promise<void> {
    const hasSession = !this.#isClosed && this.#session?.["MCP-Session-Id"] !== undefined;
    this.#abortAll();
    if (!hasSession) return;
    const options = {
      method: "DELETE",
      headers: this.#session ?? {},
      signal: AbortSignal.timeout(PATIENCE_MS),
    } as const;
    // A server may refuse, and then ends the session in its own time.
    await request(this.#endpoint, options).then(
      ({ stream }) => stream.destroy(),
      () => {},
    );
  }

  #headersFor(message: object): Record<string, string> | undefined {
    if (valueAt(message, ["method"]) === "initialize") return undefined;
    return this.#session ?? (declaredVersion(message) === undefined ? undefined : this.#mirrors.headersFor(message));
  }

  async #exchange(packet: Packet): Promise<void> {
    const exchange: Exchange = { packet, abort: new AbortController(), isAnswered: false };
    this.#exchanges.add(exchange);
    if (packet.requestId !== undefined) this.#requests.set(packet.requestId, exchange);
    await this.#ready;
    const failure = await this.#post(exchange).catch((error) => this.#failureOf(error));
    clearTimeout(exchange.lingering);
    this.#exchanges.delete(exchange);
    if (this.#requests.get(packet.requestId) === exchange) this.#requests.delete(packet.requestId);
    if (!failure || exchange.isAnswered || exchange.abort.signal.aborted) return;
    if (failure.status !== 404 || packet.headers?.["MCP-Session-Id"] === undefined) {
      this.receiver.failed(packet, failure);
    } else {
      this.#abortAll();
      this.receiver.closed({ status: 404, reason: "the server has ended the session (HTTP 404)" });
    }
  }

  /** Gives what to say if no answer has come by the end. */
  async #post(exchange: Exchange): Promise<Failure | undefined> {
    const { packet, abort } = exchange;
    const { bytes: body, headers = {}, requestId } = packet;
    const reply = await request(this.#endpoint, { method: "POST", headers, body, signal: abort.signal });
    if (requestId === undefined) packet.replyStatus = reply.status;
    if (requestId !== undefined && isEventStream(reply) && !deniesAccess(reply.status)) {
      return this.#follow(reply, exchange);
    }
    const frame = await readBody(reply);
    if (requestId === undefined && reply.status < 400) return undefined;
    const received = receivedPacket(frame, requestId);
    // The body of a refusal is often a gateway's or a web framework's, and no message at all.
    const isMessage = reply.status < 300 ? received.message !== undefined : valueAt(received.message, ["jsonrpc"]);
    if (isMessage && !deniesAccess(reply.status)) await this.#deliver(received, exchange);
    if (exchange.isAnswered) return undefined;
    const said = valueAt(received.message, ["error", "message"]);
    return refusalOf(reply, typeof said === "string" ? said : frame.bytes.toString());
  }

  /** Reads the events that answer a request. In a session, a stream that breaks off is resumed where it has ids. */
  async #follow(first: HttpReply, exchange: Exchange): Promise<Failure | undefined> {
    const position: StreamPosition = { retryMs: DEFAULT_RETRY_MS };
    const { signal } = exchange.abort;
    const isHandshake = valueAt(exchange.packet.message, ["method"]) === "initialize";
    const session = isHandshake ? sessionIdOf(first.stream.headers) : this.#session;
    for (let reply = first; isEventStream(reply); reply = await this.#get({ ...session }, position, signal)) {
      let cause = "";
      try {
        for await (const frame of readEvents(reply, position)) {
          await this.#deliver(receivedPacket(frame, exchange.packet.requestId), exchange);
        }
      } catch (error) {
        cause = `: ${reasonOf(error)}`;
      }
      if (exchange.isAnswered) return undefined;
      if (!session || !position.lastEventId) return { reason: `the event stream ended with no answer${cause}` };
      await sleep(position.retryMs, undefined, { signal });
    }
    return { reason: "the event stream ended with no answer, and the server does not resume it" };
  }

  async #deliver(packet: Packet, exchange: Exchange): Promise<void> {
    const { requestId, message: asked } = exchange.packet;
    if (requestId !== undefined && answeredId(packet.message) === requestId && !exchange.isAnswered) {
      exchange.isAnswered = true;
      // A server should end the stream here. One that does not must not cost a socket for each call.
      exchange.lingering = setTimeout(() => exchange.abort.abort(), PATIENCE_MS);
      this.#learn(valueAt(asked, ["method"]), packet);
    }
    await this.receiver.received(packet);
  }

  #learn(method: unknown, { message, headers }: Packet): void {
    const result = valueAt(message, ["result"]);
    if (method === "tools/list" && !this.#session) this.#mirrors.learn(result);
    if (method !== "initialize" || result === undefined) return;
    const version = valueAt(result, ["protocolVersion"]);
    this.#session = {
      ...(typeof version === "string" && { "MCP-Protocol-Version": version }),
      ...sessionIdOf(headers),
    };
  }

  /** Resolves once the server's own messages have a way to come, or that is taking too long. */
  async #listenAfter(handshake: Promise<void>): Promise<void> {
    await waitAtMost(PATIENCE_MS, handshake);
    await waitAtMost(LISTEN_PATIENCE_MS, new Promise<void>((opened) => void this.#listen(opened).finally(opened)));
  }

  async #listen(opened: () => void): Promise<void> {
    const position: StreamPosition = { retryMs: DEFAULT_RETRY_MS };
    const { signal } = this.#listening;
    for (let failures = 0; failures < MAX_LISTEN_FAILURES && !signal.aborted; failures++) {
      try {
        const reply = await this.#get({ ...this.#session }, position, signal);
        opened();
        if (isEventStream(reply)) {
          failures = 0;
          for await (const frame of readEvents(reply, position)) await this.receiver.received(receivedPacket(frame));
        } else if (reply.status < 500) {
          return;
        }
      } catch {
        // Proxies cut quiet streams, and servers restart.
      }
      await sleep(position.retryMs, undefined, { signal }).catch(() => {});
    }
  }

  async #get(
    session: Record<string, string>,
    { lastEventId }: StreamPosition,
    signal: AbortSignal,
  ): Promise<HttpReply> {
    const headers = { Accept: "text/event-stream", ...session, ...(lastEventId && { "Last-Event-ID": lastEventId }) };
    const reply = await request(this.#endpoint, { method: "GET", headers, signal });
    if (!isEventStream(reply)) reply.stream.destroy();
    return reply;
  }

  #failureOf(error: unknown): Failure {
    // Node tries each address of a name, and gathers the errors.
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    return { reason: `the request to ${this.#endpoint.url.origin} failed: ${reasonOf(cause)}` };
  }

  #abortAll(): void {
    this.#isClosed = true;
    this.#listening.abort();
    for (const { abort } of this.#exchanges) abort.abort();
  }
}

function sessionIdOf(headers: unknown): Record<string, string> {
  const id = valueAt(headers, ["mcp-session-id"]);
  return typeof id === "string" ? { "MCP-Session-Id": id } : {};
}
