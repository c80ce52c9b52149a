import type { Revision } from "@mcp-schema/all";
import { rules } from "../../rule-list.js";
import type { Checked, ConnectionLinter } from "../../traffic/connection-linter.js";
import type { Assume } from "../../traffic/version-finder.js";
import type { Reading } from "../../transcript-line.js";
import type { Finding, Position, Side } from "../../types.js";
import { counted } from "../../words.js";
import type { Entry, Problem } from "../formats/item.js";
import type { Source, Span } from "../text/source.js";

/** The mark of an entry: where it stands in the input. It leaves out the parsed message, so that keeping it costs less. */
export interface EntryMark {
  readonly source: Source;
  readonly root: string;
  /** Undefined for a bare message. */
  readonly from: Side | undefined;
  /** Where `source` is only a part of the message: the place of the one finding that has this mark. */
  readonly span?: Span;
}

/** What a report holds each entry to. */
export interface Check {
  readonly assume?: Assume;
  /** Whether it takes the place of the linter's rules. */
  readonly replacesRules?: boolean;
  check(entry: Entry, reading: Reading, position: Position, linter: ConnectionLinter): Verdict;
  /** Remarks for the end, such as what it could check only in part. */
  lastNotes?(): (string | false | undefined)[];
}

export interface Verdict extends Checked {
  /** For a value of a tool file: how many tools it holds. */
  readonly tools?: number | undefined;
}

const LINKS = new Map(rules.map((rule) => [rule.id, rule.links]));

export function markOf({ source, root = "", envelope }: Entry): EntryMark {
  return { source, root, from: envelope?.from };
}

/** The parts of a problem that place it at `pointer` in an entry's message. */
export function within(
  { source, root, from, span }: EntryMark,
  pointer: string,
): Omit<Problem, "rule" | "level" | "message"> {
  return { source, from, pointer, at: span ?? root + pointer };
}

/** A finding with an empty `link` has no page to name, and one without gets that of its rule. */
export function problemOf({ rule, level, message, pointer, link, mark }: Finding, revision: Revision): Problem {
  return {
    rule,
    level,
    message,
    link: (link ?? LINKS.get(rule)?.[revision]) || undefined,
    ...within(mark as EntryMark, pointer),
  };
}

/** Holds messages to the linter's rules. */
export class RuleCheck implements Check {
  #checkedAlone = 0;

  check(_: Entry, reading: Reading, position: Position, linter: ConnectionLinter): Verdict {
    const checked = linter.push(reading, position);
    if (!checked.from) this.#checkedAlone++;
    return checked;
  }

  lastNotes(): (string | false)[] {
    return [
      this.#checkedAlone > 0 &&
        `${counted(this.#checkedAlone, "message")} could have come from either side, so each was checked on its own; ` +
          'write {"from":…,"message":…} lines, or pass --from',
    ];
  }
}
