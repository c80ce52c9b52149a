// The comparisons that TypeBox makes inexactly, or at a cost that a budget cannot see.
import { canonical, isContainer } from "@mcp-schema/core/internal";
import type { Budget } from "./budget.js";

/** Compares the decimals that JSON wrote: in binary, 19.99 is no multiple of 0.01. */
export function isMultiple(value: number, divisor: number): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(divisor)) return value % divisor === 0;
  const [top, topExponent] = decimal(value);
  const [bottom, bottomExponent] = decimal(divisor);
  const scale = 10n ** BigInt(Math.abs(topExponent - bottomExponent));
  return (topExponent > bottomExponent ? (top * scale) % bottom : top % (bottom * scale)) === 0n;
}

function decimal(value: number): [digits: bigint, exponent: number] {
  const [mantissa = "", exponent] = value.toExponential().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  return [BigInt(whole + fraction), Number(exponent) - fraction.length];
}

export function memberTest(options: readonly unknown[]): (value: unknown, budget: Budget) => boolean {
  const scalars = new Set(options.filter((option) => !isContainer(option)));
  const containers = new Set(options.filter(isContainer).map(canonical));
  return (value, budget) =>
    isContainer(value) ? containers.size > 0 && containers.has(meteredText(value, budget)) : scalars.has(value);
}

/** The indices of two equal items. Sorts, since V8 does not hash long strings. */
export function findRepeat(items: readonly unknown[], budget: Budget): [number, number] | undefined {
  const texts = items.map((item) => meteredText(item, budget));
  const repeated = [...texts].sort().find((text, index, sorted) => text === sorted[index + 1]);
  if (repeated === undefined) return undefined;
  const first = texts.indexOf(repeated);
  return [first, texts.indexOf(repeated, first + 1)];
}

function meteredText(value: unknown, budget: Budget): string {
  const text = canonical(value);
  budget.spend(1 + text.length / (isContainer(value) ? 8 : 64));
  return text;
}

/** A copy in which `"toString" in object` is false. */
export function withoutPrototypes(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutPrototypes);
  if (!isContainer(value)) return value;
  const copy: Record<string, unknown> = Object.create(null);
  for (const key of Object.keys(value)) copy[key] = withoutPrototypes(value[key]);
  return copy;
}
