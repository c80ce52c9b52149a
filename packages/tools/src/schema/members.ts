// Moves members between objects and lists, whatever their names, and with the digits of big integers.
import { digitsIn, setDigits } from "@mcp-schema/core/internal";

export type Members = Record<string, unknown>;

/** An integer past 2^53 on its way from one container, which knew its digits, to another. */
export class BigInteger {
  constructor(
    readonly value: number,
    readonly digits: string,
  ) {}
}

export function read(container: object, key: string | number): unknown {
  const value = (container as Members)[key];
  if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  const digits = digitsIn(container)?.get(`${key}`);
  return digits ? new BigInteger(value, digits) : value;
}

/** `container` is a new one: a copy shares its digits with the original. */
export function write(container: object, key: string | number, member: unknown): void {
  let value = member;
  if (member instanceof BigInteger) {
    value = member.value;
    setDigits(container, (digitsIn(container) ?? new Map()).set(`${key}`, member.digits));
  }
  // Assignment would run the setter of `__proto__`.
  if (key in Object.prototype) {
    Object.defineProperty(container, key, { value, writable: true, enumerable: true, configurable: true });
  } else (container as Members)[key] = value;
}

export function entriesOf(container: object): [key: string, member: unknown][] {
  return Object.keys(container).map((key) => [key, read(container, key)]);
}

/** Leaves out the members that are `undefined`. */
export function objectOf(entries: Iterable<readonly [key: string, member: unknown]>): Members {
  const object: Members = {};
  for (const [key, member] of entries) if (member !== undefined) write(object, key, member);
  return object;
}

export function itemsOf(list: readonly unknown[]): unknown[] {
  return list.map((_, index) => read(list, index));
}

export function listOf(members: readonly unknown[]): unknown[] {
  const list: unknown[] = [];
  for (const member of members) write(list, list.length, member);
  return list;
}

/** As a spread does, but a member that is `undefined` takes the earlier one away. */
export function merged(...objects: readonly object[]): Members {
  return objectOf(new Map(objects.flatMap(entriesOf)));
}

/** A member as `JSON.parse` gives it. */
export function rounded(member: unknown): unknown {
  return member instanceof BigInteger ? member.value : member;
}
