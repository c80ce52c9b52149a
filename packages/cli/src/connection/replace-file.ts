import { stat, writeFile } from "node:fs/promises";
import writeFileAtomic from "write-file-atomic";
import { reasonOf, UsageError } from "../errors.js";

// Past a limit on a file's size, a write is to fail. Without another listener, the library ends the process there.
process.on("SIGXFSZ", () => {});

/** Replaces a file whole or not at all. `mode` is for a new file; an existing one keeps its own. */
export async function replaceFile(path: string, content: string | Buffer, mode?: number): Promise<void> {
  try {
    const existing = await stat(path).catch(() => undefined);
    // A pipe or a device, such as /dev/stdout, must be written to and not replaced.
    if (existing && !existing.isFile()) await writeFile(path, content);
    else {
      // The library's own write takes a short one, as on a full disk, for a success.
      const tmpfileCreated = (temporary: string): Promise<void> => writeFile(temporary, content);
      await writeFileAtomic(path, "", { tmpfileCreated, ...(!existing && mode !== undefined && { mode }) });
    }
  } catch (error) {
    throw new UsageError(`cannot write ${path}: ${reasonOf(error)}`);
  }
}
