import { McpSchemaError } from "@mcp-schema/core";

/** The size of the largest value that is read; the decoders' own default. */
export const MAX_BYTES = 128 * 2 ** 20;
export const TOO_LARGE = "the value is larger than the limit of 128 MiB";
export const NOT_TEXT = "is not UTF-8 text, as MCP requires: if it is UTF-16 or compressed, save it as plain UTF-8";

const UTF8 = new TextDecoder();
const NEWLINE = 0x0a;
/** How much of a line past the limit is kept, to show it by. */
const SAMPLE_BYTES = 256;

export interface Line {
  /** Without its line ending and byte order mark. */
  readonly text: string;
  readonly number: number;
  readonly fault?: "encoding" | "too_large" | undefined;
}

/** A line without its newline. Past the limit, `bytes` is only its start. */
export interface ByteLine {
  readonly bytes: Uint8Array;
  readonly isTooLarge: boolean;
}

/** Cuts bytes into lines. It makes no strings, so that no line can fill the heap. A chunk must not change once pushed. */
export class ByteLines {
  #parts: Uint8Array[] = [];
  #size = 0;

  *push(chunk: Uint8Array): Generator<ByteLine> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#keep(chunk.subarray(start, end));
      start = end + 1;
      yield this.#take();
    }
    if (start < chunk.length) this.#keep(chunk.subarray(start));
  }

  /** What follows the last newline. */
  end(): ByteLine | undefined {
    return this.#size > 0 ? this.#take() : undefined;
  }

  #keep(part: Uint8Array): void {
    if (this.#size <= MAX_BYTES) this.#parts.push(part);
    this.#size += part.length;
  }

  #take(): ByteLine {
    const isTooLarge = this.#size > MAX_BYTES;
    const bytes = joined(this.#parts, isTooLarge ? SAMPLE_BYTES : this.#size);
    this.#parts = [];
    this.#size = 0;
    return { bytes, isTooLarge };
  }
}

function joined(parts: readonly Uint8Array[], length: number): Uint8Array {
  if (parts[0] && parts[0].length >= length) return parts[0].subarray(0, length);
  const bytes = new Uint8Array(length);
  let offset = 0;
  for (const part of parts) {
    if (offset < length) bytes.set(part.subarray(0, length - offset), offset);
    offset += part.length;
  }
  return bytes;
}

/** Cuts bytes into numbered lines of text. */
export class LineSplitter {
  readonly #lines = new ByteLines();
  #count = 0;

  *push(chunk: Uint8Array): Generator<Line> {
    for (const line of this.#lines.push(chunk)) yield this.#decode(line);
  }

  *end(): Generator<Line> {
    const last = this.#lines.end();
    if (last) yield this.#decode(last);
  }

  #decode({ bytes, isTooLarge }: ByteLine): Line {
    const line = UTF8.decode(bytes);
    const text = line.endsWith("\r") ? line.slice(0, -1) : line;
    const fault = isTooLarge ? "too_large" : text.includes("\ufffd") && !isUtf8(bytes) ? "encoding" : undefined;
    return { text, number: ++this.#count, fault };
  }
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** The error for an input that cannot be checked at all. */
export function unusableInput(cause: string): McpSchemaError {
  return new McpSchemaError("unusable_input", cause);
}

export function isBlank(line: Line): boolean {
  return line.fault === undefined && line.text.trim() === "";
}
