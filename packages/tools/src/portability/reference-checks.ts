// Checks of `$ref`.
import { at, type Check, onEach, usesOf } from "./check.js";
import { type Members, type Place, targetOf } from "./subschemas.js";

const rootOf = (place: Place): Members => (place.parent ? rootOf(place.parent) : place.schema);

export const refWithSiblings: Check = onEach(
  "ref-with-siblings",
  ({ schema, pointer, parent }) =>
    !!parent &&
    "$ref" in schema &&
    Object.keys(schema).length > 1 &&
    at(
      pointer,
      '"$ref" has other keywords beside it',
      "Move them into the definition, or write the definition out here",
    ),
);

export const refUnsupported: Check = onEach("ref-unsupported", (place) =>
  usesOf(
    (name) => name === "$ref" || name === "$defs",
    place,
    () => "Write each definition out where it is used",
  ),
);

export const refNotLocal: Check = onEach(
  "ref-not-local",
  (place) =>
    "$ref" in place.schema &&
    !targetOf(place.schema, rootOf(place)) &&
    at(`${place.pointer}/$ref`, '"$ref" is no pointer to an object in this schema', 'Write it as "#/$defs/Name"'),
);

export const refDescribedTwice: Check = onEach(
  "ref-described-twice",
  (place) =>
    "description" in place.schema &&
    "$ref" in place.schema &&
    targetOf(place.schema, rootOf(place))?.description !== undefined &&
    at(place.pointer, '"$ref" has a "description" beside it, and its target has one too', "Keep one of the two"),
);

export const recursion: Check = {
  id: "recursion",
  ofTool({ input }) {
    const references = input.filter(({ schema }) => "$ref" in schema);
    const waiting = new Map<Members | undefined, Place[]>();
    const within = new Map<Members | undefined, number>();
    const targets = new Map(references.map((place) => [place, targetOf(place.schema, rootOf(place))]));
    for (const [place, target] of targets) {
      if (!waiting.has(target)) waiting.set(target, []);
      waiting.get(target)?.push(place);
      for (const schema of around(place)) within.set(schema, (within.get(schema) ?? 0) + 1);
    }
    // A reference is finite once all those within its target are. A queue, since chains can outgrow the call stack.
    const finite = new Set(references.filter((place) => !within.has(targets.get(place))));
    for (const place of finite) {
      for (const schema of around(place)) {
        within.set(schema, (within.get(schema) ?? 0) - 1);
        if (within.get(schema) === 0) for (const next of waiting.get(schema) ?? []) finite.add(next);
      }
    }
    const advice = "Write out as many levels as are needed";
    return references
      .filter((place) => !finite.has(place))
      .map(({ pointer }) => at(`${pointer}/$ref`, '"$ref" leads to a recursive schema', advice));
  },
};

/** A subschema and those that hold it, up to the root or a definition. */
function around({ schema, parent, keyword }: Place): Members[] {
  return !parent || keyword === "$defs" || keyword === "definitions" ? [schema] : [schema, ...around(parent)];
}
