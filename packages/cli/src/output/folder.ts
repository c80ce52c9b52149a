import { isHostRule } from "@mcp-schema/lint/internal";
import type { Finding } from "./format.js";

/** How many differently worded findings of one rule at one pointer are shown in full. */
const MAX_WORDINGS = 3;
/** How many findings of one file are shown in full. */
const MAX_SHOWN = 200;
const MAX_LINES = 5;

/** A finding that was shown, and those that were folded into it. */
export interface Repeats {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly rule: string;
  readonly wording: string;
  count: number;
  /** For a host's limit: the first few keywords or names that break it. */
  readonly subjects: Set<string>;
  readonly lines: number[];
  hasMoreLines: boolean;
}

/** Tells new findings from repeats: the same rule, pointer and message, apart from their numbers, or the same limit of a host. */
export class Folder {
  readonly repeats: Repeats[] = [];
  /** Findings past the limit that are like none shown. */
  unlisted = 0;
  readonly #kinds = new Map<string, Repeats[]>();

  /** Counts a finding, and says whether it is to be left out. */
  fold({ file, place: { line, column }, rule, pointer, from, message }: Finding): boolean {
    const isLimit = isHostRule(rule);
    const kind = isLimit ? rule : withoutNumbers(`${rule} ${from} ${pointer}`);
    const wording = isLimit ? "" : withoutNumbers(message);
    const shown = this.#kinds.get(kind) ?? [];
    const like = shown.find((each) => each.wording === wording) ?? shown[MAX_WORDINGS - 1];
    if (like) {
      like.count++;
      const subject = isLimit && /^[^"]{0,32}("[^"]+")/.exec(message)?.[1];
      if (subject && like.subjects.size <= MAX_LINES) like.subjects.add(subject);
      if (like.lines.includes(line)) return true;
      if (like.lines.length < MAX_LINES) like.lines.push(line);
      else like.hasMoreLines = true;
      return true;
    }
    if (this.repeats.length >= MAX_SHOWN && !isLimit) {
      this.unlisted++;
      return true;
    }
    const first = {
      file,
      line,
      column,
      rule,
      wording,
      count: 0,
      subjects: new Set<string>(),
      lines: [],
      hasMoreLines: false,
    };
    this.repeats.push(first);
    this.#kinds.set(kind, [...shown, first]);
    return false;
  }
}

function withoutNumbers(text: string): string {
  return text.replace(/\d+/g, "0");
}
