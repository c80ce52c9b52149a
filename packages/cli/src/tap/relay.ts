import type { Readable, Writable } from "node:stream";

/** Passes bytes on unchanged, one chunk at a time, so that each end feels the other's pace and its closing. */
export class Relay {
  /** Resolves when the source has ended or either end has broken. */
  readonly done: Promise<void>;
  #isBusy = false;
  #hasMoved = false;

  constructor(source: Readable, sink: Writable, observe: (bytes: Uint8Array) => Promise<void>) {
    // A write's callback gets the error too.
    sink.on("error", () => {});
    this.done = this.#run(source, sink, observe);
  }

  /** Whether nothing has passed, and nothing has waited to, since the last call. */
  wasIdle(): boolean {
    const wasIdle = !this.#isBusy && !this.#hasMoved;
    this.#hasMoved = false;
    return wasIdle;
  }

  async #run(source: Readable, sink: Writable, observe: (bytes: Uint8Array) => Promise<void>): Promise<void> {
    try {
      for await (const chunk of source) {
        this.#isBusy = true;
        // Observed first, so that the transcript never has an answer before its request.
        await Promise.all([observe(chunk), write(sink, chunk)]);
        this.#isBusy = false;
        this.#hasMoved = true;
      }
    } catch {
      // Leaving the loop closes the source, so its writer finds the pipe broken as it would with no tap between.
    }
  }
}

function write(sink: Writable, chunk: Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => sink.write(chunk, (error) => (error ? reject(error) : resolve())));
}
