// Further conditions on a string or a list. Only `interpret.ts` reads them, so only an extension's definitions have any.
import type { Shape } from "./shape.js";

/** `expected` says in words what the pattern takes. An issue does not quote the value, which may be a secret. */
export function matching(pattern: string, expected: string): Shape {
  const regExp = new RegExp(pattern, "u");
  return { kind: "string", constraint: { holds: (value) => regExp.test(value as string), expected } };
}

export function atLeast(list: Shape, count: number): Shape {
  const expected = `${count} or more items`;
  return { ...list, constraint: { holds: (value) => (value as unknown[]).length >= count, expected } } as Shape;
}
