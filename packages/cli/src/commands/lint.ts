import type { Revision } from "@mcp-schema/all";
import type { FormatName } from "../output/format.js";
import { asMessages, type Side } from "../traffic/entry.js";
import { LintCheck } from "../traffic/lint-check.js";
import { checkFiles } from "./check-files.js";

export interface LintOptions {
  readonly revision?: Revision;
  readonly from?: Side;
  readonly off?: readonly string[];
  readonly format: FormatName;
}

export function lint(paths: readonly string[], options: LintOptions): Promise<number> {
  return checkFiles(paths, {
    revision: options.revision,
    format: options.format,
    noun: "message",
    read: asMessages,
    start: (revision, listener) => new LintCheck(revision, options, listener),
  });
}
