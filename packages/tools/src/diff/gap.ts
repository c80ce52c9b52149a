import type { JsonValue } from "@mcp-schema/core";
import type { Alternative, Schema } from "./alternative.js";
import type { Effort } from "./effort.js";
import type { Judge } from "./judge.js";

/** A way in which a source schema is not plainly within a target schema. Either may be the earlier one. */
export interface Gap {
  /**
   * - suspect: the target may refuse values of the source. Only a confirmed example makes that certain.
   * - undeclared: the target does not declare a property that callers may send.
   * - remark: a difference that refuses nothing.
   */
  readonly weight: "suspect" | "undeclared" | "remark";
  /** Where in a value, such as `.edits[].op`. */
  readonly path: string;
  /** The change in words, if it went from the source to the target. */
  readonly narrowed: string;
  /** The same, if it went from the target to the source. */
  readonly widened: string;
  /** A pointer into each side that has the thing in question. */
  readonly source: string | undefined;
  readonly target: string | undefined;
  /** Why no example can settle a suspect. */
  readonly doubt?: string;
  /** Values that may show the gap, the likeliest first. */
  examples(): Iterable<JsonValue>;
}

/** With "declared", values are taken to hold only what the source declares. With "all", nothing is assumed. */
export type Senders = "declared" | "all";

/** What the rules for one kind of value may ask about its parts. */
export interface Reasoner {
  readonly judge: Judge;
  readonly effort: Effort;
  /** Without a suspect among them, the target accepts every value of the source. */
  gaps(source: Schema, target: Schema, senders: Senders): readonly Gap[];
  /** The same for one alternative and those that may together hold it. */
  cover(source: Alternative, targets: readonly Alternative[], senders: Senders): readonly Gap[];
  /** A schema's alternatives, or the parts of one that it accepts, without those that are proven to be empty. */
  inhabited(schema: Schema, within?: Alternative): readonly Alternative[];
  /** All of an alternative's values, where it lists them or its kind has few. */
  valuesOf(alternative: Alternative): readonly JsonValue[] | undefined;
  samples(schema: Schema): Iterable<JsonValue>;
  samplesOf(alternative: Alternative): Iterable<JsonValue>;
  firstSample(schema: Schema): JsonValue | undefined;
}

/** How the keywords of one kind of value are compared. */
export interface KindRules {
  /** True only where that is proven. */
  isEmpty(alternative: Alternative, reasoner: Reasoner): boolean;
  /** Values that the alternative may accept, the plainest first. */
  candidates(alternative: Alternative, reasoner: Reasoner): Iterable<JsonValue>;
  gaps(source: Alternative, target: Alternative, reasoner: Reasoner, senders: Senders): Iterable<Gap>;
}

/** A keyword as one side has it. */
export interface Setting {
  readonly keyword: string;
  readonly text: string;
  readonly pointer: string | undefined;
}

export function noExamples(): JsonValue[] {
  return [];
}

export function settingGap(source: Setting | undefined, target: Setting | undefined, examples: Gap["examples"]): Gap {
  const [narrowed, widened] = [describeChange(source, target), describeChange(target, source)];
  return { weight: "suspect", path: "", narrowed, widened, source: source?.pointer, target: target?.pointer, examples };
}

export function describeChange(before: Setting | undefined, after: Setting | undefined): string {
  if (!before || !after) {
    const { keyword, text } = (before ?? after) as Setting;
    return `${keyword} ${text} was ${before ? "removed" : "added"}`;
  }
  if (before.keyword !== after.keyword) return `${before.keyword} ${before.text} became ${after.keyword} ${after.text}`;
  // Long values are shortened, and may differ only in what is cut off.
  return `${before.keyword} changed${before.text === after.text ? "" : ` from ${before.text} to ${after.text}`}`;
}

/** A gap of a part, as one of the whole. `wholes` puts an example of the part into values of the whole. */
export function within(step: string, gap: Gap, wholes: (part: JsonValue) => Iterable<JsonValue>): Gap {
  return {
    ...gap,
    path: step + gap.path,
    *examples() {
      for (const part of gap.examples()) yield* wholes(part);
    },
  };
}

/** The same for a gap that is reached along several paths, as in a shared or recursive definition. */
export function identityOf({ weight, narrowed, source, target }: Gap): string {
  return `${weight} ${source} ${target} ${narrowed}`;
}

export function* examplesOf(gaps: readonly Gap[]): Generator<JsonValue> {
  for (const gap of gaps) yield* gap.examples();
}

export function isSuspect(gap: Gap): boolean {
  return gap.weight === "suspect";
}
