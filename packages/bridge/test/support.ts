// Inner loops use node:assert, which costs a fraction of `expect`.
import { deepStrictEqual, strictEqual } from "node:assert";
import { isDeepStrictEqual } from "node:util";
import { shapeOf, stringify } from "@mcp-schema/core";
import fc from "fast-check";

export const up = { from: "2025-11-25", to: "2026-07-28" } as const;
export const down = { from: "2026-07-28", to: "2025-11-25" } as const;

export const plain = (value) => JSON.parse(stringify(value));
export const summary = ({ changes }) => changes.map(({ kind, pointer }) => `${kind} ${pointer}`);

export function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error("nothing was thrown");
}

export function deepFreeze(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const below = (pointer, key) => `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;

/** Every difference has a change of the right kind at its pointer or above, and every change marks a difference. */
export function expectAccounted(input, { value, changes }) {
  const unseen = new Map(changes.map(({ pointer, kind }) => [pointer, kind]));
  strictEqual(unseen.size, changes.length);
  function compare(before, after, pointer) {
    if (unseen.has(pointer)) {
      strictEqual(isDeepStrictEqual(before, after), false, pointer);
      strictEqual(unseen.get(pointer), before === undefined ? "added" : after === undefined ? "removed" : "replaced");
      for (const other of unseen.keys()) if (`${other}/`.startsWith(`${pointer}/`)) unseen.delete(other);
    } else if (Array.isArray(before) && Array.isArray(after)) {
      let next = 0;
      for (const [index, item] of before.entries()) {
        const place = `${pointer}/${index}`;
        compare(item, unseen.get(place) === "removed" ? undefined : after[next++], place);
      }
      strictEqual(after.length, next, pointer);
    } else if (isObject(before) && isObject(after)) {
      const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
      for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
        compare(own(before, key), own(after, key), below(pointer, key));
      }
    } else strictEqual(after, before, pointer);
  }
  compare(plain(input), plain(value), "");
  deepStrictEqual([...unseen], []);
}

// Keys that mean something to JavaScript, to JSON Pointer, to JSON Schema or to the other revision.
const keys = fc.constantFrom(
  ...["x", "a/b~c", "__proto__", "constructor", "toJSON", "type", "properties", "required", "$ref", "result"],
  ...["resultType", "ttlMs", "cacheScope", "task", "requestState", "execution", "_meta", "id"],
  ...["protocolVersion", "clientCapabilities", "serverInfo", "subscriptionId"].map(
    (k) => `io.modelcontextprotocol/${k}`,
  ),
);
const entries = (values, maxLength) => fc.array(fc.tuple(keys, values), { maxLength });
const scalars = fc.constantFrom(null, true, false, 0, 7, -1.5, "", "#", "object", "complete", "public");
export const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    scalars,
    fc.array(tie("json"), { maxLength: 2 }),
    entries(tie("json"), 2).map(Object.fromEntries),
  ),
}));

/** Valid values of a definition. `spoil` may swap any part for something else. */
export function valuesOf(definition, spoil = (arbitrary) => arbitrary) {
  const build = (shape) => spoil(buildValid(shape));
  function buildValid(shape) {
    switch (shape.kind) {
      case "named":
        return shape.name === "JSONValue" ? json : buildValid(shape.shape);
      case "any":
        return json;
      case "string":
        return fc.constantFrom("", "a", "é\n");
      case "boolean":
        return fc.boolean();
      case "null":
        return fc.constant(null);
      case "number":
      case "integer":
        return fc.integer({ min: shape.min ?? -5, max: shape.max ?? 5 });
      case "literal":
        return fc.constantFrom(...shape.values);
      case "list":
        return fc.array(build(shape.item), { maxLength: 2 });
      case "union":
        return fc.oneof(...shape.members.map(buildValid));
      default: {
        const fields = [...shape.fields].map(([key, field]) => {
          const value = key === "resultType" ? spoil(fc.constant("complete")) : build(field.shape);
          return [key, field.required ? value : fc.oneof(fc.constant(undefined), value)];
        });
        return fc.tuple(fc.record(Object.fromEntries(fields)), entries(build(shape.rest), 2)).map(([known, extra]) => ({
          ...Object.fromEntries(Object.entries(known).filter(([, value]) => value !== undefined)),
          ...Object.fromEntries(extra.filter(([k]) => !shape.fields.has(k))),
        }));
      }
    }
  }
  return buildValid(shapeOf(definition));
}
