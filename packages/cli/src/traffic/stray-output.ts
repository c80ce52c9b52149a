import type { Revision } from "@mcp-schema/all";
import { quote } from "@mcp-schema/core";
import { findFault } from "../input/syntax.js";
import { type Problem, specificationLink } from "../problem.js";
import { type Entry, within } from "./entry.js";

/** The one protocol rule that is about framing, which the linter never sees. */
export const STRAY_OUTPUT_RULE = "stdio-only-messages";

/** A transcript keeps a line that was not JSON as a string in place of the message. */
export function isStrayOutput(entry: Entry): boolean {
  return entry.envelope !== undefined && typeof entry.message === "string";
}

export function strayOutputProblem(entry: Entry, revision: Revision | undefined): Problem {
  const from = entry.envelope?.from;
  const text = String(entry.message);
  const stream = from === "server" ? "stdout" : "stdin";
  const advice = causeOf(text) ?? (from === "server" ? "logs belong on stderr" : undefined);
  return {
    rule: STRAY_OUTPUT_RULE,
    level: "must",
    message: `not a JSON message on the server's ${stream}: ${quote(text)}${advice ? `; ${advice}` : ""}`,
    from,
    // Both revisions say the same, so either page serves before one is known.
    link:
      revision === "2025-11-25"
        ? specificationLink(revision, "basic/transports#stdio")
        : specificationLink("2026-07-28", "basic/transports/stdio"),
    ...within(entry, ""),
  };
}

/** What is wrong with a line that was meant to be a message. */
function causeOf(text: string): string | undefined {
  if (!text.trimStart().startsWith("{")) return undefined;
  return text.includes("\ufffd") ? "its bytes are not UTF-8" : findFault(text)?.message;
}
