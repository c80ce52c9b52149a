import type { Protocol } from "../index.js";
import { type HeaderSource, headerReader } from "./header-reader.js";
import { isEncodable, type MessageLike, type Mirror, mirrorsOf, textOf } from "./mirrors.js";
import type { HeaderParameter } from "./parameters.js";
import { decodeHeaderValue } from "./value.js";

/**
 * - `unexpected`: the body has no value there. `inexact`: it has one that no header can stand for, such as a list.
 * - `unwrapped`: the value needed the Base64 form. `badly wrapped`: that form is broken.
 */
export type HeaderVerdict = "fine" | "missing" | "unexpected" | "inexact" | "different" | "unwrapped" | "badly wrapped";

export interface HeaderComparison extends Mirror {
  readonly sent: string | undefined;
  readonly verdict: HeaderVerdict;
}

/** Compares each header that mirrors a part of the message with that part. `parameters` are the called tool's. */
export function compareHeaders(
  protocol: Protocol,
  message: MessageLike,
  headers: HeaderSource,
  parameters: readonly HeaderParameter[] = [],
): HeaderComparison[] {
  return compareMirrors(mirrorsOf(protocol, message, parameters), headers);
}

export function compareMirrors(mirrors: readonly Mirror[], headers: HeaderSource): HeaderComparison[] {
  const read = headerReader(headers);
  return mirrors.map((mirror) => {
    const sent = read(mirror.header);
    return { ...mirror, sent, verdict: verdictOn(mirror, sent) };
  });
}

function verdictOn(mirror: Mirror, sent: string | undefined): HeaderVerdict {
  const { value } = mirror;
  // A list or an object in place of a primitive is for the tool's own validation to refuse.
  if (sent === undefined) return value === undefined || typeof value === "object" ? "fine" : "missing";
  if (value === undefined) return "unexpected";
  const text = textOf(value);
  if (text === undefined) return "inexact";
  if (!isEncodable(mirror)) return sent === text ? "fine" : "different";
  const decoded = decodeHeaderValue(sent);
  // UTF-8 has no lone surrogates, so encoding replaced any.
  if (decoded === text.replace(/\p{Cs}/gu, "\ufffd")) return "fine";
  if (/[^\t -~]/.test(sent) || sent === text.trim()) return "unwrapped";
  if (decoded === undefined) return "badly wrapped";
  return /^-?\d+(\.0+)?$/.test(decoded) && Number(decoded) === value ? "fine" : "different";
}
