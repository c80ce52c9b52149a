// Moves members between objects and lists, whatever their names, and with the digits of big integers.
// On its way, such an integer is a bigint.
import { digitsIn, setDigits } from "@mcp-schema/core/internal";
import { exactAt } from "./values.js";

export type Members = Record<string, unknown>;

/** `container` is a new one: a copy shares its digits with the original. */
export function write(container: object, key: string | number, member: unknown): void {
  let value = member;
  if (typeof member === "bigint") {
    value = Number(member);
    setDigits(container, (digitsIn(container) ?? new Map()).set(`${key}`, `${member}`));
  }
  // Assignment would run the setter of `__proto__`.
  if (key in Object.prototype) {
    Object.defineProperty(container, key, { value, writable: true, enumerable: true, configurable: true });
  } else (container as Members)[key] = value;
}

export function entriesOf(container: object): [key: string, member: unknown][] {
  return Object.keys(container).map((key) => [key, exactAt(container, key)]);
}

/** Leaves out the members that are `undefined`. */
export function objectOf(entries: Iterable<readonly [key: string, member: unknown]>): Members {
  const object: Members = {};
  for (const [key, member] of entries) if (member !== undefined) write(object, key, member);
  return object;
}

export function itemsOf(list: readonly unknown[]): unknown[] {
  return list.map((_, index) => exactAt(list, index));
}

export function listOf(members: readonly unknown[]): unknown[] {
  const list: unknown[] = [];
  for (const member of members) write(list, list.length, member);
  return list;
}

/** As a spread does, but a member that is `undefined` takes the earlier one away. */
export function merged(...objects: readonly object[]): Members {
  const result: Members = {};
  for (const object of objects) {
    for (const key of Object.keys(object)) {
      const member = exactAt(object, key);
      if (member !== undefined) write(result, key, member);
      else delete result[key];
    }
  }
  return result;
}
