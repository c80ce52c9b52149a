// Inner loops use node:assert, which costs a fraction of `expect`.
import { deepStrictEqual, strictEqual } from "node:assert";
import { forVersion, REVISIONS } from "@mcp-schema/all";
import { shapeOf } from "@mcp-schema/core/codegen";
import fc from "fast-check";
import { describe, expect, test } from "vitest";

const key = fc.oneof(
  fc.string({ maxLength: 3 }).map((text) => `x${text}`),
  fc.constantFrom("__proto__", "constructor", "toJSON", "has", "get", "with", "toString", "0", "7"),
);
const json = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));

function valuesOf(shape) {
  switch (shape.kind) {
    case "named":
      return valuesOf(shape.shape);
    case "any":
      return json;
    case "string":
      return fc.string({ maxLength: 4, unit: "binary" });
    case "boolean":
      return fc.boolean();
    case "null":
      return fc.constant(null);
    case "literal":
      return fc.constantFrom(...shape.values);
    case "number":
    case "integer":
      return fc.integer({ min: shape.min ?? -9, max: shape.max ?? 9 });
    case "list":
      return fc.array(valuesOf(shape.item), { maxLength: 2 });
    case "union":
      return fc.oneof(...shape.members.map(valuesOf));
    default: {
      const fields = [...shape.fields].map(([name, field]) =>
        (field.required ? valuesOf(field.shape) : fc.option(valuesOf(field.shape), { nil: undefined, freq: 2 })).map(
          (value) => (value === undefined ? [] : [[name, value]]),
        ),
      );
      const unknown = fc.array(fc.tuple(key, valuesOf(shape.rest)), { maxLength: 2 });
      return fc.tuple(unknown, ...fields).map((entries) => Object.fromEntries(entries.flat()));
    }
  }
}

function containers(value) {
  return typeof value === "object" && value !== null ? [value, ...Object.values(value).flatMap(containers)] : [];
}

describe.each(REVISIONS)("%s", (revision) => {
  const schema = forVersion(revision);
  const forEveryDefinition = (check) => {
    for (const name of schema.definitionNames) {
      const definition = schema.definition(name);
      const property = fc.property(valuesOf(shapeOf(definition)), (value) => void check(definition, value));
      fc.assert(property, { seed: 7, numRuns: 12 });
    }
  };

  test("every value round-trips, key order included", () => {
    forEveryDefinition((definition, value) => {
      const text = JSON.stringify(value);
      strictEqual(definition.isValid(value), true);
      for (const hydrated of [definition.fromJson(text), definition.fromValue(value)]) {
        strictEqual(schema.stringify(hydrated), text);
        strictEqual(JSON.stringify(hydrated), text);
        strictEqual(schema.stringify(definition.fromValue(hydrated)), text);
      }
    });
  });

  test("what comes out is deeply frozen, and what went in is untouched", () => {
    forEveryDefinition((definition, value) => {
      const text = JSON.stringify(value);
      definition.isValid(value);
      const output = [...containers(definition.fromValue(value)), ...containers(definition.fromJson(text))];
      strictEqual(output.every(Object.isFrozen), true);
      strictEqual(
        containers(value).some((each) => Object.isFrozen(each) || output.includes(each)),
        false,
      );
      strictEqual(JSON.stringify(value), text);
    });
  });

  test("a damaged value gets one verdict from every entry point, and a refusal is explained", () => {
    const wrong = fc.sample(fc.constantFrom(null, [], {}, "", 1.5, -1, true, 2 ** 60, undefined), {
      seed: 7,
      numRuns: 97,
    });
    let turn = 0;
    let refusals = 0;
    forEveryDefinition((definition, value) => {
      const root = [JSON.parse(JSON.stringify(value))];
      const places = containers(root).flatMap((each) => Object.keys(each).map((name) => [each, name]));
      const [container, name] = places[++turn % places.length];
      container[name] = wrong[turn % wrong.length] ?? (Array.isArray(container) || turn % 2 ? null : undefined);
      const outcome = definition.safeFromValue(root[0]);
      strictEqual(definition.isValid(root[0]), outcome.ok);
      deepStrictEqual(definition.safeFromJson(JSON.stringify(root[0])).error?.issues, outcome.error?.issues);
      if (outcome.ok) return;
      refusals++;
      expect(outcome.error.issues.length).toBeGreaterThan(0);
    });
    expect(refusals).toBeGreaterThan(400);
  });
});
