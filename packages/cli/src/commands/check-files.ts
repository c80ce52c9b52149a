import type { Revision } from "@mcp-schema/all";
import { EXIT, UsageError } from "../errors.js";
import { canReadAgain, readFile, STDIN } from "../input/file.js";
import type { Piece } from "../input/values.js";
import { type Format, type FormatName, type Outcome, report, totalOf } from "../output/format.js";
import { JsonFormat } from "../output/json-format.js";
import { Terminal } from "../output/terminal.js";
import { TextFormat } from "../output/text-format.js";
import type { Problem } from "../problem.js";
import { type Entry, isProblem, within } from "../traffic/entry.js";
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
  const print = (problems: readonly Problem[]): void => terminal.write(report(problems, outcome, format));
  const withoutSource: Problem[] = [];
  const session = new Session(job.revision, job.start, {
    problems(problems) {
      print(problems.filter((problem) => problem.source.text !== ""));
      for (const problem of problems) if (problem.source.text === "") withoutSource.push(problem);
    },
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
    print(await withSources(withoutSource, path, job));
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

/** The end of a long file can reveal a problem in a line that is no longer in memory. Reads such lines again. */
async function withSources(problems: readonly Problem[], path: string, job: Job): Promise<readonly Problem[]> {
  if (problems.length === 0 || !(await canReadAgain(path))) return problems;
  const wanted = new Set(problems.map((problem) => problem.source.line));
  const entries = new Map<number, Entry>();
  for await (const { pieces } of readFile(path)) {
    for (const item of pieces.flatMap(job.read)) {
      // Items of a list may share a line, so the line does not tell which is meant.
      if (!isProblem(item) && !item.source.indent && wanted.delete(item.source.line))
        entries.set(item.source.line, item);
    }
    if (wanted.size === 0) break;
  }
  return problems.map((problem) => {
    const entry = entries.get(problem.source.line);
    return entry ? { ...problem, from: entry.envelope?.from, ...within(entry, problem.pointer ?? "") } : problem;
  });
}
