import type { Format } from "../format.js";
import { Digest } from "./digest.js";
import { page } from "./page.js";

/** One self-contained page. Its summary comes first, so nothing is written until the end. */
export function htmlFormat(): Format {
  const digest = new Digest();
  return {
    message: (message) => digest.message(message),
    note: (file, text) => digest.note(file, text),
    finding: (finding) => void digest.finding(finding),
    endOfFile: () => void digest.endOfFile(),
    summary: (outcomes) => page(digest, outcomes).markup,
  };
}
