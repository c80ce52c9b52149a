import { MAX_BYTES, TOO_LARGE } from "@mcp-schema/lint/internal";
import { createParser } from "eventsource-parser";
import { type Frame, withoutMark } from "../frames.js";
import { largeMessages } from "./limits.js";
import type { HttpReply } from "./request.js";

/** The headers of a reply that the protocol speaks of. Others may hold cookies. */
const KEPT_HEADER = /^(content-type|x-accel-buffering|mcp-.*)$/;
const LARGE_BYTES = 64 * 2 ** 10;

/** How far an event stream has been read, and how long its server wants a client to wait before it reconnects. */
export interface StreamPosition {
  lastEventId?: string;
  retryMs?: number;
}

export function isEventStream({ headers }: HttpReply): boolean {
  return /^\s*text\/event-stream\s*(;|$)/i.test(headers["content-type"] ?? "");
}

/** Passes the whole body to `take`, and gives what that gives. */
export async function readBody<T>(reply: HttpReply, take: (frame: Frame) => T | Promise<T>): Promise<T> {
  const message = new PartialMessage();
  const chunks: Buffer[] = [];
  try {
    for await (const chunk of reply.body) {
      await message.grow(chunk.length);
      chunks.push(chunk);
    }
    return await take({ from: "server", bytes: withoutMark(Buffer.concat(chunks.splice(0))), ...detailsOf(reply) });
  } finally {
    message.end();
  }
}

/** Passes the data of each event to `take`, and keeps `position` up to date. */
export async function readEvents(
  reply: HttpReply,
  position: StreamPosition,
  take: (frame: Frame) => void | Promise<void>,
): Promise<void> {
  const details = detailsOf(reply);
  const message = new PartialMessage();
  const frames: Frame[] = [];
  let hasEnded = false;
  const parser = createParser({
    onEvent({ id, event = "message", data }) {
      hasEnded = true;
      if (id) position.lastEventId = id;
      if (event !== "message" || !data.trim()) return;
      const bytes = Buffer.from(data.endsWith("\n") ? data.slice(0, -1) : data, "latin1");
      frames.push({ from: "server", bytes, ...details });
    },
    // Comments that keep a quiet stream alive must not add up to a large message.
    onComment: () => (hasEnded ||= message.isSmall),
    onRetry: (milliseconds) => (position.retryMs = milliseconds),
  });
  let lastCharacter = " ";
  try {
    for await (const chunk of reply.body) {
      await message.grow(chunk.length);
      // Latin-1 gives the bytes back as they came, where decoding would mend those that are not UTF-8.
      const text = lastCharacter + chunk.toString("latin1");
      lastCharacter = text.slice(-1);
      // The parser drops the id of an event that has no data, so each event gets an empty line of data at its end.
      parser.feed(text.replace(/\n(?=[\r\n])/g, "\ndata:\n").slice(1));
      for (const frame of frames.splice(0)) await take(frame);
      if (hasEnded) message.end();
      hasEnded = false;
    }
  } finally {
    message.end();
  }
}

/** Counts the bytes of a message as they arrive, and holds a slot while it is large. */
class PartialMessage {
  #size = 0;

  get isSmall(): boolean {
    return this.#size <= LARGE_BYTES;
  }

  async grow(bytes: number): Promise<void> {
    const wasSmall = this.isSmall;
    this.#size += bytes;
    if (wasSmall && !this.isSmall) await largeMessages.take();
    if (this.#size > MAX_BYTES) throw new RangeError(TOO_LARGE);
  }

  end(): void {
    if (!this.isSmall) largeMessages.release();
    this.#size = 0;
  }
}

function detailsOf({ status, headers }: HttpReply): Pick<Frame, "status" | "headers"> {
  return { status, headers: Object.fromEntries(Object.entries(headers).filter(([name]) => KEPT_HEADER.test(name))) };
}
