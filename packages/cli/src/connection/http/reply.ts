import { STATUS_CODES } from "node:http";
import { quote } from "@mcp-schema/core";
import { MAX_BYTES, TOO_LARGE } from "@mcp-schema/lint/internal";
import { createParser } from "eventsource-parser";
import type { Failure } from "../connection.js";
import { type Frame, withoutMark } from "../frames.js";
import { MAX_TIMER_MS } from "../wait.js";
import type { HttpReply } from "./request.js";

/** The headers of a reply that the protocol speaks of. Others may hold cookies. */
const KEPT_HEADER = /^(content-type|x-accel-buffering|mcp-.*)$/;
/** Keeps a server that ends every stream at once from being asked without pause. */
const MIN_RETRY_MS = 50;

/** Where an event stream had got to, and how long its server wants a client to wait before it comes back. */
export interface StreamPosition {
  lastEventId?: string;
  retryMs: number;
}

export function isEventStream({ stream }: HttpReply): boolean {
  return /^\s*text\/event-stream\s*(;|$)/i.test(stream.headers["content-type"] ?? "");
}

export async function readBody(reply: HttpReply): Promise<Frame> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of reply.stream) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new Error(TOO_LARGE);
    chunks.push(chunk);
  }
  return { from: "server", bytes: withoutMark(Buffer.concat(chunks)), ...detailsOf(reply) };
}

export async function* readEvents(reply: HttpReply, position: StreamPosition): AsyncGenerator<Frame> {
  const details = detailsOf(reply);
  const frames: Frame[] = [];
  const parser = createParser({
    maxBufferSize: MAX_BYTES,
    onEvent({ id, event = "message", data }) {
      if (id) position.lastEventId = id;
      // An event with no data only sets the position.
      if (event === "message" && data.trim()) {
        frames.push({ from: "server", bytes: Buffer.from(data, "latin1"), ...details });
      }
    },
    onRetry(milliseconds) {
      position.retryMs = Math.min(Math.max(milliseconds, MIN_RETRY_MS), MAX_TIMER_MS);
    },
    onError({ type }) {
      if (type === "max-buffer-size-exceeded") throw new Error(TOO_LARGE);
    },
  });
  // Latin-1 gives the bytes back as they came, where decoding would mend those that are not UTF-8.
  for await (const text of reply.stream.setEncoding("latin1")) {
    parser.feed(text);
    yield* frames.splice(0);
  }
}

/** Says what came in place of an answer. */
export function refusalOf({ status, stream, foreignOrigin }: HttpReply, body: string): Failure {
  const what = `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
  const type = stream.headers["content-type"] ?? "no Content-Type";
  const content = body.trim() ? ` (${type}): ${quote(body.trim())}` : " and no answer";
  const redirect = foreignOrigin ? `; it redirects to ${foreignOrigin}, another origin, where no --header is sent` : "";
  return { status, reason: `the server replied with ${what}${content}${redirect}${adviceFor(status)}` };
}

export function deniesAccess(status: number | undefined): boolean {
  return status === 401 || status === 403;
}

function adviceFor(status: number): string {
  return deniesAccess(status)
    ? "; give valid credentials with --header, such as a token in an Authorization header"
    : "";
}

function detailsOf({ status, stream }: HttpReply): Pick<Frame, "status" | "headers"> {
  const kept = Object.entries(stream.headers).filter(([name]) => KEPT_HEADER.test(name));
  return { status, headers: Object.fromEntries(kept) as Record<string, string> };
}
