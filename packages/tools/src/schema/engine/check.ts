import { exactAt } from "../values.js";
import { ANY, INTEGER, typeOf } from "./json-types.js";

/** Gets only values of the types that its check cannot decide by type alone. */
// biome-ignore lint/suspicious/noExplicitAny: the check's sets of types say what the value is
export type Test = (value: any, type: number) => boolean;

/** A compiled keyword or subschema. Most values are decided by their type, without a call. */
export interface Check {
  /** The types that may pass. */
  readonly possible: number;
  /** The types that always pass. */
  readonly certain: number;
  /** The types of container that the test enters. Such a value passes only if all of it is plain JSON. */
  readonly enters: number;
  readonly test: Test;
}

/** The one place that makes checks, so that V8 gives them all one layout. */
export function newCheck(possible: number, certain: number, enters: number, test: Test): Check {
  return { possible, certain, enters, test };
}

const unreachable: Test = () => false;

export function typeCheck(types: number): Check {
  return newCheck(types, types, 0, unreachable);
}

/** A keyword that applies to some types, and lets the others pass. */
export function checkOn(types: number, test: Test, enters = 0): Check {
  return newCheck(ANY, ANY & ~types, enters, test);
}

export function passes(check: Check, value: unknown, type: number): boolean {
  return (check.certain & type) !== 0 || ((check.possible & type) !== 0 && check.test(value, type));
}

/** `value` is the member of `container` at `key`. The container is needed for the digits of a big integer. */
export function memberPasses(check: Check, value: unknown, container: object, key: string | number): boolean {
  const type = typeOf(value);
  if ((check.certain & type) !== 0) return true;
  if ((check.possible & type) === 0) return false;
  return check.test(type === INTEGER && !Number.isSafeInteger(value) ? exactAt(container, key) : value, type);
}
