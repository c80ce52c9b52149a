import { MAX_BYTES } from "../text/lines.js";
import { after, type Fragment } from "../text/source.js";
import { scanBrackets } from "../text/strings.js";
import { type Piece, readSource } from "../text/values.js";

export const FENCE = /^\s*(?:```|~~~)/;
const OPENS_LINE = /^(\s*)(?:\{\s*(?:["“]|$)|\[\s*(?:\{|$))/;
const OPENS_ANYWHERE = /\{\s*(?:["“]|$)/;

/** Where a JSON object, or a list of them, starts in a line of text. */
export function startOfValue(text: string, anywhere: boolean): number | undefined {
  return OPENS_LINE.exec(text)?.[1]?.length ?? (anywhere ? OPENS_ANYWHERE.exec(text)?.index : undefined);
}

/** A JSON value among other text, gathered line by line until its brackets close or the text goes on without it. */
export class EmbeddedValue {
  readonly #start: Fragment;
  readonly #margin: number;
  readonly #lines: string[] = [];
  #fault: Fragment["fault"];
  #size = 0;
  #depth = 0;
  #awaitsValue = true;

  /** `start` begins with the opening bracket, in a line that is indented by `margin`. */
  constructor(start: Fragment, margin: number) {
    this.#start = start;
    this.#margin = margin;
  }

  /** Takes the next line, the first included. Once the value is over, gives what is left of the line. */
  push(fragment: Fragment): Fragment | undefined {
    const { text } = fragment;
    if (this.#lines.length > 0 && this.#isLeftBy(text)) return fragment;
    const { depth, end } = scanBrackets(text, this.#depth);
    this.#depth = depth;
    this.#size += text.length;
    this.#fault ??= this.#size > MAX_BYTES && this.#lines.length > 0 ? "too_large" : fragment.fault;
    if (this.#size <= MAX_BYTES)
      this.#lines.push(this.#lines.length > 0 ? indented(fragment, end) : text.slice(0, end));
    if (text.trim() !== "") this.#awaitsValue = /[:[,]$/.test(text.trimEnd().slice(-1));
    return end === undefined ? undefined : after(fragment, end);
  }

  read(): Piece {
    const { line, indent } = this.#start;
    return readSource({ text: this.#lines.join("\n").trimEnd(), line, indent }, this.#fault);
  }

  #isLeftBy(text: string): boolean {
    const content = text.trimStart();
    if (FENCE.test(text)) return true;
    if (text.length - content.length > this.#margin) return false;
    return /^[{[]/.test(content) ? !this.#awaitsValue : /^(?!true|false|null)[\p{L}#*$<]/u.test(content);
  }
}

/** Spaces stand for what was taken off the front of a line, such as a quotation mark, and keep the columns. */
function indented({ text, indent = 0 }: Fragment, end: number | undefined): string {
  return " ".repeat(indent) + text.slice(0, end);
}
