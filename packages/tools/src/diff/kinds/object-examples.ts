import type { JsonObject, JsonValue } from "@mcp-schema/core";
import { type Alternative, nodeOf } from "../alternative.js";
import { withDigits } from "../digits.js";
import type { Reasoner } from "../gap.js";
import { filter, take } from "../sequences.js";
import { MAX_EXAMPLE_SIZE, statedRange } from "./limits.js";
import { declaredBy, memberAt, namesOf, patternsOf, requiredBy } from "./members.js";
import { textsFor } from "./strings.js";

const VARIED_VALUES = 4;
/** How many names may turn out unfit while an object is filled up. */
const SPARE_NAMES = 20;
export const TEXT = /* @__PURE__ */ nodeOf({ type: "string" });

/** Names that an object may have besides those that it declares. */
export function* freeNames(object: Alternative, reasoner: Reasoner): Generator<string> {
  const isOpen = reasoner.inhabited(memberAt(object, new Set(), "source", reasoner)).length > 0;
  if (isOpen) yield "extra";
  if (namesOf(object).length > 0) yield* reasoner.samples([...namesOf(object), TEXT]) as Iterable<string>;
  for (const pattern of patternsOf(object)) {
    yield* textsFor({ min: 0, max: Infinity, matching: [pattern], avoiding: [] }, reasoner);
  }
  if (!isOpen) return;
  const count = namesOf(object).length > 0 ? 0 : MAX_EXAMPLE_SIZE;
  for (let index = 2; index < count; index++) yield `extra${index}`;
}

/** The required properties and the given ones, filled up to `size` with others, if that can be done. */
export function* objectWith(
  object: Alternative,
  given: ReadonlyMap<string, JsonValue>,
  reasoner: Reasoner,
  size = statedRange(object, "Properties").min,
): Generator<JsonObject> {
  if (size > MAX_EXAMPLE_SIZE) return;
  const members = new Map<string, JsonValue>();
  const add = (key: string): boolean => {
    const value = given.has(key) ? given.get(key) : reasoner.firstSample(memberAt(object, key, "source", reasoner));
    if (value !== undefined) members.set(key, value);
    return value !== undefined;
  };
  if (![...requiredBy(object).keys(), ...given.keys()].every(add)) return;
  if (members.size < size) {
    const names = [...declaredBy(object).keys(), ...take(freeNames(object, reasoner), 2 * size + SPARE_NAMES)];
    reasoner.effort.spend(names.length / 8);
    for (const key of names) if (add(key) && members.size >= size) break;
  }
  yield withDigits(Object.fromEntries(members));
}

/** The plainest object, then each property added or varied, then one with all that it declares. */
export function* objectCandidates(object: Alternative, reasoner: Reasoner): Generator<JsonObject> {
  const [plainest] = objectWith(object, new Map(), reasoner);
  if (!plainest) return;
  yield plainest;
  const declared = declaredBy(object);
  reasoner.effort.spend(declared.size / 8);
  const keys = new Set([...declared.keys(), ...requiredBy(object).keys(), ...take(freeNames(object, reasoner), 2)]);
  for (const key of keys) {
    for (const value of take(reasoner.samples(memberAt(object, key, "source", reasoner)), VARIED_VALUES)) {
      yield* objectWith(object, new Map([[key, value]]), reasoner);
    }
  }
  yield* objectWith(object, new Map(), reasoner, declared.size);
}

/** An object of the alternative that has this property, if one is found. */
export function objectAround(
  object: Alternative,
  key: string,
  value: JsonValue,
  reasoner: Reasoner,
): Iterable<JsonValue> {
  function* tries(): Generator<JsonObject> {
    yield* objectWith(object, new Map([[key, value]]), reasoner);
    // A condition or an exclusion may ask for more than the required properties.
    const pinned = reasoner.inhabited(
      [nodeOf({ properties: { [key]: withDigits({ const: value }) }, required: [key] })],
      object,
    );
    for (const each of pinned) yield* take(reasoner.samplesOf(each), 1) as Iterable<JsonObject>;
  }
  return take(
    filter(tries(), (each) => reasoner.judge.admits(object, each) !== false),
    1,
  );
}
