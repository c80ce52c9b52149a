import type { Readable, Writable } from "node:stream";
import { LimitedBuffer, TOO_LARGE } from "./limited-buffer.js";
import type { Router } from "./router.js";

/** Reading pauses while this many messages are unanswered or unwritten. */
const MAX_IN_FLIGHT = 64;
const NEWLINE = 0x0a;
const WHITESPACE = [0x09, 0x0d, 0x20];

/** Serves one message a line. Resolves once the input has ended and all that was read is answered. */
export async function serveStdio(router: Router, input: Readable, output: Writable): Promise<void> {
  // With nobody left to read the answers, stop reading the questions.
  output.on("error", (error) => input.destroy(error));

  async function answer(line: Buffer | undefined): Promise<void> {
    const { body } = line ? await router(line) : TOO_LARGE;
    if (body !== undefined) await new Promise((written) => output.write(`${body}\n`, written));
  }

  const inFlight = new Set<Promise<void>>();
  let resume: (() => void) | undefined;
  for await (const line of lines(input)) {
    if (line?.every((byte) => WHITESPACE.includes(byte))) continue;
    const answered = answer(line).then(() => {
      inFlight.delete(answered);
      resume?.();
    });
    inFlight.add(answered);
    if (inFlight.size >= MAX_IN_FLIGHT)
      await new Promise<void>((resolve) => {
        resume = resolve;
      });
  }
  await Promise.all(inFlight);
}

/** Yields undefined in place of a line that is too long. `readline` has no limit, and would hide bad UTF-8. */
async function* lines(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer | undefined> {
  const line = new LimitedBuffer();
  for await (const chunk of input) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      line.add(chunk.subarray(start, end));
      yield line.take();
      start = end + 1;
    }
    line.add(chunk.subarray(start));
  }
  yield line.take();
}
