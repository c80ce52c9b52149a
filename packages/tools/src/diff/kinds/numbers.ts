import { isMultiple } from "../../schema/values.js";
import { type Alternative, homeOf } from "../alternative.js";
import type { Numeric } from "../digits.js";
import { type KindRules, type Setting, settingGap } from "../gap.js";
import { type Limit, limitsOf, SPARE_VALUES } from "./limits.js";

/** -1 for the lower end and 1 for the upper, so that `side * value` grows outwards at both. */
type Side = -1 | 1;

interface Bound {
  readonly value: Numeric;
  readonly isExclusive: boolean;
  readonly limit: Limit;
}

export function isInteger(alternative: Alternative): boolean {
  return alternative.nodes.some(({ assertions: { type } }) => type !== undefined && ![type].flat().includes("number"));
}

function isWhole(alternative: Alternative): boolean {
  return isInteger(alternative) || limitsOf(alternative, "multipleOf").some(({ value }) => isMultiple(value, 1));
}

/** -1, 0 or 1. Exact between a number and a bigint, which `-` and `===` are not. */
function compare(first: Numeric, second: Numeric): number {
  return Number(first > second) - Number(first < second);
}

function boundOf(alternative: Alternative, side: Side): Bound | undefined {
  const bounds = [
    ...limitsOf(alternative, side < 0 ? "exclusiveMinimum" : "exclusiveMaximum"),
    ...limitsOf(alternative, side < 0 ? "minimum" : "maximum"),
  ].map((limit): Bound => {
    const isExclusive = limit.keyword.startsWith("exclusive");
    const outwards = side * Number(limit.value);
    if (!isWhole(alternative) || Math.abs(outwards) > Number.MAX_SAFE_INTEGER) {
      return { value: limit.value, isExclusive, limit };
    }
    return {
      value: side * (isExclusive ? Math.ceil(outwards) - 1 : Math.floor(outwards)) + 0,
      isExclusive: false,
      limit,
    };
  });
  return bounds.sort((a, b) => side * compare(a.value, b.value))[0];
}

function isPast(value: Numeric, bound: Bound, side: Side): boolean {
  const outwards = side * compare(value, bound.value);
  return outwards > 0 || (outwards === 0 && bound.isExclusive);
}

/** Numbers on both sides of an anchor, on the alternative's own steps first. */
function near(alternative: Alternative, anchor: Numeric): Numeric[] {
  const step = Math.max(0, ...limitsOf(alternative, "multipleOf").map(({ value }) => Number(value))) || 1;
  const offsets = [0, 1, -1, 2, -2, 3, -3, 4, 5, 6, 7, 8, 9, 10];
  if (typeof anchor === "bigint") {
    const wholeStep = BigInt(Math.ceil(step));
    return offsets.map((offset) => (anchor / wholeStep + BigInt(offset)) * wholeStep);
  }
  const steps = offsets.map((offset) => (Math.floor(anchor / step) + offset) * step);
  const ends = [boundOf(alternative, -1), boundOf(alternative, 1)]
    .flatMap((bound) => bound?.value ?? [])
    .filter((end) => typeof end === "number");
  return [
    // Multiplying by a decimal step leaves noise in the last digits.
    ...steps.map((value) => (Number.isInteger(step) ? value : Number(value.toPrecision(15)))),
    ...[0, 0.5, -0.5, 0.001, -0.001, 1e-7, anchor].map((offset) => anchor + offset),
    ...ends.flatMap((end) => [end, anchor / 2 + end / 2, anchor + (end - anchor) / 7]),
  ]
    .filter(Number.isFinite)
    .map((value) => value + 0);
}

function candidates(alternative: Alternative): Numeric[] {
  const ends = [boundOf(alternative, -1), boundOf(alternative, 1)].flatMap((bound) => bound?.value ?? []);
  return [...new Set([1, ...ends].flatMap((anchor) => near(alternative, anchor)))];
}

/** Objects and lists turn a bigint into JSON as they take it in. */
function asJson(numbers: Numeric[]): number[] {
  return numbers as number[];
}

function typeSetting(alternative: Alternative, text: string): Setting {
  return { keyword: "type", text, pointer: homeOf(alternative) };
}

export const numberRules: KindRules = {
  isEmpty(alternative) {
    const [lower, upper] = [boundOf(alternative, -1), boundOf(alternative, 1)];
    return !!lower && !!upper && (isPast(lower.value, upper, 1) || isPast(upper.value, lower, -1));
  },

  *candidates(alternative) {
    yield* asJson(candidates(alternative));
    const start = Math.ceil(Number(boundOf(alternative, -1)?.value ?? 0));
    for (let offset = 0; offset < SPARE_VALUES; offset++) yield start + offset;
  },

  *gaps(source, target) {
    if (isInteger(target) && !isWhole(source)) {
      const fractions = () => asJson(candidates(source).filter((value) => !isMultiple(value, 1)));
      yield settingGap(typeSetting(source, "number"), typeSetting(target, "integer"), fractions);
    }
    for (const side of [-1, 1] as const) {
      const [own, bound] = [boundOf(source, side), boundOf(target, side)];
      if (!bound) continue;
      const stated: Bound = {
        ...bound,
        value: bound.limit.value,
        isExclusive: bound.limit.keyword.startsWith("exclusive"),
      };
      if (own && (!isPast(own.value, stated, side) || (own.isExclusive && compare(own.value, stated.value) === 0)))
        continue;
      const past = () => asJson(near(source, stated.value).filter((value) => isPast(value, stated, side)));
      yield settingGap(own?.limit, bound.limit, past);
    }
    const steps = limitsOf(source, "multipleOf");
    for (const step of limitsOf(target, "multipleOf")) {
      const divides = (value: Numeric): boolean => isMultiple(value, step.value);
      if ((isWhole(source) && divides(1)) || steps.some(({ value }) => divides(value))) continue;
      yield settingGap(steps[0], step, () => asJson(candidates(source).filter((value) => !divides(value))));
    }
  },
};
