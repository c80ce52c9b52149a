export type Range = readonly [start: number, end: number];

/** One character as JSON (perhaps within JSON), a URL or a JSON Pointer escapes it. */
const ESCAPE = /\\{1,8}(?:u([\da-f]{4})|([nrt]|[^\w\\]))?|%([\da-f]{2})|~([01])/iy;
const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };
const WORD_START = /(?<=^|[^a-z\d]|\\[nrt]|\\u[\da-f]{4}|%[\da-f]{2})/iy;
const WORD_END = /(?![a-z\d])/iy;
const ELLIPSIS = /(?:\\\w{0,4})?(?:…|\\?"?\.\.\.)/y;
const REST_OF_WORD = /[\w.~+/%=-]*/y;
/** A shorter value counts only as a word of its own. */
const MIN_INFIX_LENGTH = 8;
/**
 * How many of a value's first characters count as the value: before an ellipsis (`cut`), with no space or slash (`word`),
 * and anywhere (`always`, which keeps the search linear).
 */
const ENOUGH = { cut: 3, word: 16, always: 64 };

/** A tree of values by their characters, so that the search takes no longer for many values than for one. */
interface Branch extends Map<string, Branch> {
  ends?: "anywhere" | "word";
}

/** Finds given values in a text, however they are escaped. */
export class KnownValues {
  /** How many characters it holds. */
  size = 0;
  readonly #root: Branch = new Map();

  add(value: string): void {
    // A last backslash would be read together with whatever follows it.
    const text = value.endsWith("\\") ? value.slice(0, -1) : value;
    let branch = this.#root;
    for (let at = 0; at < text.length; ) {
      const [character, end] = characterAt(text, at);
      if (!branch.has(character)) {
        branch.set(character, new Map());
        this.size++;
      }
      branch = branch.get(character) as Branch;
      at = end;
    }
    // Within a longer number, digits are there by chance.
    branch.ends = text.length < MIN_INFIX_LENGTH || /^\d+$/.test(text) ? "word" : "anywhere";
  }

  /** Where the values stand, in order. `mayBeCut` also takes the start of one, as a quotation may have it. */
  *rangesIn(text: string, mayBeCut: boolean): Generator<Range> {
    for (let start = 0; start < text.length && this.size > 0; start++) {
      const first = text[start] as string;
      const end = this.#root.has(first) || startsEscape(first) ? this.#endOfValue(text, start, mayBeCut) : start;
      if (end === start) continue;
      yield [start, end];
      start = end - 1;
    }
  }

  #endOfValue(text: string, start: number, mayBeCut: boolean): number {
    let branch: Branch | undefined = this.#root;
    let at = start;
    let found = start;
    let length = 0;
    for (; at < text.length; length++) {
      const [character, end] = characterAt(text, at);
      branch = branch.get(character);
      if (!branch) break;
      at = end;
      const isWord = branch.ends === "word" && isAt(WORD_START, text, start) && isAt(WORD_END, text, at);
      if (isWord || branch.ends === "anywhere") found = at;
    }
    if (!mayBeCut || length < ENOUGH.cut || (found === at && length < ENOUGH.always)) return found;
    const part = text.slice(start, at);
    // A torn line has no ellipsis, but no ordinary word at its end has both letters and digits.
    if (isAt(ELLIPSIS, text, at) || (at === text.length && /\d/.test(part) && /[a-z]/i.test(part))) return at;
    // Paths, addresses and sentences often start alike.
    const isEnough = length >= ENOUGH.always || (length >= ENOUGH.word && !/[/ ]/.test(part));
    return isEnough && isAt(REST_OF_WORD, text, at) ? REST_OF_WORD.lastIndex : found;
  }
}

/** The text with something else in each range. The ranges are in order, and do not overlap. */
export function replaceRanges(text: string, ranges: Iterable<Range>, replace: (part: string) => string): string {
  let result = "";
  let copied = 0;
  for (const [start, end] of ranges) {
    result += text.slice(copied, start) + replace(text.slice(start, end));
    copied = end;
  }
  return result + text.slice(copied);
}

function startsEscape(character: string): boolean {
  return character === "\\" || character === "%" || character === "~";
}

function characterAt(text: string, at: number): [character: string, end: number] {
  const plain = text[at] as string;
  ESCAPE.lastIndex = at;
  const match = startsEscape(plain) && ESCAPE.exec(text);
  if (!match) return [plain, at + 1];
  const [, unit, escaped = "\\", byte, pointer] = match;
  const code = unit ?? byte;
  const character = code ? String.fromCharCode(Number.parseInt(code, 16)) : pointer && "~/"[Number(pointer)];
  return [character ?? CONTROLS[escaped] ?? escaped, ESCAPE.lastIndex];
}

function isAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}
