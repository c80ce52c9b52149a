import type { Revision } from "@mcp-schema/all";
import { EXIT, UsageError } from "../errors.js";
import { readFile, STDIN } from "../input/file.js";
import type { Piece } from "../input/values.js";
import { type Format, type FormatName, type Outcome, report, totalOf } from "../output/format.js";
import { JsonFormat } from "../output/json-format.js";
import { Terminal } from "../output/terminal.js";
import { TextFormat } from "../output/text-format.js";
import type { Problem } from "../problem.js";
import type { Entry } from "../traffic/entry.js";
import { Session, type StartCheck } from "../traffic/session.js";

export interface Job {
  readonly revision?: Revision | undefined;
  readonly format: FormatName;
  /** What one piece of the input is called. */
  readonly noun: string;
  readonly read: (piece: Piece) => (Entry | Problem)[];
  readonly start: StartCheck;
}

/** Checks each file on its own, prints what is found and gives the exit status. */
export async function checkFiles(paths: readonly string[], job: Job): Promise<number> {
  const terminal = new Terminal();
  const format = job.format === "json" ? new JsonFormat() : new TextFormat(terminal.style, job.noun);
  const outcomes: Outcome[] = [];
  for (const path of paths) outcomes.push(await checkFile(path, job, format, terminal));
  terminal.write(format.summary(outcomes));
  await terminal.flush();
  terminal.clearProgress();
  if (outcomes.some((outcome) => outcome.failure)) return EXIT.unusable;
  return totalOf(outcomes).errors > 0 ? EXIT.faulty : EXIT.clean;
}

async function checkFile(path: string, job: Job, format: Format, terminal: Terminal): Promise<Outcome> {
  const file = path === STDIN ? "<stdin>" : path;
  const outcome: Outcome = { file, revision: job.revision, checked: 0, errors: 0, warnings: 0 };
  const session = new Session(job.revision, job.start, {
    problems: (problems) => terminal.write(report(problems, outcome, format)),
    note: (text) => terminal.remark("note", `${file}: ${text}`),
  });
  try {
    for await (const { pieces, fraction } of readFile(path)) {
      const items = pieces.flatMap(job.read);
      for (const item of items) session.push(item);
      outcome.checked += items.length;
      await terminal.flush();
      terminal.progress(file, fraction, outcome.checked, job.noun);
    }
    if (outcome.checked === 0) throw new UsageError("is empty: there is nothing to check");
    session.end();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    outcome.failure = error.message;
    outcome.checked = 0;
    terminal.remark("error", `${file}: ${error.message}`);
  }
  outcome.revision = session.revision;
  terminal.write(format.endOfFile());
  return outcome;
}
