import { protocol } from "@mcp-schema/2026-07-28";
import { valueAt } from "@mcp-schema/core/internal";
import { answeredId, type Failure, methodOf, type Packet, receivedPacket } from "../connection.js";
import type { Endpoint } from "../target.js";
import { deniesAccess, isSessionGone, networkFailureOf, refusalOf } from "./failure.js";
import { isEventStream, readBody } from "./reply.js";
import { type HeaderValues, type HttpReply, request } from "./request.js";
import type { Session } from "./session.js";
import { EventStream } from "./stream.js";

/** A server should end a stream after the answer. One that does not must not cost a socket for each call. */
const LINGER_MS = 500;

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
  readonly recoverable = new Set<PostFailure["cause"] | number>();
  #lingering: NodeJS.Timeout | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    readonly packet: Packet,
    private readonly take: (packet: Packet, isAnswer: boolean) => void | Promise<void>,
  ) {}

  /** Posts the message once and reads the reply. Gives a failure unless it was answered, accepted or aborted. */
  async post(headers: HeaderValues, session: Session | undefined): Promise<PostFailure | undefined> {
    const { signal } = this.abort;
    const { hasOwnSocket } = this;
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
      if (status < 300) return void reply.body.resume();
    } else if (isEventStream(reply) && !this.recoverable.has(status) && !deniesAccess(status) && status !== 404) {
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
    const code = valueAt(body.message, ["error", "code"]);
    // An error under the request's id may come with 400 or 404 from a live session, such as for an unknown method.
    const isOwnError = this.#isAnswer(body.message) && isAboutRequest(code, body);
    const cause = isGone && !isOwnError ? "session-gone" : isHeaderMismatch(body) ? "header-mismatch" : undefined;
    const isHeld = this.recoverable.has(cause) || this.recoverable.has(status) || deniesAccess(status);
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

function isHeaderMismatch({ message }: Packet): boolean {
  return valueAt(message, ["error", "code"]) === protocol.errorCodes.headerMismatch;
}

/** A tool's own error may speak of a session too, and by then the tool has run. */
function isAboutRequest(code: unknown, { bytes }: Packet): boolean {
  const { methodNotFound, invalidParams, internal } = protocol.errorCodes;
  return [methodNotFound, invalidParams, internal].includes(code as number) || !/session/i.test(bytes.toString());
}
