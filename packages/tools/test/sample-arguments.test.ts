import { expect, test } from "vitest";
import { sampleArguments } from "../src/internal.js";

const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });

test.each([
  ["nothing for what is optional", object({ a: { type: "string" } }, []), {}],
  ["a default before an example", object({ a: { default: 5, examples: [6] } }), { a: 5 }],
  ["the example of an optional property", object({ a: { examples: ["x"] }, b: { default: null } }, []), { a: "x" }],
  ["no default that its schema refuses", object({ a: { enum: ["x", "y"], default: 1, examples: ["y"] } }), { a: "y" }],
  ["no default that breaks its format", object({ a: { format: "email", default: "" } }), { a: "a@example.com" }],
  ["an example of the whole", { ...object({ a: { type: "integer" } }), examples: [{}, { a: 7 }] }, { a: 7 }],
  [
    "a nested example behind a reference",
    { ...object({ a: object({ b: { $ref: "#/$defs/b" } }) }), $defs: { b: { examples: [3] } } },
    { a: { b: 3 } },
  ],
  [
    "values within their limits",
    object({ a: { type: "string", pattern: "^x{3}$" }, b: { type: "integer", minimum: 9 }, c: { format: "date" } }),
    { a: "xxx", b: 9, c: "2030-01-01" },
  ],
  [
    "no defaults where they do not fit together",
    { ...object({ a: { default: 1 }, b: { default: 2 } }, []), maxProperties: 1 },
    {},
  ],
  ["nothing where no value fits", object({ a: false }), undefined],
  ["nothing for an unusable schema", object({ a: { $ref: "#/gone" } }), undefined],
  ["nothing for endless nesting", object({ a: { $ref: "#" } }), undefined],
])("sampleArguments gives %s", (_name, schema, expected) => {
  expect(sampleArguments(schema)).toEqual(expected);
});
