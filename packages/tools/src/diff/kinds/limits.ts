import { limitOf } from "../../schema/node.js";
import type { Alternative } from "../alternative.js";
import type { Numeric } from "../digits.js";
import { type Gap, type Setting, settingGap } from "../gap.js";

type Measure = "Length" | "Items" | "Properties";
type NumericKeyword =
  `${"min" | "max"}${Measure}` | "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf";

export interface Limit extends Setting {
  readonly value: Numeric;
}

/** Both ends are included. */
export interface Range {
  readonly min: number;
  readonly max: number;
}

/** Examples stay below this many characters, items or properties. */
export const MAX_EXAMPLE_SIZE = 100_001;
/** How many more texts or numbers there are to draw on, for a list whose items must differ. */
export const SPARE_VALUES = 256;

export function limitsOf({ nodes }: Alternative, keyword: NumericKeyword): Limit[] {
  return nodes.flatMap((node) => {
    const value = limitOf(node, keyword) as Numeric | undefined;
    return value === undefined ? [] : { keyword, value, text: `${value}`, pointer: `${node.pointer}/${keyword}` };
  });
}

function tightest(alternative: Alternative, end: "min" | "max", measure: Measure): Limit | undefined {
  return limitsOf(alternative, `${end}${measure}`)
    .sort((a, b) => Number(a.value) - Number(b.value))
    .at(end === "min" ? -1 : 0);
}

export function statedRange(alternative: Alternative, measure: Measure): Range {
  return {
    min: Number(tightest(alternative, "min", measure)?.value ?? 0),
    max: Number(tightest(alternative, "max", measure)?.value ?? Infinity),
  };
}

/**
 * The gaps of a target that allows fewer sizes than `range`, which is the source's.
 * `examplesIn` gives the source's values with a size in a range, or nothing where it is proven that there are none.
 */
export function* sizeGaps(
  source: Alternative,
  target: Alternative,
  measure: Measure,
  range: Range,
  examplesIn: (range: Range) => Gap["examples"] | undefined,
): Generator<Gap> {
  const allowed = statedRange(target, measure);
  const lost = {
    min: { min: range.min, max: Math.min(range.max, allowed.min - 1) },
    max: { min: Math.max(range.min, allowed.max + 1), max: range.max },
  };
  for (const end of ["min", "max"] as const) {
    const examples = lost[end].min <= lost[end].max && lost[end].min < Infinity && examplesIn(lost[end]);
    if (examples) yield settingGap(tightest(source, end, measure), tightest(target, end, measure), examples);
  }
}
