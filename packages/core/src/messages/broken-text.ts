/** How much of each end of the text is searched. */
const END_LENGTH = 256;

// `^\s*\{[^{[]*?` is the start of an object, up to its first nested value.
const METHOD_FIRST = /^\s*\{[^{[]*?"method"\s*:\s*"([^"\\]*)"/;
const OUTCOME_FIRST = /^\s*\{[^{[]*?"(?:result|error)"\s*:/;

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
  return { id: idIn(start, textBetween(input, -END_LENGTH)), method };
}

// These patterns are put together here, since a bundler would keep them at the top level of the module.
function idIn(start: string, end: string): string | number | undefined {
  const id = String.raw`"id"\s*:\s*(?:(?<number>-?\d+)|"(?<text>[^"\\\x00-\x1f\x7f-\x9f]*)")\s*`;
  const version = String.raw`"jsonrpc"\s*:\s*"2\.0"`;
  const first = new RegExp(String.raw`^\s*\{[^{[]*?${id},`);
  const last = new RegExp(String.raw`(?:\}|${version})\s*,\s*${id}(?:,\s*${version}\s*)?\}\s*$`);
  const { number, text } = (first.exec(start) ?? last.exec(end))?.groups ?? {};
  return number === undefined ? text : Number(number);
}

function textBetween(input: string | Uint8Array, start: number, end?: number): string {
  return typeof input === "string" ? input.slice(start, end) : new TextDecoder().decode(input.subarray(start, end));
}
