import type { MessageError, ParseOptions } from "@mcp-schema/core";
import { isObject, outlineOf } from "@mcp-schema/core/internal";
import { isText } from "../json.js";
import type { Id } from "./message.js";
import { peek } from "./read.js";

/** The id of the request that an invalid message was meant to answer, which would otherwise wait for ever. */
export function answeredId(
  input: unknown,
  error: MessageError,
  origin: Id | undefined,
  options: ParseOptions,
): Id | undefined {
  const message = peek(input, options);
  const isCall = isObject(message) ? typeof message.method === "string" : error.answerable;
  if (!isCall) return error.id ?? (error.answerable ? undefined : origin);
  const outline = message === undefined && isText(input) ? outlineOf(input) : undefined;
  return outline && outline.method === undefined ? (origin ?? outline.id) : undefined;
}
