import { digitsIn, isUnsafe } from "./digits.js";
import { isContainer } from "./value.js";

/** Text that is equal for equal JSON values, whatever the order of their keys. Big integers count by their digits. */
export function canonical(value: unknown): string {
  if (!isContainer(value)) return JSON.stringify(value) ?? "";
  if (Array.isArray(value)) return `[${value.map((_, index) => canonicalAt(value, index)).join()}]`;
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonicalAt(value, key)}`).join()}}`;
}

/** The `canonical` text of a member. A big integer needs this form, because its container keeps its digits. */
export function canonicalAt(container: object, key: string | number): string {
  const value = (container as Record<string, unknown>)[key];
  if (typeof value !== "number" || !isUnsafe(value) || !Number.isFinite(value)) return canonical(value);
  const digits = digitsIn(container)?.get(`${key}`);
  return digits && Number(digits) === value ? digits : writtenOut(value);
}

/** A big integer as JSON writes it, without an exponent. `BigInt` would give other digits: those of its binary value. */
function writtenOut(value: number): string {
  const [mantissa = "", exponent] = Math.abs(value).toExponential().split("e");
  return (value < 0 ? "-" : "") + mantissa.replace(".", "").padEnd(Number(exponent) + 1, "0");
}

export function isEqual(a: unknown, b: unknown): boolean {
  return a === b || (isContainer(a) && isContainer(b) && canonical(a) === canonical(b));
}
