// From core's source, since the generator runs before anything is built.
export { childPointer, keysOf } from "../../../../packages/core/src/json/pointer.js";

export function fail(pointer: string, reason: string): never {
  throw new Error(`${pointer}: ${reason}`);
}

export type Node = Record<string, unknown>;

export function isNode(value: unknown): value is Node {
  return typeof value === "object" && value !== null;
}
