import { JsonError, parseJson } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import type { Frame } from "./frames.js";

/** A client's connection to one server. It hands on what was really sent, and mends nothing. */
export interface Connection {
  /** May be replaced at any time. */
  receiver: Receiver;
  /** Resolves when there is room for the next message, and never rejects. Call it in wire order. */
  send(message: object): Promise<void>;
  /** Ends the server's process or session. Messages may arrive until it resolves; `closed` is not called. */
  close(): Promise<void>;
}

export interface Receiver {
  /** It wants nothing more from the server, whose output then need not be parsed. */
  readonly isFull?: boolean;
  /** Sees each of the client's messages as it leaves. */
  sent(packet: Packet): void;
  /** Takes what the server sent. The stream that carried it is not read until the promise resolves. */
  received(packet: Packet): void | Promise<void>;
  /** HTTP only: a message was not taken, or the reply to a request ended without its answer. */
  failed(packet: Packet, failure: Failure): void;
  /** The server's process or session has ended, and with it every open request. */
  closed(failure: Failure): void;
}

export interface Packet extends Frame {
  /** Undefined if the bytes are not JSON. */
  readonly message: unknown;
  /** The id of the client's request that this is, answers, or came in the HTTP reply to. */
  readonly requestId: unknown;
}

export interface Failure {
  /** A clause such as "the server exited with status 1". It may quote the server, so hide secrets in it. */
  readonly reason: string;
  readonly status?: number | undefined;
  /** Nothing went wrong but that time ran out. */
  readonly isLate?: boolean;
}

export function sentPacket(message: object, bytes: Buffer, headers?: Frame["headers"]): Packet {
  const requestId = valueAt(message, ["method"]) === undefined ? undefined : valueAt(message, ["id"]);
  return { from: "client", bytes, headers, message, requestId };
}

export function receivedPacket(frame: Frame, repliesTo?: unknown): Packet {
  let message: unknown;
  try {
    message = parseJson(frame.bytes);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
  }
  return { ...frame, message, requestId: repliesTo ?? answeredId(message) };
}

/** The id of the request that a message answers. */
export function answeredId(message: unknown): unknown {
  return valueAt(message, ["method"]) === undefined ? valueAt(message, ["id"]) : undefined;
}
