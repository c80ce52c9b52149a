import { protocol } from "@mcp-schema/2026-07-28";
import { valueAt } from "@mcp-schema/core/internal";
import { answeredId, type Failure, methodOf, type Packet, receivedPacket } from "../connection.js";
import type { Endpoint } from "../target.js";
import { sleep } from "../wait.js";
import { deniesAccess, isSessionGone, networkFailureOf, refusalOf } from "./failure.js";
import { isEventStream, readBody } from "./reply.js";
import { type HeaderValues, type HttpReply, request } from "./request.js";
import type { Session } from "./session.js";
import { EventStream } from "./stream.js";

/** A server should end a stream after the answer. One that does not must not cost a socket for each call. */
const LINGER_MS = 500;
/** The methods that do no harm if the server gets them twice. A tool call is not one. */
const REPEATABLE =
  /^(initialize|ping|server\/discover|.+\/list|subscriptions\/listen|resources\/(un)?subscribe|logging\/setLevel|notifications\/initialized)$/;
const RETRIED_STATUSES = [408, 409, 429, 502, 503, 504];
const RETRY_DELAYS_MS = [250, 500, 1000, 2000];
const MAX_RETRY_AFTER_MS = 60_000;

/** A failed POST, with what is known of how far the server got. */
export interface PostFailure extends Failure {
  readonly cause?: "no-reply" | "session-gone" | "header-mismatch" | "stream-lost";
}

/** One of the client's messages, from its POST to its answer. */
export class Exchange {
  readonly abort = new AbortController();
  isAnswered = false;
  hasOwnSocket = false;
  /** The causes that the caller will recover from. A response that shows one is then not the answer. */
  readonly recoverable = new Set<PostFailure["cause"]>();
  #lingering: NodeJS.Timeout | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    readonly packet: Packet,
    private readonly take: (packet: Packet, isAnswer: boolean) => void | Promise<void>,
  ) {}

  /**
   * Posts the message and reads the reply. Gives a failure unless it was answered, accepted or aborted. A harmless
   * message is repeated a few times while the server is busy or drops the connection.
   */
  async post(
    headers: HeaderValues,
    session?: Session,
    onDelay?: (failure: Failure) => void,
  ): Promise<PostFailure | undefined> {
    for (let attempt = 0; ; attempt++) {
      const failure = await this.#postOnce(headers, session);
      if (!failure) return undefined;
      const { status, cause, isUnreachable, retryAfterMs = 0 } = failure;
      const delayMs = RETRY_DELAYS_MS[attempt];
      const isWorthRepeating = cause === "no-reply" ? this.#isRepeatable && !isUnreachable : this.#retriesAfter(status);
      if (!isWorthRepeating || delayMs === undefined || retryAfterMs > MAX_RETRY_AFTER_MS) return failure;
      onDelay?.(failure);
      await sleep(Math.max(delayMs, retryAfterMs), this.abort.signal).catch(() => {});
    }
  }

  get #isRepeatable(): boolean {
    return REPEATABLE.test(`${methodOf(this.packet.message)}`);
  }

  #retriesAfter(status = 0): boolean {
    return RETRIED_STATUSES.includes(status) && this.#isRepeatable;
  }

  async #postOnce(headers: HeaderValues, session: Session | undefined): Promise<PostFailure | undefined> {
    const {
      abort: { signal },
      hasOwnSocket,
    } = this;
    let reply: HttpReply | undefined;
    let failure: PostFailure | undefined;
    try {
      reply = await request(this.endpoint, { method: "POST", headers, body: this.packet.bytes, signal, hasOwnSocket });
      if (methodOf(this.packet.message) === "initialize") session?.learnId(reply.headers);
      failure = await this.#read(reply, "MCP-Session-Id" in headers, session);
    } catch (error) {
      failure = { ...networkFailureOf(this.endpoint, error), ...(!reply && { cause: "no-reply" }) };
    }
    clearTimeout(this.#lingering);
    return this.isAnswered || signal.aborted ? undefined : failure;
  }

  /** Passes on a message that the server sent for this exchange. */
  deliver(packet: Packet): void | Promise<void> {
    const isAnswer = !this.isAnswered && this.#isAnswer(packet.message);
    if (isAnswer) {
      this.isAnswered = true;
      this.#lingering = setTimeout(() => this.abort.abort(), LINGER_MS);
    }
    return this.take(packet, isAnswer);
  }

  /** Some servers wrap the answer in a batch. */
  #isAnswer(message: unknown): boolean {
    const { requestId } = this.packet;
    return requestId !== undefined && [message].flat().some((each) => answeredId(each) === requestId);
  }

  async #read(reply: HttpReply, hasSessionId: boolean, session: Session | undefined): Promise<PostFailure | undefined> {
    const { status } = reply;
    const { requestId } = this.packet;
    if (requestId === undefined) {
      this.packet.replyStatus = status;
      if (status < 300) return void reply.body.destroy();
    } else if (isEventStream(reply) && !this.#retriesAfter(status) && !deniesAccess(status) && status !== 404) {
      return this.#follow(reply, session);
    }
    const failure = await readBody(reply, (frame) => {
      const body = receivedPacket(frame, requestId);
      return this.#takeBody(reply, body, hasSessionId && isSessionGone(reply, body));
    });
    // The official client takes an answer from the session's own stream, so some servers send it there.
    if (status === 202 && session?.isListening) await session.outlast(this.abort.signal);
    return failure;
  }

  async #takeBody(reply: HttpReply, body: Packet, isGone: boolean): Promise<PostFailure | undefined> {
    const { status } = reply;
    // An error under the request's id may come with 400 or 404 from a live session, such as for an unknown method.
    const isOwnError = isGone && this.#isAnswer(body.message) && isAboutRequest(body);
    const cause = isGone && !isOwnError ? "session-gone" : isHeaderMismatch(body) ? "header-mismatch" : undefined;
    const isHeld = this.recoverable.has(cause) || this.#retriesAfter(status) || deniesAccess(status);
    // The body of a refusal is often a gateway's or a web framework's, and no message at all.
    const isMessage = status < 300 ? body.message !== undefined : valueAt(body.message, ["jsonrpc"]) !== undefined;
    const isRefusal = isMessage && (isHeld || isErrorWithoutId(body));
    if (isMessage && !isRefusal) await this.deliver(body);
    if (this.isAnswered) return undefined;
    return { ...refusalOf(reply, body), refusal: isRefusal ? body : undefined, ...(cause && { cause }) };
  }

  /** Reads the events that answer a request. In a session, a stream that breaks off is resumed if it has ids. */
  async #follow(reply: HttpReply, session: Session | undefined): Promise<PostFailure | undefined> {
    let failure: PostFailure | undefined;
    let isFirst = true;
    const stream = new EventStream(this.endpoint, this.abort.signal, (frame) => {
      const packet = receivedPacket(frame, this.packet.requestId);
      const isMismatch = isFirst && isHeaderMismatch(packet) && this.recoverable.has("header-mismatch");
      isFirst = false;
      if (this.isAnswered || !(isMismatch || isErrorWithoutId(packet))) return this.deliver(packet);
      failure = { ...refusalOf(reply, packet), refusal: packet, ...(isMismatch && { cause: "header-mismatch" }) };
    });
    let end = await stream.read(reply);
    while (!this.isAnswered && !failure && session && stream.isResumable && !end.isFinal && !stream.hasStalled) {
      await stream.pause(end);
      end = await stream.connect(session.headers);
    }
    const what = session && stream.isResumable ? "could not be resumed" : "ended with no answer";
    return failure ?? { reason: `the event stream ${what}: ${end.reason}`, cause: "stream-lost" };
  }
}

function isErrorWithoutId({ message }: Packet): boolean {
  return valueAt(message, ["error"]) !== undefined && (valueAt(message, ["id"]) ?? null) === null;
}

/** A server refuses such a request before it runs it. After a 5xx, nothing is certain. */
function isHeaderMismatch({ message, status = 0 }: Packet): boolean {
  return status < 500 && valueAt(message, ["error", "code"]) === protocol.errorCodes.headerMismatch;
}

/** With 400, a tool's own error may speak of a session too, and by then the tool has run. */
function isAboutRequest({ bytes, message, status }: Packet): boolean {
  const { invalidParams, internal } = protocol.errorCodes;
  const mayBeFromTool =
    status === 400 && [invalidParams, internal].includes(valueAt(message, ["error", "code"]) as number);
  return mayBeFromTool || !/session/i.test(bytes.toString());
}
