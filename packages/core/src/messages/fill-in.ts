import { merge } from "../json/copy.js";
import { type Container, isObject } from "../json/value.js";
import { type Known, learnMembers } from "../known.js";

/**
 * Plain JSON with `value` at a path, unless it has something there already. `given` itself is not changed, and what is
 * no object on the way is left for validation to refuse.
 */
export function fillIn(
  given: unknown,
  [key, ...rest]: readonly string[],
  value: unknown,
  known: Known | undefined,
): unknown {
  if (key === undefined) return given === undefined ? value : given;
  const object = given === undefined ? {} : given;
  if (value === undefined || !isObject(object)) return given;
  const member = fillIn(object[key], rest, value, known);
  if (member === object[key]) return object;
  // Where `object` stands for a record, the records inside it stay shared.
  if (known) learnMembers(known, object);
  return merge(object, { [key]: member } as Container);
}
