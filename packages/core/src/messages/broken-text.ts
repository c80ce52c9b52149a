/** How much of each end of the text is searched. */
const END_LENGTH = 256;

const ID = String.raw`"id"\s*:\s*(?:(?<number>-?\d+)|"(?<text>[^"\\\x00-\x1f\x7f-\x9f]*)")\s*`;
/** The start of an object, up to its first nested value. */
const OPENING = String.raw`^\s*\{[^{[]*?`;
const ID_FIRST = new RegExp(`${OPENING}${ID},`);
const VERSION = String.raw`"jsonrpc"\s*:\s*"2\.0"`;
const ID_LAST = new RegExp(String.raw`(?:\}|${VERSION})\s*,\s*${ID}(?:,\s*${VERSION}\s*)?\}\s*$`);
const METHOD_FIRST = new RegExp(String.raw`${OPENING}"method"\s*:\s*"([^"\\]*)"`);
const OUTCOME_FIRST = new RegExp(String.raw`${OPENING}"(?:result|error)"\s*:`);

export interface MessageOutline {
  readonly id: string | number | undefined;
  /** Undefined for a response. */
  readonly method: string | undefined;
}

/**
 * What the two ends of a message show when its text is not JSON or is too large. Undefined if it does not begin as a
 * request, a notification or a response.
 */
export function outlineOf(input: string | Uint8Array): MessageOutline | undefined {
  const start = textBetween(input, 0, END_LENGTH);
  const method = METHOD_FIRST.exec(start)?.[1];
  if (method === undefined && !OUTCOME_FIRST.test(start)) return undefined;
  const { number, text } = (ID_FIRST.exec(start) ?? ID_LAST.exec(textBetween(input, -END_LENGTH)))?.groups ?? {};
  return { id: number === undefined ? text : Number(number), method };
}

function textBetween(input: string | Uint8Array, start: number, end?: number): string {
  return typeof input === "string" ? input.slice(start, end) : new TextDecoder().decode(input.subarray(start, end));
}
