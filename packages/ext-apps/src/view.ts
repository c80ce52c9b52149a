import type { MessageError, MessageOptions, SafeResult } from "@mcp-schema/core";
import { invalidArgument } from "@mcp-schema/core/internal";
import { decode, type HostMessage, safeDecode, type ViewMessage } from "./generated/messages.js";

export type ViewSide = "view" | "host";

export interface ViewMessageOptions<From extends ViewSide = ViewSide>
  extends Omit<MessageOptions, "from" | "extensions"> {
  /** Who sent the message. A web host's sandbox proxy counts as the view. */
  readonly from: From;
}

type SentBy<From extends ViewSide> = From extends "view" ? ViewMessage : HostMessage;

/** Decodes a message between a view and its host, as JSON text, bytes or a parsed value. Throws `MessageError`. */
export function decodeViewMessage<From extends ViewSide>(
  input: unknown,
  options: ViewMessageOptions<From>,
): SentBy<From> {
  return decode(input, onChannel(options)) as SentBy<From>;
}

/** `decodeViewMessage` that returns its `MessageError`. */
export function safeDecodeViewMessage<From extends ViewSide>(
  input: unknown,
  options: ViewMessageOptions<From>,
): SafeResult<SentBy<From>, MessageError> {
  return safeDecode(input, onChannel(options)) as SafeResult<SentBy<From>, MessageError>;
}

function onChannel(options: ViewMessageOptions): MessageOptions {
  if (options?.from !== "view" && options?.from !== "host") throw invalidArgument('from takes "view" or "host"');
  return { ...options, from: options.from === "view" ? "client" : "server" };
}
