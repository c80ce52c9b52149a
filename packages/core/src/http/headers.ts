import { detailsOf, MessageError, pointerTo, quote, ValidationError } from "../codegen.js";
import type { Protocol } from "../index.js";
import { compareMirrors, type HeaderComparison } from "./compare.js";
import type { HeaderSource } from "./header-reader.js";
import { isEncodable, type MessageLike, type Mirror, textOf } from "./mirrors.js";
import { decodeHeaderValue, encodeHeaderValue, isHeaderSafe } from "./value.js";

export function writeHeaders(mirrors: readonly Mirror[]): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const mirror of mirrors) {
    if (mirror.value === undefined) continue;
    const text = textOf(mirror.value);
    if (text === undefined || !(isEncodable(mirror) || isHeaderSafe(text))) {
      const message = `this value cannot be sent in the ${quote(mirror.header)} header`;
      throw new ValidationError([{ pointer: pointerTo(mirror.path), code: "wrong_value", message }]);
    }
    headers[mirror.header] = isEncodable(mirror) ? encodeHeaderValue(text) : text;
  }
  return headers;
}

export function checkMirrors(
  protocol: Protocol,
  request: MessageLike,
  mirrors: readonly Mirror[],
  headers: HeaderSource,
): void {
  const details = detailsOf(request);
  const fault = compareMirrors(mirrors, headers).find(
    ({ verdict }) => verdict !== "fine" && (verdict !== "missing" || details.answerable),
  );
  if (!fault) return;
  const code = fault.verdict === "missing" ? "missing" : "wrong_value";
  const message = `the ${quote(fault.header)} header ${describe(fault)}`;
  const { headerMismatch, invalidRequest } = protocol.errorCodes;
  const cause = new ValidationError([{ pointer: pointerTo(fault.path), code, message }]);
  throw new MessageError(headerMismatch ?? invalidRequest, cause, details);
}

function describe(fault: HeaderComparison): string {
  if (fault.sent === undefined) return "is missing";
  const decoded = isEncodable(fault) ? decodeHeaderValue(fault.sent) : fault.sent;
  if (decoded === undefined) return "has illegal characters or broken Base64";
  const text = textOf(fault.value);
  return `is ${quote(decoded)}, but the body has ${text === undefined ? "no value that it could stand for" : quote(text)}`;
}
