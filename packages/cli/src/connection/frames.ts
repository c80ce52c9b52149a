import type { Side } from "@mcp-schema/core";
import { MAX_BYTES } from "../input/lines.js";

const NEWLINE = 0x0a;
const RETURN = 0x0d;
const BYTE_ORDER_MARK = Buffer.from("\ufeff");
const BLANKS: readonly number[] = [0x20, 0x09, RETURN, NEWLINE];

/** What is wrong with the way a message was sent, whatever it says. */
export type Flaw = "byte-order-mark" | "no-newline";

/** What travelled as one message: a line of stdio, an HTTP body or the data of an event. It need not be JSON. */
export interface Frame {
  readonly from: Side;
  /** Without a line ending or byte order mark. */
  readonly bytes: Buffer;
  /** It was past the limit on a value, so `bytes` is empty. */
  readonly isTooLarge?: boolean;
  readonly flaw?: Flaw | undefined;
  /** The HTTP headers that the protocol speaks of; never the user's own. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly status?: number | undefined;
  /** The HTTP status of the reply to a client's notification or response, once it has come. */
  replyStatus?: number | undefined;
}

/** Cuts one direction of stdio into frames. It makes no strings, so that no line can fill the heap. */
export class FrameSplitter {
  readonly #from: Side;
  #parts: Buffer[] = [];
  #size = 0;

  constructor(from: Side) {
    this.#from = from;
  }

  *push(chunk: Buffer): Generator<Frame> {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      this.#keep(chunk.subarray(start, end));
      start = end + 1;
      const frame = this.#take(undefined);
      if (frame) yield frame;
    }
    if (start < chunk.length) this.#keep(chunk.subarray(start));
  }

  /** What follows the last newline. */
  end(): Frame | undefined {
    return this.#take("no-newline");
  }

  #keep(part: Buffer): void {
    this.#size += part.length;
    if (this.#size <= MAX_BYTES) this.#parts.push(part);
    else this.#parts = [];
  }

  #take(ending: Flaw | undefined): Frame | undefined {
    const isTooLarge = this.#size > MAX_BYTES;
    const line = this.#parts.length === 1 ? (this.#parts[0] as Buffer) : Buffer.concat(this.#parts);
    this.#parts = [];
    this.#size = 0;
    if (isTooLarge) return { from: this.#from, bytes: line, isTooLarge };
    const bytes = withoutMark(line.at(-1) === RETURN ? line.subarray(0, -1) : line);
    const flaw = bytes.byteOffset > line.byteOffset ? "byte-order-mark" : ending;
    return bytes.every(isBlank) ? undefined : { from: this.#from, bytes, flaw };
  }
}

export function withoutMark(bytes: Buffer): Buffer {
  return BYTE_ORDER_MARK.every((byte, index) => bytes[index] === byte) ? bytes.subarray(BYTE_ORDER_MARK.length) : bytes;
}

export function isBlank(byte: number): boolean {
  return BLANKS.includes(byte);
}
