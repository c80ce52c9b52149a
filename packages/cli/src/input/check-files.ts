import { McpSchemaError } from "@mcp-schema/core";
import type { TextLinter, TextListener } from "@mcp-schema/lint/read";
import { EXIT, UsageError } from "../errors.js";
import type { Io } from "../io.js";
import { type Format, type FormatName, listenerFor, type Outcome, totalOf } from "../output/format.js";
import { formatFor } from "../output/formats.js";
import { Terminal } from "../output/terminal.js";
import { chunksOf, nameOf } from "./file.js";

export interface Job {
  readonly format: FormatName;
  /** What one piece of the input is called. */
  readonly noun: string;
  start(listener: TextListener): TextLinter;
}

/** Checks each file on its own, prints what is found and gives the exit status. */
export async function checkFiles(paths: readonly string[], job: Job, io: Io): Promise<number> {
  const terminal = new Terminal(io);
  const format = await formatFor(job.format, terminal.style, job.noun);
  const outcomes: Outcome[] = [];
  for (const path of paths) outcomes.push(await checkFile(path, job, format, terminal));
  terminal.write(format.summary(outcomes));
  await terminal.end();
  if (outcomes.some((outcome) => outcome.failure)) return EXIT.unusable;
  return totalOf(outcomes).errors > 0 ? EXIT.faulty : EXIT.clean;
}

async function checkFile(path: string, job: Job, format: Format, terminal: Terminal): Promise<Outcome> {
  const file = nameOf(path);
  const note = (text: string): void => terminal.remark("note", `${file}: ${text}`);
  const linter = job.start(listenerFor(file, format, (text) => terminal.write(text), note));
  let failure: string | undefined;
  try {
    for await (const { chunk, fraction } of chunksOf(path, terminal.io)) {
      linter.write(chunk);
      await terminal.flush();
      terminal.progress(file, fraction, linter.summary.checked, job.noun);
    }
    linter.end();
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof McpSchemaError)) throw error;
    failure = error.message;
    terminal.remark("error", `${file}: ${failure}`);
  }
  terminal.write(format.endOfFile?.() ?? "");
  return { file, revision: linter.revision, ...linter.summary, failure };
}
