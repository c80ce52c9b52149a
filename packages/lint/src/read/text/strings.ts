/** Below this, no string is long enough to matter. */
const LONG = 2 ** 20;

/** The offset after the JSON string that opens at `start`, or -1 if the text ends inside it. */
function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return -1;
}

/** The same JSON with filler in its long strings. jsonc-parser takes some 50 bytes for each escape in a string. */
export function withoutLongStrings(text: string): string {
  if (text.length < LONG) return text;
  let result = "";
  let copied = 0;
  for (let start = text.indexOf('"'); start >= 0; ) {
    const end = endOfString(text, start);
    const last = end < 0 ? text.length : end - 1;
    if (last - start > LONG) {
      result += text.slice(copied, start + 1) + "x".repeat(last - start - 1);
      copied = last;
    }
    start = end < 0 ? -1 : text.indexOf('"', end);
  }
  return result + text.slice(copied);
}

/**
 * Follows the brackets of a line of JSON, of which `depth` are open at its start. It stops after the bracket that closes
 * the value, at `end`, or inside a string that the line does not close.
 */
export function scanBrackets(text: string, depth: number): { depth: number; end?: number; isInString?: true } {
  const marks = /["{}[\]]/g;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    const end = mark[0] === '"' ? endOfString(text, mark.index) : marks.lastIndex;
    if (end < 0) return { depth, isInString: true };
    if (mark[0] !== '"') depth += "{[".includes(mark[0]) ? 1 : -1;
    if (depth === 0) return { depth, end };
    marks.lastIndex = end;
  }
  return { depth };
}
