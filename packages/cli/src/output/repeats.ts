import { isHostRule } from "@mcp-schema/lint/internal";
import type { Finding } from "./format.js";
import { formatNumber, printable } from "./text.js";

/** How many differently worded findings of one rule at one pointer are shown in full. */
const MAX_WORDINGS = 3;
/** How many findings of one file are shown in full. */
const MAX_SHOWN = 200;
/** How many of the repeats' lines, and of the names in them, are listed. */
const MAX_LISTED = 5;

/** A finding that was shown in full, and the later ones like it. */
export interface Repeats {
  readonly position: string;
  readonly rule: string;
  readonly wording: string;
  readonly lines: Set<number>;
  /** For a host's limit: the keywords or names that break it. */
  readonly subjects: Set<string>;
  count: number;
}

/** Counts findings that repeat: the same rule, pointer and message apart from their numbers, or the same limit of a host. */
export class RepeatCounter {
  readonly repeats: Repeats[] = [];
  /** Findings past the limit that are like none shown. */
  unlisted = 0;
  readonly #kinds = new Map<string, Repeats[]>();

  /** Counts a finding, and says whether it is to be shown in full. */
  isNew(finding: Finding): boolean {
    const { line, rule, pointer, from, message } = finding;
    const isLimit = isHostRule(rule);
    const kind = isLimit ? rule : withoutNumbers(`${rule} ${from} ${pointer}`);
    const wording = isLimit ? "" : withoutNumbers(message);
    const shown = this.#kinds.get(kind) ?? [];
    const like = shown.find((each) => each.wording === wording) ?? shown[MAX_WORDINGS - 1];
    if (like) {
      like.count++;
      const subject = isLimit && /^[^"]{0,32}("[^"]+")/.exec(message)?.[1];
      if (subject && like.subjects.size < MAX_LISTED) like.subjects.add(subject);
      if (like.lines.size <= MAX_LISTED) like.lines.add(line);
    } else if (this.repeats.length >= MAX_SHOWN && !isLimit) {
      this.unlisted++;
    } else {
      const position = positionOf(finding);
      const first: Repeats = { position, rule, wording, lines: new Set(), subjects: new Set(), count: 0 };
      this.repeats.push(first);
      this.#kinds.set(kind, [...shown, first]);
      return true;
    }
    return false;
  }
}

export function positionOf({ file, line, column }: Finding): string {
  return `${printable(file)}:${line}:${column}:`;
}

export function describeRepeats({ rule, count, lines, subjects }: Repeats): string {
  const numbers = [...lines].map((line, index) => (index < MAX_LISTED ? line : "…")).join(", ");
  const such = subjects.size > 0 ? `, such as ${[...subjects].join(", ")}` : "";
  return `${formatNumber(count)} more like this (${rule}), on ${lines.size === 1 ? "line" : "lines"} ${numbers}${such}`;
}

function withoutNumbers(text: string): string {
  return text.replace(/\d+/g, "0");
}
