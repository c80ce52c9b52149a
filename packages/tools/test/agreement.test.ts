// Random schemas, against an engine that shares no code with this one.
// Inner loops use node:assert, which costs a fraction of `expect`.
import { ok, strictEqual } from "node:assert";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, it } from "vitest";
import { compileSchema } from "../src/index.js";

const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const some = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
const key = fc.constantFrom("a", "b", "ab");
const scalar = fc.constantFrom(null, true, 0, 1, 1.5, 2, "", "a", "ab", "😀");
const count = fc.nat(2);
const byKey = (item) => fc.dictionary(key, item, { maxKeys: 3, noNullPrototype: true });
const value = (depth) =>
  depth === 0 ? scalar : fc.oneof(scalar, fc.array(value(depth - 1), { maxLength: 3 }), byKey(value(depth - 1)));

function schema(depth, dialectKeywords) {
  if (depth === 0) return fc.oneof(fc.boolean(), fc.record({ type: fc.constantFrom("string", "integer", "object") }));
  const inner = schema(depth - 1, dialectKeywords);
  const each = (names, argument) => names.split(" ").map((name) => fc.tuple(fc.constant(name), argument));
  const tagged = fc
    .tuple(fc.uniqueArray(scalar, { minLength: 1, maxLength: 2 }), inner, fc.boolean())
    .map(([tags, b, isRequired]) => ({ properties: { a: { enum: tags }, b }, required: isRequired ? ["a"] : [] }));
  const keyword = fc.oneof(
    ...each("anyOf oneOf", some(fc.oneof(tagged, tagged, fc.record({ const: scalar }), inner))),
    ...each("enum", some(value(1))),
    ...each("type", fc.constantFrom("object", "array", "number", ["string", "null"])),
    ...each("const", value(1)),
    ...each("minimum exclusiveMaximum minLength maxLength minItems maxProperties", count),
    ...each("multipleOf", fc.constantFrom(0.5, 2)),
    ...each("pattern", fc.constantFrom("^a", "b$", "^.$")),
    ...each("uniqueItems", fc.boolean()),
    ...each("required", fc.uniqueArray(key)),
    ...each("properties patternProperties", byKey(inner)),
    ...each("additionalProperties propertyNames items not if then else", inner),
    ...each("allOf anyOf oneOf", some(inner)),
    ...dialectKeywords(each, inner),
  );
  return fc.array(keyword, { minLength: 1, maxLength: 4 }).map(Object.fromEntries);
}

describe("the verdict is Ajv's, a refusal is explained, and what is not JSON is refused", () => {
  it.each([
    [
      "https://json-schema.org/draft/2020-12/schema",
      Ajv2020,
      (each, inner) => [
        ...each("prefixItems", some(inner)),
        ...each("dependentSchemas", byKey(inner)),
        ...each("dependentRequired", byKey(fc.uniqueArray(key))),
      ],
    ],
    [
      "http://json-schema.org/draft-07/schema#",
      Ajv,
      (each, inner) => [
        ...each("items", some(inner)),
        ...each("additionalItems", inner),
        ...each("dependencies", byKey(fc.oneof(inner, fc.uniqueArray(key)))),
      ],
    ],
  ])("in %s", ($schema, Peer, dialectKeywords) => {
    const peer = new Peer({
      strict: false,
      allErrors: true,
      validateSchema: false,
      meta: false,
      messages: false,
      code: { optimize: false },
    });
    // Ajv can crash while it tracks what is evaluated, and errs on `contains`; the official suite covers those.
    peer.opts.unevaluated = false;
    const values = fc.array(value(2), { minLength: 10, maxLength: 10 });
    const property = fc.property(schema(3, dialectKeywords), values, (generated, values) => {
      const accepts = peer.compile(generated);
      const { check } = compileSchema({ $schema, ...generated });
      for (const value of values) {
        const { verdict, issues } = check(value);
        strictEqual(verdict, accepts(value) ? "valid" : "invalid", JSON.stringify(value));
        ok(!issues.some(({ message }) => message === "does not match the schema"), JSON.stringify(value));
        const spoiled = Array.isArray(value) ? [...value, [Number.NaN]] : { ...value, ab: [Number.NaN] };
        strictEqual(check(spoiled).verdict, "invalid", JSON.stringify(spoiled));
      }
    });
    fc.assert(property, runs);
  });
});
