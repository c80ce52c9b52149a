// Exact comparisons of JSON values.
import { canonical, canonicalAt, digitsIn, isContainer } from "@mcp-schema/core/internal";
import type { Budget } from "./budget.js";

/** Up to this many short scalars, a set finds repeats in bounded time. */
const MAX_HASHED = 256;

/** A member of an object or a list. An integer beyond 2^53 whose digits core has kept comes as a bigint. */
export function exactAt(container: object, key: string | number): unknown {
  const value = (container as Record<string, unknown>)[key];
  if (typeof value !== "number" || Number.isSafeInteger(value)) return value;
  const digits = digitsIn(container)?.get(`${key}`);
  return digits && Number(digits) === value ? BigInt(digits) : value;
}

/** Makes a number beyond 2^53 the bigint that JSON would write for it, so that it compares with kept digits. */
export function comparable<Value>(value: Value): Value | bigint {
  if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  return BigInt(canonicalAt([value], 0));
}

/** Compares the decimals that JSON wrote: in binary, 19.99 is no multiple of 0.01. */
export function isMultiple(value: number | bigint, divisor: number | bigint): boolean {
  if (Number.isSafeInteger(value) && Number.isSafeInteger(divisor)) return Number(value) % Number(divisor) === 0;
  const [top, topExponent] = decimal(value);
  const [bottom, bottomExponent] = decimal(divisor);
  const scale = 10n ** BigInt(Math.abs(topExponent - bottomExponent));
  return (topExponent > bottomExponent ? (top * scale) % bottom : top % (bottom * scale)) === 0n;
}

function decimal(value: number | bigint): [digits: bigint, exponent: number] {
  if (typeof value === "bigint") return [value, 0];
  const [mantissa = "", exponent] = value.toExponential().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  return [BigInt(whole + fraction), Number(exponent) - fraction.length];
}

export function codePointsIn(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; count++) index += (text.codePointAt(index) as number) > 0xffff ? 2 : 1;
  return count;
}

/** The indices of two equal items. */
export function findRepeat(items: readonly unknown[], budget: Budget): [number, number] | undefined {
  budget.spend(items.length);
  if (items.length <= MAX_HASHED && items.every(isShortScalar) && new Set(items).size === items.length)
    return undefined;
  // Sorts, since V8 does not hash long strings.
  const texts = items.map((item, index) => paidFor(canonicalAt(items, index), item, budget));
  const repeated = [...texts].sort().find((text, index, sorted) => text === sorted[index + 1]);
  if (repeated === undefined) return undefined;
  const first = texts.indexOf(repeated);
  return [first, texts.indexOf(repeated, first + 1)];
}

export function meteredCanonical(value: unknown, budget: Budget): string {
  return paidFor(canonical(value), value, budget);
}

function paidFor(text: string, value: unknown, budget: Budget): string {
  budget.spend(1 + text.length / (isContainer(value) ? 8 : 64));
  return text;
}

function isShortScalar(value: unknown): boolean {
  return typeof value === "string" ? value.length <= MAX_HASHED : !isContainer(value);
}
