import { Report } from "@mcp-schema/lint/internal";
import { HANDSHAKE_REVISION } from "../connection/probe.js";
import { OWNER_ONLY } from "../connection/recorder.js";
import type { Redactor } from "../connection/redactor.js";
import { replaceFile } from "../connection/replace-file.js";
import { EXIT, type UsageError } from "../errors.js";
import { listenerFor } from "../output/format.js";
import type { Terminal } from "../output/terminal.js";
import { printable } from "../output/text.js";
import type { SharedOptions } from "../usage/options.js";
import { type Annotation, annotated } from "./annotations.js";
import { IncompleteCheck } from "./incomplete.js";
import { describeVisit, notTriedIn } from "./summary.js";
import type { Survey } from "./survey.js";
import { Transcript } from "./transcript.js";

/** The linter's advice on what this command knows for certain and says itself, or on URIs that it has made up. */
const SUPERSEDED_RULES = [
  "cursor-advances",
  "cursor-not-ignored",
  "next-page-requested",
  "initialize-answered",
  "refused-uri-fits-template",
];

export interface ReportOptions extends SharedOptions {
  readonly out?: string;
  readonly exercise?: boolean;
}

/** What a run has come to, besides its conversations. */
export interface Account {
  /** Says what came of the tool list. */
  readonly summary: string[];
  /** Says what could not be checked. */
  readonly troubles: UsageError[];
}

/** Records and judges a survey, prints the outcome and gives the exit status. */
export async function report(
  survey: Survey,
  { summary, troubles }: Account,
  options: ReportOptions,
  redactor: Redactor,
  terminal: Terminal,
): Promise<number> {
  const { out, off = [], host } = options;
  const file = out ?? "<traffic>";
  const format = await terminal.open(options.format, "message");
  const annotations = new Map<number, Annotation>();
  const hide = (text: string): string => redactor.hideQuoted(text);
  const lint = new Report(
    { off: [...off, ...SUPERSEDED_RULES], hosts: host, hide, secrets: terminal.secrets },
    listenerFor(file, annotated(format, annotations, hide), (text) => terminal.remark("note", text)),
  );

  const { visits, lastPackets, lastWords } = survey;
  const transcript = new Transcript(lint, redactor, annotations);
  for (const visit of visits) transcript.add(visit, visits.length > 1 ? visit.revision : undefined);
  // What the server sent in place of a handshake is often why no conversation began.
  const [revision, version] = [HANDSHAKE_REVISION, HANDSHAKE_REVISION];
  if (visits.length === 0) transcript.add({ revision, version, packets: lastPackets, faults: [], purposes: new Map() });
  transcript.addProbes(survey.probeFindings);
  // A server that said nothing at all costs no earlier transcript.
  if (out !== undefined && (visits.length > 0 || lastPackets.some(({ from }) => from === "server"))) {
    await replaceFile(out, Buffer.concat(transcript.lines), OWNER_ONLY).catch((error) => troubles.push(error));
  }

  format.endOfFile?.();
  const notTried = notTriedIn(visits, options.exercise);
  for (const line of visits.length > 0 ? [...visits.map(describeVisit), `Not tried: ${notTried}`, ...summary] : []) {
    if (options.format === "text") terminal.print(printable(lint.mask(line)));
    else lint.add({ note: line });
  }
  for (const { message } of troubles) terminal.remark("error", lint.mask(message));
  if (lastWords.trim()) terminal.remark("note", "the server's standard error ends with:", hide(lastWords));

  const { errors } = lint.summary;
  const failure = troubles.find((trouble) => errors === 0 || !(trouble instanceof IncompleteCheck));
  const outcome = {
    file,
    revision: visits[0]?.revision,
    ...lint.summary,
    versions: visits.map(({ version }) => lint.mask(version)),
    notTried: lint.mask(notTried),
    ...(failure && { failure: lint.mask(failure.message) }),
  };
  // The text would speak of a file that could not be checked; the error above has said it better.
  if (!failure || options.format !== "text") format.summary([outcome]);
  await terminal.end();
  if (failure) return EXIT.unusable;
  return errors > 0 ? EXIT.faulty : EXIT.clean;
}
