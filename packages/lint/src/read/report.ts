import { REVISIONS, type Revision } from "@mcp-schema/all";
import { kindOf } from "../decode.js";
import { Field } from "../field.js";
import { Secrets } from "../secrets/secrets.js";
import type { ConnectionLinter } from "../traffic/connection-linter.js";
import { Connections } from "../traffic/connections.js";
import { type Reading, readTranscriptLine } from "../transcript-line.js";
import type { Finding, Position } from "../types.js";
import { shorten } from "../words.js";
import { type Check, type EntryMark, markOf, problemOf, RuleCheck, type Verdict } from "./checks/check.js";
import { framingProblems, isStrayOutput } from "./checks/stray-output.js";
import {
  type ConnectionName,
  CUT_RULE,
  type Entry,
  type Item,
  isProblem,
  looksLikeMessage,
  type Problem,
} from "./formats/item.js";
import { locate, type Place, type Source } from "./text/source.js";
import type { CheckedMessage, Summary, TextFinding, TextListener, TextOptions } from "./types.js";

const MAX_NOTES = 100;
/** More than an excerpt shows on either side of a place. */
const KEPT_AROUND = 512;
const ASK_FOR_REVISION = `pass --revision ${REVISIONS.join(" or --revision ")}`;

export interface ReportOptions extends TextOptions {
  /** By default, the linter's rules. */
  readonly check?: Check;
  /** Reports a fault of framing without waiting for the revision, since such a fault often stops the handshake. */
  readonly isLive?: boolean;
  /** Hides the credentials that the caller knows of, in all text but the sources. */
  readonly hide?: (text: string) => string;
}

/** Checks the items of one input, and counts, places and masks what is found. */
export class Report {
  readonly summary: Summary = { checked: 0, errors: 0, warnings: 0 };
  /** That of the first connection to have one. */
  revision: Revision | undefined;
  /** Why the first connection or message that could not be checked could not. */
  failure: string | undefined;
  /** Whether any tools were held to the limits of the hosts. */
  hasTools = false;
  readonly #options: ReportOptions;
  readonly #listener: TextListener;
  readonly #check: Check;
  readonly #connections: Connections;
  readonly #secrets: Secrets;
  readonly #notes = new Set<string>();
  readonly #indexes = new WeakMap<Source, number>();
  #entries = 0;
  #messages = 0;

  constructor(options: ReportOptions, listener: TextListener) {
    this.revision = options.revision;
    this.#options = options;
    this.#listener = listener;
    this.#secrets = options.secrets ?? new Secrets();
    this.#check = options.check ?? new RuleCheck();
    this.#connections = new Connections(
      {
        ...options,
        assume: this.#check.assume,
        skipsRules: this.#check.replacesRules,
        detach: (finding, revision) => this.#detach(finding, revision),
      },
      {
        chose: (revision, note) => {
          this.revision ??= revision;
          this.#note(note);
        },
        refused: (cause) => {
          this.failure ??= this.mask(`${cause}: ${ASK_FOR_REVISION}`);
        },
        ended: (findings, revision) => this.#emit(findings.map((finding) => problemOf(finding, revision))),
      },
    );
  }

  /** Opens a connection whose revision the caller knows. `version` is the one that it speaks, which may be older. */
  open(connection: ConnectionName, revision: Revision, version: string): void {
    this.#connections.open(connection, revision, version);
  }

  add(item: Item): void {
    if ("note" in item) {
      if (item.unread) this.summary.unread = item.unread;
      this.#note(item.note);
    } else if ("headers" in item) {
      this.#secrets.learn(item.headers);
    } else if ("closes" in item) {
      this.#connections.close(item.closes);
    } else if ("gap" in item) {
      this.#connections.skip(item.gap);
    } else if (isProblem(item)) {
      this.#connections.afterLatest(() => this.#emit([item]));
    } else {
      this.#enter(item);
    }
  }

  end(): void {
    this.#connections.end();
    for (const note of this.#check.lastNotes?.() ?? []) if (note) this.#note(note);
  }

  mask(text: string): string {
    return this.#secrets.mask(this.#options.hide?.(text) ?? text);
  }

  #enter(entry: Entry): void {
    const { source, message, envelope, connection } = entry;
    const { isLive } = this.#options;
    const isStray = !this.#check.replacesRules && isStrayOutput(entry);
    if (envelope?.headers) this.#secrets.learn(envelope.headers);
    this.#secrets.read(message);
    const reading: Reading = isStray
      ? { connection, problems: [] }
      : readTranscriptLine({ message, connection, ...envelope });
    const position = { index: this.#entries++, mark: markOf(entry) };
    if (!(isLive && isStray)) {
      this.#connections.push({ reading, position, line: source.line }, (linter) => {
        if (!isStray) this.#judge(entry, reading, position, linter);
        if (!isLive && !this.#check.replacesRules) this.#emit(framingProblems(entry, linter.revision));
      });
    }
    if (isLive) this.#emit(framingProblems(entry, this.revision));
  }

  #judge(entry: Entry, reading: Reading, position: Position, linter: ConnectionLinter): void {
    const verdict = this.#check.check(entry, reading, position, linter);
    const { summary } = this;
    const { message, source } = entry;
    if (this.#check.replacesRules || reading.passedOver === undefined)
      summary.checked += Array.isArray(message) && looksLikeMessage(message) ? message.length : 1;
    else this.failure ??= `line ${source.line}: ${reading.passedOver}`;
    this.hasTools ||= linter.hostLimits.hasTools;
    if (verdict.tools !== undefined) summary.tools = (summary.tools ?? 0) + verdict.tools;
    if (this.#listener.message) {
      this.#indexes.set(source, this.#messages);
      this.#listener.message(this.#describe(entry, verdict, this.#messages++));
    }
    this.#emit(verdict.findings.map((finding) => problemOf(finding, linter.revision)));
  }

  #emit(problems: readonly Problem[]): void {
    const bySource = new Map<Source, Problem[]>();
    for (const problem of problems) {
      if (this.#options.off?.includes(problem.rule)) continue;
      this.summary[problem.level === "must" ? "errors" : "warnings"]++;
      if (problem.rule === CUT_RULE) this.summary.cut = (this.summary.cut ?? 0) + 1;
      const group = bySource.get(problem.source) ?? [];
      bySource.set(problem.source, group);
      group.push(problem);
    }
    for (const [source, group] of bySource) {
      const targets = group.map((problem) => problem.at);
      locate(source, targets, this.#secrets.mask(source.text)).forEach((place, at) => {
        const { level, rule, pointer, message, from, link } = group[at] as Problem;
        const finding: TextFinding = {
          line: place.line,
          column: place.column,
          level,
          rule,
          ...(pointer !== undefined && { pointer: this.mask(pointer) }),
          message: this.mask(message),
          ...(from && { from }),
          ...(link && { link }),
        };
        this.#listener.finding(finding, { place, index: this.#indexes.get(source) });
      });
    }
  }

  /** Keeps of a long message only the masked text around the finding's place. */
  #detach(finding: Finding, revision: Revision): Finding {
    const { source, at } = problemOf(finding, revision);
    if (source.text.length <= 2 * KEPT_AROUND) return finding;
    const [{ line, column, lineText, start, length }] = locate(source, [at], this.#secrets.mask(source.text)) as [
      Place,
    ];
    const offset = Math.min(start, KEPT_AROUND);
    // A slice of a string keeps the whole of it alive.
    const text = [...lineText.slice(start - offset, start + KEPT_AROUND)].join("");
    const part: Source = { ...source, text, line, indent: column - 1 - (source.isDecoded ? 0 : offset) };
    const index = this.#indexes.get(source) ?? this.#messages;
    if (this.#listener.message) this.#indexes.set(part, index);
    return { ...finding, mark: { ...(finding.mark as EntryMark), source: part, span: { offset, length } } };
  }

  #note(text: string): void {
    // A log of many restarts would repeat itself.
    const wording = text.replace(/line \d+/, "");
    if (this.#notes.has(wording) || this.#notes.size >= MAX_NOTES) return;
    this.#notes.add(wording);
    this.#listener.note?.(this.mask(text));
  }

  #describe(
    { source, message, envelope, connection }: Entry,
    { from, request }: Verdict,
    index: number,
  ): CheckedMessage {
    const field = new Field(message);
    const method = field.get("method").string ?? request?.method ?? envelope?.inResponseTo;
    const id = field.get("id").value;
    const kind = kindOf(field);
    return {
      index,
      line: source.line,
      connection: typeof connection === "string" ? this.mask(connection) || undefined : connection,
      from: envelope?.from ?? from,
      kind: kind === "unknown" ? undefined : kind,
      method: method ? this.mask(method) : undefined,
      id: id === undefined ? undefined : this.mask(JSON.stringify(id)),
      status: envelope?.status ?? envelope?.replyStatus ?? undefined,
      // Indenting a long message would cost far more than the part that is kept.
      text: (limit) => shorten(this.mask(JSON.stringify(message, null, source.text.length > 8 * limit ? 0 : 2)), limit),
    };
  }
}
