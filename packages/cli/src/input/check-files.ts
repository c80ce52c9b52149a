import type { Revision } from "@mcp-schema/all";
import { EXIT, UsageError } from "../errors.js";
import { type Format, type FormatName, type Outcome, totalOf } from "../output/format.js";
import { formatFor } from "../output/formats.js";
import { Reporter } from "../output/reporter.js";
import { Terminal } from "../output/terminal.js";
import type { Listener, Problem } from "../problem.js";
import { Connections } from "../traffic/connections.js";
import { type Entry, type Item, isEntry, within } from "../traffic/entry.js";
import type { Session } from "../traffic/session.js";
import { canReadAgain, type LineReader, readFile, STDIN } from "./file.js";

export interface Job<Reader extends LineReader<Item>> {
  readonly revision: Revision | undefined;
  readonly format: FormatName;
  /** What one piece of the input is called. */
  readonly noun: string;
  newReader(): Reader;
  newSession(listener: Listener): Session;
  /** Why a file in which nothing was checked is refused. Undefined where its findings say enough. */
  refusal(reader: Reader, hasErrors: boolean): string | undefined;
}

/** Checks each file on its own, prints what is found and gives the exit status. */
export async function checkFiles<Reader extends LineReader<Item>>(
  paths: readonly string[],
  job: Job<Reader>,
): Promise<number> {
  const terminal = new Terminal();
  const format = formatFor(job.format, terminal.style, job.noun);
  const outcomes: Outcome[] = [];
  for (const path of paths) outcomes.push(await checkFile(path, job, format, terminal));
  terminal.write(format.summary(outcomes));
  await terminal.flush();
  terminal.clearProgress();
  if (outcomes.some((outcome) => outcome.failure)) return EXIT.unusable;
  return totalOf(outcomes).errors > 0 ? EXIT.faulty : EXIT.clean;
}

async function checkFile<Reader extends LineReader<Item>>(
  path: string,
  job: Job<Reader>,
  format: Format,
  terminal: Terminal,
): Promise<Outcome> {
  const file = path === STDIN ? "<stdin>" : path;
  const reporter = new Reporter(file, format, {
    write: (text) => terminal.write(text),
    note: (text) => terminal.remark("note", `${file}: ${text}`),
  });
  const { outcome } = reporter;
  const withoutSource: Problem[] = [];
  const connections = new Connections(job.newSession, {
    message: (sighting) => reporter.message(sighting),
    headers: (headers) => reporter.secrets.learn(headers),
    problems(problems) {
      reporter.problems(problems.filter((problem) => problem.source.text !== ""));
      for (const problem of problems) if (problem.source.text === "") withoutSource.push(problem);
    },
    note: (text) => reporter.note(text),
  });
  let failure: string | undefined;
  try {
    const reader = job.newReader();
    for await (const { items, fraction } of readFile(path, reader)) {
      for (const item of items) {
        if ("unread" in item) outcome.unread = item.unread;
        connections.push(item);
      }
      await terminal.flush();
      terminal.progress(file, fraction, outcome.checked, job.noun);
    }
    connections.end();
    reporter.problems(await withSources(withoutSource, path, job.newReader()));
    failure = connections.failure ?? (outcome.checked === 0 ? job.refusal(reader, outcome.errors > 0) : undefined);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    failure = error.message;
  }
  if (failure !== undefined) {
    outcome.failure = reporter.secrets.mask(failure);
    terminal.remark("error", `${file}: ${outcome.failure}`);
  }
  outcome.revision = connections.revision ?? job.revision;
  terminal.write(format.endOfFile());
  return outcome;
}

/** The end of a long file can reveal a problem in a line that is no longer in memory. Reads such lines again. */
async function withSources(
  problems: readonly Problem[],
  path: string,
  reader: LineReader<Item>,
): Promise<readonly Problem[]> {
  if (problems.length === 0 || !(await canReadAgain(path))) return problems;
  const entries = new Map<number, Entry[]>(problems.map((problem) => [problem.source.line, []]));
  const lastLine = problems.reduce((last, problem) => Math.max(last, problem.source.line), 0);
  for await (const { items } of readFile(path, reader)) {
    const read = items.filter(isEntry);
    for (const entry of read) entries.get(entry.source.line)?.push(entry);
    if (read.some((entry) => entry.source.line > lastLine)) break;
  }
  return problems.map((problem) => {
    // Where messages share a line, the line does not tell which is meant.
    const [entry, other] = entries.get(problem.source.line) ?? [];
    return entry && !other
      ? { ...problem, from: entry.envelope?.from, ...within(entry, problem.pointer ?? "") }
      : problem;
  });
}
