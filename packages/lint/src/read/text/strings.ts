/** Below this, no string is long enough to matter. */
const LONG = 2 ** 20;

/** The offset after the JSON string that opens at `start`, or -1 if the text ends inside it. */
export function endOfString(text: string, start: number): number {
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
