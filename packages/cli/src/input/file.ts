import { open } from "node:fs/promises";
import { reasonOf, UsageError } from "../errors.js";
import type { Io } from "../io.js";

export const STDIN = "-";

export function nameOf(path: string): string {
  return path === STDIN ? "<stdin>" : path;
}

/** Streams a file or standard input, with the part read so far if its size is known. Throws a `UsageError` if it cannot be read. */
export async function* chunksOf(path: string, io: Io): AsyncGenerator<{ chunk: Buffer; fraction: number | undefined }> {
  try {
    const file = path === STDIN ? undefined : await open(path);
    const size = (await file?.stat())?.size;
    let read = 0;
    for await (const chunk of file?.createReadStream() ?? io.stdin) {
      read += chunk.length;
      yield { chunk, fraction: size ? Math.min(read / size, 1) : undefined };
    }
  } catch (error) {
    throw new UsageError(`cannot be read: ${reasonOf(error)}`);
  }
}
