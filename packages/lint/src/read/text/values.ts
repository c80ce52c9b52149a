import { JsonError, parseJson } from "@mcp-schema/core";
import { isBlank, type Line, LineSplitter, MAX_BYTES, NOT_TEXT, TOO_LARGE, unusableInput } from "./lines.js";
import type { Source } from "./source.js";
import { scanBrackets } from "./strings.js";
import { findFault, type SyntaxFault } from "./syntax.js";

/** A piece of the input: a JSON value, or the reason why it is none. */
export type Piece =
  | { readonly source: Source; readonly value: unknown; readonly fault?: undefined }
  | { readonly source: Source; readonly fault: SyntaxFault };

export function valueIn(piece: Piece | undefined): unknown {
  return piece && !piece.fault ? piece.value : undefined;
}

/**
 * Gathers lines into values, so that JSON, JSON Lines and a run of indented values all read alike.
 * A value that spans lines ends only where JSON could not go on, so a valid document is never split.
 */
export class ValueReader {
  #open: Line[] = [];
  #openSize = 0;
  #indent = 0;
  #lastCharacter = "";

  *push(line: Line): Generator<Piece> {
    if (this.#open.length > 0 && this.#startsAnew(line.text)) yield* this.end();
    if (this.#open.length > 0) {
      this.#extend(line);
    } else if (!isBlank(line)) {
      // An indented document nearly always opens with a bare bracket; do not fail a parse to learn that.
      const piece = /^\s*[[{]$/.test(line.text) ? undefined : readLines([line]);
      // JSON that fails at a zero byte this early would fail on every line, and one refusal serves better.
      if (line.number === 1 && piece?.fault && line.text.slice(0, 4).includes("\0")) throw unusableInput(NOT_TEXT);
      if (piece && !(piece.fault && line.fault !== "too_large" && leavesOpen(line.text))) {
        yield piece;
      } else {
        this.#indent = indentOf(line.text);
        this.#extend(line);
      }
    }
  }

  *end(): Generator<Piece> {
    const lines = this.#open;
    const [first] = lines;
    if (!first) return;
    const piece = readLines(this.#openSize > MAX_BYTES ? [{ ...first, fault: "too_large" }] : lines);
    this.#open = [];
    this.#openSize = 0;
    if (piece.fault && this.#areSeparate(lines)) {
      for (const line of lines) if (!isBlank(line)) yield readLines([line]);
    } else {
      yield piece;
    }
  }

  #extend(line: Line): void {
    this.#openSize += line.fault === "too_large" ? Infinity : line.text.length + 1;
    if (this.#open.length === 0 || this.#openSize <= MAX_BYTES) this.#open.push(line);
    this.#lastCharacter = line.text.trimEnd().at(-1) ?? this.#lastCharacter;
  }

  #startsAnew(text: string): boolean {
    return this.#opensAtMargin(text) && !":[,".includes(this.#lastCharacter);
  }

  #opensAtMargin(text: string): boolean {
    const indent = indentOf(text);
    return indent <= this.#indent && (text[indent] === "{" || text[indent] === "[");
  }

  /** A line of JSON Lines that was cut after a colon or comma looks like the start of a document. */
  #areSeparate(lines: readonly Line[]): boolean {
    const isClosed = /^\s*[\]}]/.test(lines.findLast((line) => !isBlank(line))?.text ?? "");
    return !isClosed && lines.some((line) => this.#opensAtMargin(line.text) && !readLines([line]).fault);
  }
}

/** Every value of a whole text. */
export function readValues(bytes: Uint8Array): Piece[] {
  const splitter = new LineSplitter();
  const reader = new ValueReader();
  return [...[...splitter.push(bytes), ...splitter.end()].flatMap((line) => [...reader.push(line)]), ...reader.end()];
}

/** Whether a line starts an object or list that later lines could complete. */
function leavesOpen(line: string): boolean {
  const { depth, isInString } = scanBrackets(line, 0);
  return /^\s*[[{]/.test(line) && depth > 0 && !isInString;
}

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

/** Reads consecutive lines as one value. */
function readLines(lines: readonly Line[]): Piece {
  const text = lines.map((line) => line.text).join("\n");
  return readSource({ text, line: lines[0]?.number ?? 1 }, lines.find((line) => line.fault)?.fault);
}

/** Reads a text as one value. `fault` is that of the lines that it was taken from. */
export function readSource(source: Source, fault?: Line["fault"]): Piece {
  const { text } = source;
  if (fault === "too_large") return { source, fault: { message: TOO_LARGE, offset: 0, length: 1 } };
  // The bad bytes of a line may lie in the text around its value.
  if (fault === "encoding" && text.includes("\ufffd")) return { source, fault: encodingFault(text) };
  try {
    return { source, value: parseJson(text) };
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return { source, fault: findFault(text) ?? { message: error.message, offset: 0, length: 1 } };
  }
}

function encodingFault(text: string): SyntaxFault {
  const offset = text.indexOf("\ufffd");
  const message =
    offset === text.length - 1
      ? "the value is cut off inside a character, or is not UTF-8"
      : "these bytes are not UTF-8, the only encoding that MCP allows";
  return { message, offset, length: 1 };
}
