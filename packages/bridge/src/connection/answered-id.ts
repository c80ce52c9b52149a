import type { MessageError } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/internal";
import type { Id } from "./message.js";
import { peek, type ReadOptions } from "./read.js";

/** How much of each end of an unreadable message is searched for its id. */
const END_LENGTH = 256;
const VERSION = String.raw`\s*"jsonrpc"\s*:\s*"2\.0"\s*`;
const ID = String.raw`\s*"id"\s*:\s*(?:(?<number>-?\d+)|"(?<text>[^"\\]*)")\s*`;
const RESPONSE_START = new RegExp(
  String.raw`^\s*\{(?:${VERSION},)?(?:${ID},)?(?:${VERSION},)?\s*"(?:result|error)"\s*:`,
);
const RESPONSE_END = new RegExp(String.raw`,${ID}(?:,${VERSION})?\}\s*$`);

/** The id of the request that an invalid message was meant to answer, which would otherwise wait for ever. */
export function answeredId(
  input: unknown,
  error: MessageError,
  origin: Id | undefined,
  options: ReadOptions,
): Id | undefined {
  const message = peek(input, options);
  const isCall = isObject(message) ? typeof message.method === "string" : error.answerable;
  if (!isCall) return error.id ?? (error.answerable ? undefined : origin);
  return message === undefined ? idOfUnreadableResponse(input, origin) : undefined;
}

/** Text with a `NaN` in it, in a wrong encoding, cut short or too large still shows what it is at its ends. */
function idOfUnreadableResponse(input: unknown, origin: Id | undefined): Id | undefined {
  const start = RESPONSE_START.exec(textBetween(input, 0, END_LENGTH));
  if (!start) return undefined;
  return idIn(start) ?? origin ?? idIn(RESPONSE_END.exec(textBetween(input, -END_LENGTH)));
}

function textBetween(input: unknown, start: number, end?: number): string {
  if (typeof input === "string") return input.slice(start, end);
  return ArrayBuffer.isView(input) ? new TextDecoder().decode((input as Uint8Array).subarray(start, end)) : "";
}

function idIn(match: RegExpExecArray | null): Id | undefined {
  const { number, text } = match?.groups ?? {};
  return number === undefined ? text : Number(number);
}
