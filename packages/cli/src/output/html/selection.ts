import { excerpt } from "../excerpt.js";
import type { Finding, Message } from "../format.js";
import { shorten } from "../text.js";

/** What a report keeps, so that neither the page nor the memory grows with the input. */
export const LIMITS = {
  /** Messages kept whatever they hold, over all files. */
  opening: 1000,
  /** Messages kept before and after one with a finding, and at the end of a file. */
  around: 2,
  findingsOfRule: 50,
  findings: 500,
  notes: 50,
  /** Characters of one message. */
  body: 6000,
  /** Characters of all messages. Past it a message keeps its row, and only its first `label` characters. */
  bodies: 2_000_000,
  label: 120,
  sentence: 4000,
} as const;

const EXCERPT_WIDTH = 100;

export interface ListedFinding extends Pick<Finding, "rule" | "level" | "message"> {
  readonly pointer: string | undefined;
  readonly anchor: string;
  readonly file: string;
  readonly line: number;
  readonly excerpt: { readonly text: string; readonly carets: string };
}

/** A line of the timeline: a message, or a place with findings but no message at hand. */
export interface Row {
  readonly line: number;
  readonly index: number | undefined;
  readonly message?: Omit<Message, "text" | "file" | "index" | "line"> & { readonly body: string };
  readonly findings: ListedFinding[];
}

export interface Timeline {
  readonly file: string;
  readonly rows: Row[];
  /** How many messages the file has, kept or not. */
  messages: number;
}

export interface RuleGroup extends Pick<Finding, "rule" | "level"> {
  readonly link: string | undefined;
  readonly findings: ListedFinding[];
  count: number;
}

/** The part of a run that a report shows. It keeps copies, since a slice of a 100 MB line keeps all of it alive. */
export class Selection {
  readonly timelines: Timeline[] = [];
  readonly groups = new Map<string, RuleGroup>();
  readonly notes: { readonly file: string; readonly text: string }[] = [];
  notesLeftOut = 0;
  #timeline: Timeline | undefined;
  readonly #rows = new Map<number, Row>();
  /** The latest messages, which a finding may yet ask for. */
  #recent: Message[] = [];
  #keepsUntil = -1;
  #messages = 0;
  #findings = 0;
  #characters = 0;

  message(message: Message): void {
    this.#timelineOf(message.file).messages++;
    if (this.#recent.push(message) > LIMITS.around + 1) this.#recent.shift();
    if (this.#messages++ < LIMITS.opening || message.index <= this.#keepsUntil) this.#keep(message);
  }

  finding({ rule, level, link, file, place, index, pointer, message }: Finding): undefined {
    const key = `${level} ${rule}`;
    const group = this.groups.get(key) ?? { rule, level, link, findings: [], count: 0 };
    this.groups.set(key, group);
    // The first finding of a rule is always kept, so that a noisy rule hides no other.
    if (group.count++ > 0 && (group.count > LIMITS.findingsOfRule || this.#findings >= LIMITS.findings)) return;

    const finding = structuredClone({
      rule,
      level,
      file,
      line: place.line,
      anchor: `finding-${++this.#findings}`,
      pointer: pointer && shorten(pointer, LIMITS.sentence),
      message: shorten(message, LIMITS.sentence),
      excerpt: excerpt(place, EXCERPT_WIDTH),
    });
    group.findings.push(finding);
    if (index === undefined || this.#recent.some((recent) => recent.index === index)) this.#keepSurroundings();
    const row = index === undefined ? undefined : this.#rows.get(index);
    (row ?? this.#add(file, { line: place.line, index, findings: [] })).findings.push(finding);
  }

  note(file: string, text: string): void {
    if (this.notes.length < LIMITS.notes)
      this.notes.push(structuredClone({ file, text: shorten(text, LIMITS.sentence) }));
    else this.notesLeftOut++;
  }

  endOfFile(): undefined {
    this.#keepSurroundings();
    // A message that waits for its connection's revision is checked after later ones.
    this.#timeline?.rows.sort((a, b) => a.line - b.line || (a.index ?? -1) - (b.index ?? -1));
    this.#timeline = undefined;
    this.#rows.clear();
    this.#recent = [];
    this.#keepsUntil = -1;
  }

  #keepSurroundings(): void {
    for (const message of this.#recent) {
      this.#keep(message);
      this.#keepsUntil = message.index + LIMITS.around;
    }
  }

  #keep(message: Message): void {
    const { file, index, line, from, kind, status, method, id, connection } = message;
    if (this.#rows.has(index)) return;
    const body = message.text(this.#characters < LIMITS.bodies ? LIMITS.body : LIMITS.label);
    this.#characters += body.length;
    const labels = { method: label(method), id: label(id), connection: label(connection) };
    this.#add(file, structuredClone({ line, index, message: { from, kind, status, ...labels, body }, findings: [] }));
  }

  #add(file: string, row: Row): Row {
    this.#timelineOf(file).rows.push(row);
    if (row.index !== undefined) this.#rows.set(row.index, row);
    return row;
  }

  #timelineOf(file: string): Timeline {
    if (!this.#timeline) {
      this.#timeline = { file, rows: [], messages: 0 };
      this.timelines.push(this.#timeline);
    }
    return this.#timeline;
  }
}

function label(value: string | number | undefined): string | undefined {
  return value === undefined ? undefined : shorten(`${value}`, LIMITS.label);
}
