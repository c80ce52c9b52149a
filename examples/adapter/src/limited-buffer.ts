import { refusal } from "./router.js";

export const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;

/** The answer to a message past the limit. Its id is never read. */
export const TOO_LARGE = refusal(413, `the message is over ${MAX_MESSAGE_BYTES} bytes`);

/** Collects the bytes of one message, and holds on to no more than the limit. */
export class LimitedBuffer {
  private chunks: Buffer[] = [];
  private size = 0;

  get isOverfull(): boolean {
    return this.size > MAX_MESSAGE_BYTES;
  }

  add(chunk: Buffer): void {
    this.size += chunk.length;
    if (!this.isOverfull) this.chunks.push(chunk);
  }

  /** Empties the buffer. Undefined if the message was too large. */
  take(): Buffer | undefined {
    const bytes = this.isOverfull ? undefined : Buffer.concat(this.chunks);
    this.chunks = [];
    this.size = 0;
    return bytes;
  }
}
