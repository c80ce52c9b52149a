import { JsonError, parseJson } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import type { Frame } from "./frames.js";

/** A client's connection to one server. It passes on what was really sent, and mends nothing. */
export interface Connection {
  /** May be replaced at any time. */
  receiver: Receiver;
  /** Resolves when there is room for the next message, and never rejects. Call it in wire order. */
  send(message: object): Promise<void>;
  /** Ends the server's process or session. Messages may arrive until it resolves; `closed` is not called. */
  close(): Promise<void>;
}

/** Over HTTP, a request that is not cancelled ends in exactly one of its response in `received`, and `failed`. */
export interface Receiver {
  /** True if it wants nothing more from the server, whose output then need not be parsed. */
  readonly isFull?: boolean;
  /** Sees each of the client's messages as it leaves. */
  sent(packet: Packet): void;
  /** Takes what the server sent. The stream that carried it is not read until the promise resolves. */
  received(packet: Packet): void | Promise<void>;
  /** HTTP only: a message was not accepted, or a request will get no answer. */
  failed(packet: Packet, failure: Failure): void;
  /** Stdio only: the server's process has ended, and with it every open request. */
  closed(failure: Failure): void;
  /** HTTP only: a request that changes nothing has failed, and will be sent again. */
  delayed?(packet: Packet, failure: Failure): void;
  /** HTTP only: a message that the transport sent or dealt with by itself. It is to be recorded, not relayed. */
  recovery?(packet: Packet): void;
  /** HTTP only: the messages that follow belong to a new session. */
  newSession?(): void;
  /** Something that the user should know. It may quote the server, so hide secrets in it. */
  note?(text: string): void;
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
  /** The HTTP status that came in place of an answer. */
  readonly status?: number | undefined;
  /** The JSON-RPC error that came with the status, if it was not taken as the answer. */
  readonly refusal?: Packet | undefined;
  /** From `WWW-Authenticate`. */
  readonly challenge?: string | undefined;
  /** From `Retry-After`. */
  readonly retryAfterMs?: number | undefined;
  /** No connection to the server could be made, so it has seen nothing of the message. */
  readonly isUnreachable?: boolean;
  /** Nothing went wrong but that time ran out. */
  readonly isLate?: boolean;
}

export function sentPacket(message: object, bytes: Buffer, headers?: Frame["headers"]): Packet {
  const requestId = methodOf(message) === undefined ? undefined : valueAt(message, ["id"]);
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

export function methodOf(message: unknown): unknown {
  return valueAt(message, ["method"]);
}

/** The id of the request that a message answers. */
export function answeredId(message: unknown): unknown {
  return methodOf(message) === undefined ? valueAt(message, ["id"]) : undefined;
}

export function isRequest(message: unknown): boolean {
  const id = valueAt(message, ["id"]);
  return methodOf(message) !== undefined && (typeof id === "string" || Number.isSafeInteger(id));
}
