import { stat, writeFile } from "node:fs/promises";
import writeFileAtomic from "write-file-atomic";
import { reasonOf, UsageError } from "../errors.js";

/** Replaces a file whole or not at all. `mode` is for a new file; an existing one keeps its own. */
export async function replaceFile(path: string, content: string | Buffer, mode?: number): Promise<void> {
  try {
    const existing = await stat(path).catch(() => undefined);
    // A pipe or a device, such as /dev/stdout, must be written to and not replaced.
    if (existing && !existing.isFile()) await writeFile(path, content);
    else await writeFileAtomic(path, content, existing || mode === undefined ? {} : { mode });
  } catch (error) {
    throw new UsageError(`cannot write ${path}: ${reasonOf(error)}`);
  }
}
