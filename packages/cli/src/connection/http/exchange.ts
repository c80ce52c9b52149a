import { protocol } from "@mcp-schema/2026-07-28";
import { valueAt } from "@mcp-schema/core/internal";
import { answeredId, type Failure, isRequest, methodOf, type Packet, receivedPacket } from "../connection.js";
import type { Endpoint } from "../target.js";
import { sleep } from "../wait.js";
import { deniesAccess, isSessionGone, networkFailureOf, refusalOf } from "./failure.js";
import { isEventStream, readBody } from "./reply.js";
import { type HeaderValues, type HttpReply, request } from "./request.js";
import type { Session } from "./session.js";
import { EventStream } from "./stream.js";

/** A server should end a stream after the answer. One that does not must not cost a socket for each call. */
const LINGER_MS = 500;
/** The official client takes an answer from the session's own stream, so some servers reply 202 and send it there. */
const ANSWER_ELSEWHERE_MS = 45_000;
/** The requests that do no harm if the server gets them twice. A tool call is not one. */
const REPEATABLE =
  /^(initialize|ping|server\/discover|.+\/list|subscriptions\/listen|resources\/(read|(un)?subscribe)|(prompts|tasks)\/get|completion\/complete|logging\/setLevel)$/;
const RETRIED_STATUSES = [408, 409, 429, 502, 503, 504];
/** An unknown method, invalid params, an internal error and an unknown resource. */
const REQUEST_ERRORS: readonly unknown[] = [-32601, -32602, -32603, -32002];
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
  /** Whether the latest POST got a refusal that an expired session may have caused. */
  mayHaveExpired = false;
  /** Set with `abort` when the answer cannot come any more. */
  failure: PostFailure | undefined;
  /** The ids of the requests that the server has sent in its reply. */
  readonly #questions = new Set<unknown>();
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
      if (!failure || !this.#isRepeatable) return failure;
      const { status, cause, isUnreachable, retryAfterMs = 0 } = failure;
      const delayMs = RETRY_DELAYS_MS[attempt];
      const isWorthRepeating = (cause === "no-reply" && !isUnreachable) || RETRIED_STATUSES.includes(status ?? 0);
      if (!isWorthRepeating || delayMs === undefined || retryAfterMs > MAX_RETRY_AFTER_MS) return failure;
      onDelay?.(failure);
      await sleep(Math.max(delayMs, retryAfterMs), this.abort.signal).catch(() => {});
    }
  }

  get #isRepeatable(): boolean {
    return this.packet.requestId === undefined || REPEATABLE.test(`${methodOf(this.packet.message)}`);
  }

  #retriesAfter(status: number): boolean {
    return RETRIED_STATUSES.includes(status) && this.#isRepeatable;
  }

  async #postOnce(headers: HeaderValues, session: Session | undefined): Promise<PostFailure | undefined> {
    const { hasOwnSocket } = this;
    const { signal } = this.abort;
    let reply: HttpReply | undefined;
    this.mayHaveExpired = false;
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
    if (isRequest(packet.message)) this.#questions.add(valueAt(packet.message, ["id"]));
    if (isAnswer) {
      this.isAnswered = true;
      this.#lingering = setTimeout(() => this.abort.abort(), LINGER_MS);
    }
    return this.take(packet, isAnswer);
  }

  /** Takes a response that did not reach the server, which would wait for it for ever. With 400, it no longer waits. */
  lose({ message }: Packet, { reason, status }: Failure): void {
    if (this.isAnswered || status === 400 || !this.#questions.has(answeredId(message))) return;
    this.failure = { reason: `the answer to the server's question did not get there: ${reason}`, cause: "stream-lost" };
    this.abort.abort();
  }

  /** Some servers wrap the answer in a batch. */
  #isAnswer(message: unknown): boolean {
    const { requestId } = this.packet;
    return requestId !== undefined && [message].flat().some((each) => answeredId(each) === requestId);
  }

  async #read(reply: HttpReply, inSession: boolean, session: Session | undefined): Promise<PostFailure | undefined> {
    const { status } = reply;
    const { requestId } = this.packet;
    if (requestId === undefined) {
      this.packet.replyStatus = status;
      if (status < 300) return void reply.body.destroy();
    } else if (isEventStream(reply) && !this.#retriesAfter(status) && !deniesAccess(status) && status !== 404) {
      return this.#follow(reply, session);
    }
    const failure = await readBody(reply, (frame) =>
      this.#takeBody(reply, receivedPacket(frame, requestId), inSession),
    );
    if (!failure || status !== 202 || !session?.isListening) return failure;
    await sleep(ANSWER_ELSEWHERE_MS, this.abort.signal);
    return { ...failure, cause: "stream-lost" };
  }

  async #takeBody(reply: HttpReply, body: Packet, inSession: boolean): Promise<PostFailure | undefined> {
    const { status } = reply;
    const lacksMethod = valueAt(body.message, ["error", "code"]) === protocol.errorCodes.methodNotFound;
    this.mayHaveExpired = inSession && (status === 400 || status === 404) && !lacksMethod;
    // An error under the request's id may come with 400 or 404 from a live session, such as for an unknown method.
    const isGone = inSession && isSessionGone(reply, body) && !(this.#isAnswer(body.message) && isAboutRequest(body));
    const cause = isGone ? "session-gone" : isHeaderMismatch(body) ? "header-mismatch" : undefined;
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

/** A tool's own error may speak of a session too, with 400, and by then the tool has run. */
function isAboutRequest({ bytes, message, status }: Packet): boolean {
  const isRequestError = REQUEST_ERRORS.includes(valueAt(message, ["error", "code"]));
  return isRequestError && (status === 400 || !/session/i.test(bytes.toString()));
}
