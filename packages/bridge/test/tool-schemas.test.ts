import { convertResult, NotRepresentableError } from "@mcp-schema/bridge";
import { parseJson, stringify } from "@mcp-schema/core";
import { expect, test } from "vitest";
import { down, plain, summary, thrownBy } from "./support.js";

function lower(fields) {
  const tools = [{ name: "t", inputSchema: { type: "object" }, ...fields }];
  return convertResult("tools/list", { resultType: "complete", ttlMs: 0, cacheScope: "private", tools }, down);
}
const wrapped = (outputSchema) => plain(lower({ outputSchema }).value.tools[0].outputSchema);
const inner = "#/properties/result";

test("wraps a schema whose root is no object, and repeats its dialect at the new root", () => {
  const schema = { $schema: "http://json-schema.org/draft-07/schema#", type: "array" };
  expect(wrapped(schema)).toEqual({
    $schema: schema.$schema,
    type: "object",
    properties: { result: schema },
    required: ["result"],
  });
  expect(summary(lower({ outputSchema: {} }))).toContain("replaced /tools/0/outputSchema");
  expect(wrapped({ type: "object", $ref: "#/$defs/a" })).toEqual({ type: "object", $ref: "#/$defs/a" });
});

test.each([
  ["the root", { items: { $ref: "#" } }, { items: { $ref: inner } }],
  ["the empty reference", { items: { $ref: "" } }, { items: { $ref: inner } }],
  ["a pointer", { anyOf: [{ $dynamicRef: "#/$defs/a" }] }, { anyOf: [{ $dynamicRef: `${inner}/$defs/a` }] }],
  ["a property named like data", { properties: { const: { $ref: "#" } } }, { properties: { const: { $ref: inner } } }],
  ["a definition named $id", { $defs: { $id: { $ref: "#" } } }, { $defs: { $id: { $ref: inner } } }],
  ["a draft-07 anchor", { items: { $id: "#a", $ref: "#" } }, { items: { $id: "#a", $ref: inner } }],
])("moves references along: %s", (_, schema, expected) => {
  expect(wrapped(schema).properties.result).toEqual(expected);
});

test.each([
  ["anchors and other documents", { anyOf: [{ $ref: "#name" }, { $ref: "other.json#/a" }] }],
  ["data", { const: { $ref: "#" }, enum: [{ $ref: "#" }], default: { $ref: "#" }, examples: [{ $ref: "#" }] }],
  ["a root with its own base", { $id: "urn:example:a", items: { $ref: "#" } }],
  ["a subschema with its own base", { items: { $id: "urn:example:a", items: { $ref: "#" } } }],
  ["$recursiveRef outside 2019-09", { items: { $recursiveRef: "#" } }],
])("leaves alone %s", (_, schema) => {
  expect(wrapped(schema).properties.result).toEqual(schema);
});

test("turns 2019-09's $recursiveRef into a $ref", () => {
  const $schema = "https://json-schema.org/draft/2019-09/schema";
  const anyOf = [{ $recursiveRef: "#" }, { $recursiveRef: "#", $ref: "#/$defs/a" }];
  expect(wrapped({ $schema, anyOf }).properties.result.anyOf).toEqual([
    { $ref: inner },
    { $ref: `${inner}/$defs/a`, allOf: [{ $ref: inner }] },
  ]);
});

test("keeps a wrapped schema's 64-bit bounds", () => {
  const outputSchema = parseJson('{"type":"integer","maximum":18446744073709551615}');
  expect(stringify(lower({ outputSchema }).value)).toContain('"maximum":18446744073709551615');
});

test("spells out the boolean schemas that 2025-11-25 refuses, and no others", () => {
  const schema = (yes, no) =>
    `{"type":"object","properties":{"a/b":${yes},"__proto__":${no},"c":{"items":true}},"additionalProperties":false}`;
  const outcome = lower({ inputSchema: parseJson(schema(true, false)), outputSchema: parseJson(schema(true, false)) });
  const [tool] = outcome.value.tools;
  expect(stringify(tool.inputSchema)).toBe(schema("{}", '{"not":{}}'));
  expect(stringify(tool.outputSchema)).toBe(schema("{}", '{"not":{}}'));
  expect(summary(outcome)).toContain("replaced /tools/0/inputSchema/properties/a~1b");
});

test("refuses a keyword that only 2025-11-25 checks", () => {
  const error = thrownBy(() => lower({ inputSchema: { type: "object", required: "a" } }));
  expect(error).toBeInstanceOf(NotRepresentableError);
  expect(error.pointer).toBe("/tools/0/inputSchema/required");
});
