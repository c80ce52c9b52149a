import { McpSchemaError } from "@mcp-schema/core";
import { isFaulty, NO_TOOLS } from "@mcp-schema/lint/internal";
import type { TextLinter, TextListener, TextOptions } from "@mcp-schema/lint/read";
import { EXIT, UsageError } from "../errors.js";
import type { Io } from "../io.js";
import { listenerFor, type Outcome } from "../output/format.js";
import { Terminal } from "../output/terminal.js";
import type { SharedOptions } from "../usage/options.js";
import { chunksOf, nameOf } from "./file.js";

export interface Job {
  /** What one piece of the input is called. */
  readonly noun: string;
  start(listener: TextListener, options: TextOptions): TextLinter;
}

/** Checks each file on its own, prints what is found and gives the exit status. */
export async function checkFiles(paths: readonly string[], options: SharedOptions, job: Job, io: Io): Promise<number> {
  const { revision, from, off, host: hosts } = options;
  const terminal = new Terminal(io);
  const format = await terminal.open(options.format, job.noun);
  const outcomes: Outcome[] = [];
  let hasTools = false;
  for (const path of paths) {
    const file = nameOf(path);
    const listener = listenerFor(file, format, (text) => terminal.remark("note", `${file}: ${text}`));
    const linter = job.start(listener, { revision, from, off, hosts, secrets: terminal.secrets });
    const failure = await feed(linter, path, job.noun, terminal);
    if (failure) terminal.remark("error", `${file}: ${failure}`);
    format.endOfFile?.();
    outcomes.push({ file, revision: linter.revision, ...linter.summary, failure });
    hasTools ||= linter.hasTools;
  }
  format.summary(outcomes);
  const lacksTools = hosts !== undefined && !hasTools && outcomes.some(({ checked }) => checked > 0);
  if (lacksTools) terminal.remark("error", NO_TOOLS);
  await terminal.end();
  if (outcomes.some((outcome) => isFaulty(outcome, outcome.failure))) return EXIT.faulty;
  return lacksTools || outcomes.some(({ failure }) => failure) ? EXIT.unusable : EXIT.clean;
}

/** Gives the reason if the file could not be checked, or only in part. */
async function feed(linter: TextLinter, path: string, noun: string, terminal: Terminal): Promise<string | undefined> {
  try {
    for await (const { chunk, fraction } of chunksOf(path, terminal.io)) {
      linter.write(chunk);
      await terminal.flush();
      terminal.progress(nameOf(path), fraction, linter.summary.checked, noun);
    }
    linter.end();
    return undefined;
  } catch (error) {
    if (error instanceof UsageError || error instanceof McpSchemaError) return error.message;
    throw error;
  }
}
