import { pieces } from "./text.js";

/** W3C Trace Context. Versions after 00 may append fields. */
export function isTraceparent(text: string): boolean {
  const match = /^(?!ff)([0-9a-f]{2})-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}(-|$)/.exec(text);
  return match !== null && (match[1] !== "00" || match[2] === "");
}

/** W3C Trace Context, with the wider keys of its Level 2. */
export function isTracestate(text: string): boolean {
  const keys = new Set<string>();
  for (const piece of pieces(text, ",")) {
    const member = piece.trim();
    if (member === "") continue;
    const key = /^([a-z0-9][a-z0-9_*/@-]{0,255})=[\x20-\x3c\x3e-\x7e]{1,256}$/.exec(member)?.[1];
    if (key === undefined || keys.has(key) || keys.add(key).size > 32) return false;
  }
  return true;
}

const baggagePair = /^[\w!#$%&'*+.^`|~-]+[ \t]*(?:=[ \t]*[\x21\x23-\x2b\x2d-\x3a\x3c-\x5b\x5d-\x7e]*)?$/;

/** W3C Baggage: `key=value` members, each with optional properties. */
export function isBaggage(text: string): boolean {
  for (const member of pieces(text, ",")) {
    if (!/^[^;=]*=/.test(member)) return false;
    for (const pair of pieces(member, ";")) if (!baggagePair.test(pair.trim())) return false;
  }
  return true;
}
