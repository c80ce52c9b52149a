import { type Failure, receivedPacket } from "../connection.js";
import type { Frame } from "../frames.js";
import type { Endpoint } from "../target.js";
import { sleep } from "../wait.js";
import { isSessionGone, networkFailureOf, refusalOf } from "./failure.js";
import { isEventStream, readBody, readEvents, type StreamPosition } from "./reply.js";
import { type HeaderValues, type HttpReply, request } from "./request.js";

/** The pause before reconnecting, if the server names none, and the least that it may name. */
const DEFAULT_RETRY_MS = 500;
const MIN_RETRY_MS = 50;
const MAX_BACKOFF_MS = 8000;
/** A connection that lasts this long was sound, even if it was quiet. Gateways cut such streams. */
const SOUND_MS = 2000;
/** A stream has stalled when both are reached with no progress. */
const STALLED = { milliseconds: 45_000, attempts: 3 };
/** Besides 5xx. A server sends 409 while it has not noticed that the last connection is gone. */
const PASSING_STATUSES: readonly number[] = [408, 409, 429];

/** Why a connection of an event stream ended, or never opened. */
export interface StreamEnd extends Failure {
  /** Another attempt would end the same way. */
  readonly isFinal?: boolean;
  readonly isSessionGone?: boolean;
}

/** One event stream, over all the connections that carry it. */
export class EventStream {
  /** Whether the server has ever opened it. */
  hasOpened = false;
  readonly #position: StreamPosition = {};
  #progressTime = Date.now();
  #attempts = 0;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly signal: AbortSignal,
    private readonly take: (frame: Frame) => void | Promise<void>,
  ) {}

  get isResumable(): boolean {
    return this.#position.lastEventId !== undefined;
  }

  get hasStalled(): boolean {
    return this.#attempts >= STALLED.attempts && Date.now() - this.#progressTime >= STALLED.milliseconds;
  }

  /** Reads one connection to its end. */
  async read(reply: HttpReply): Promise<StreamEnd> {
    this.hasOpened = true;
    const [startTime, startId] = [Date.now(), this.#position.lastEventId];
    const end = await readEvents(reply, this.#position, this.take).then(
      () => ({ reason: "the server closed it" }),
      (error) => ({ ...networkFailureOf(this.endpoint, error), isFinal: error instanceof RangeError }),
    );
    if (this.#position.lastEventId !== startId || Date.now() - startTime >= SOUND_MS) {
      this.#progressTime = Date.now();
      this.#attempts = 0;
    }
    return end;
  }

  /** Opens a connection with GET, after the last event that was read, and reads it to its end. */
  async connect(session: HeaderValues, onReply?: () => void): Promise<StreamEnd> {
    const { lastEventId } = this.#position;
    const headers = { Accept: "text/event-stream", ...session, ...(lastEventId && { "Last-Event-ID": lastEventId }) };
    try {
      const reply = await request(this.endpoint, { method: "GET", headers, signal: this.signal }).finally(onReply);
      if (reply.status === 200 && isEventStream(reply)) return await this.read(reply);
      const body = await readBody(reply, (frame) => receivedPacket(frame));
      const isFinal = reply.status < 500 && !PASSING_STATUSES.includes(reply.status);
      return { ...refusalOf(reply, body), isFinal, isSessionGone: isSessionGone(reply, body) };
    } catch (error) {
      return networkFailureOf(this.endpoint, error);
    }
  }

  /** Waits as long as the server asks, and twice as long after each attempt with no progress. Rejects on abort. */
  pause({ retryAfterMs = 0 }: StreamEnd): Promise<void> {
    const retryMs = Math.max(this.#position.retryMs ?? DEFAULT_RETRY_MS, MIN_RETRY_MS);
    const backoffMs = Math.min(retryMs * 2 ** this.#attempts++, MAX_BACKOFF_MS);
    return sleep(Math.max(retryMs, backoffMs, retryAfterMs), this.signal);
  }

  /** The next connection starts from now on, for a server that has forgotten the last event. */
  forgetPosition(): void {
    delete this.#position.lastEventId;
  }
}
