import { Report } from "@mcp-schema/lint/internal";
import { HANDSHAKE_REVISION } from "../connection/probe.js";
import { OWNER_ONLY } from "../connection/recorder.js";
import type { Redactor } from "../connection/redactor.js";
import { replaceFile } from "../connection/replace-file.js";
import { EXIT, type UsageError } from "../errors.js";
import type { Io } from "../io.js";
import { listenerFor } from "../output/format.js";
import { formatFor } from "../output/formats.js";
import { Terminal } from "../output/terminal.js";
import { printable } from "../output/text.js";
import type { SharedOptions } from "../usage/options.js";
import { IncompleteCheck } from "./incomplete.js";
import type { Survey } from "./survey.js";
import { Transcript } from "./transcript.js";

/** The linter's advice on what this command knows for certain, and says itself. */
const SUPERSEDED_RULES = ["cursor-advances", "initialize-answered"];

export interface ReportOptions extends SharedOptions {
  readonly out?: string;
}

/** What a run has come to, besides its conversations. */
export interface Account {
  /** Says what was checked. */
  readonly summary: string[];
  /** Says what could not be. */
  readonly troubles: UsageError[];
}

/** Records and judges a survey, prints the outcome and gives the exit status. */
export async function report(
  survey: Survey,
  { summary, troubles }: Account,
  options: ReportOptions,
  redactor: Redactor,
  io: Io,
): Promise<number> {
  const { out, off = [], host } = options;
  const file = out ?? "<traffic>";
  const terminal = new Terminal(io);
  const format = await formatFor(options.format, terminal.style, "message");
  const lint = new Report(
    { off: [...off, ...SUPERSEDED_RULES], hosts: host, hide: (text) => redactor.hideQuoted(text) },
    listenerFor(
      file,
      format,
      (text) => terminal.write(text),
      (text) => terminal.remark("note", text),
    ),
  );

  const { visits, lastPackets, lastWords } = survey;
  const transcript = new Transcript(lint, redactor);
  for (const visit of visits) transcript.add(visit, visits.length > 1 ? visit.revision : undefined);
  // What the server sent in place of a handshake is often why no conversation began.
  const opening = { revision: HANDSHAKE_REVISION, version: HANDSHAKE_REVISION, packets: lastPackets, faults: [] };
  if (visits.length === 0) transcript.add(opening, undefined);
  // A server that said nothing at all costs no earlier transcript.
  if (out !== undefined && (visits.length > 0 || lastPackets.some(({ from }) => from === "server"))) {
    await replaceFile(out, Buffer.concat(transcript.lines), OWNER_ONLY).catch((error) => troubles.push(error));
  }

  terminal.write(format.endOfFile?.() ?? "");
  for (const line of summary) {
    if (options.format === "text") terminal.write(`${printable(lint.mask(line))}\n`);
    else lint.add({ note: line });
  }
  for (const { message } of troubles) terminal.remark("error", lint.mask(message));
  if (lastWords.trim()) {
    terminal.remark("note", "the server's standard error ends with:");
    for (const line of lastWords.trimEnd().split(/\r?\n/))
      io.stderr.write(`  ${printable(line.replaceAll("\t", "  "))}\n`);
  }

  const { errors } = lint.summary;
  const failure = troubles.find((trouble) => errors === 0 || !(trouble instanceof IncompleteCheck));
  const outcome = {
    file,
    revision: visits[0]?.revision,
    ...lint.summary,
    versions: visits.map(({ version }) => lint.mask(version)),
    ...(failure && { failure: lint.mask(failure.message) }),
  };
  // The text would speak of a file that could not be checked; the error above has said it better.
  if (!failure || options.format !== "text") terminal.write(format.summary([outcome]));
  await terminal.end();
  if (failure) return EXIT.unusable;
  return errors > 0 ? EXIT.faulty : EXIT.clean;
}
