import { openSync, readSync, statSync } from "node:fs";
import { type Line, LineSplitter } from "@mcp-schema/lint/internal";

const CHUNK_BYTES = 2 ** 16;

/**
 * Gives the number that each line of this run has in the recording, among the lines of earlier runs and of those that
 * write at the same time. A line is recorded before it is checked. Where it was not, the numbers just count on.
 */
export function lineNumbersIn(path: string | undefined): (text: string) => number {
  const lines = linesOf(path);
  let last = 0;
  return (text) => {
    for (let next = lines.next(); !next.done; next = lines.next()) {
      last = next.value.number - 1;
      if (next.value.text === text) break;
    }
    return ++last;
  };
}

function* linesOf(path: string | undefined): Generator<Line> {
  try {
    // To read a pipe would take the lines from its reader.
    if (path === undefined || !statSync(path).isFile()) return;
    const descriptor = openSync(path, "r");
    const splitter = new LineSplitter();
    for (let size = 1; size > 0; ) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      size = readSync(descriptor, chunk);
      yield* splitter.push(Buffer.from(chunk.subarray(0, size)));
    }
  } catch {
    // A recording that cannot be read back is still checked.
  }
}
