import type { Side } from "@mcp-schema/core";
import { type ByteLine, ByteLines, type Flaw } from "@mcp-schema/lint/internal";

const NEWLINE = 0x0a;
const RETURN = 0x0d;
const BYTE_ORDER_MARK = Buffer.from("\ufeff");
const BLANKS: readonly number[] = [0x20, 0x09, RETURN, NEWLINE];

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

/** Cuts one direction of stdio into frames. */
export class FrameSplitter {
  readonly #lines = new ByteLines();

  constructor(private readonly from: Side) {}

  *push(chunk: Buffer): Generator<Frame> {
    for (const line of this.#lines.push(chunk)) {
      const frame = this.#frameOf(line);
      if (frame) yield frame;
    }
  }

  /** What follows the last newline. */
  end(): Frame | undefined {
    const last = this.#lines.end();
    return last && this.#frameOf(last, "no-newline");
  }

  #frameOf({ bytes: { buffer, byteOffset, length }, isTooLarge }: ByteLine, ending?: Flaw): Frame | undefined {
    if (isTooLarge) return { from: this.from, bytes: Buffer.alloc(0), isTooLarge };
    const line = Buffer.from(buffer, byteOffset, length);
    const bytes = withoutMark(line.at(-1) === RETURN ? line.subarray(0, -1) : line);
    const flaw = bytes.byteOffset > line.byteOffset ? "byte-order-mark" : ending;
    return bytes.every(isBlank) ? undefined : { from: this.from, bytes, flaw };
  }
}

export function withoutMark(bytes: Buffer): Buffer {
  return BYTE_ORDER_MARK.every((byte, index) => bytes[index] === byte) ? bytes.subarray(BYTE_ORDER_MARK.length) : bytes;
}

export function isBlank(byte: number): boolean {
  return BLANKS.includes(byte);
}
