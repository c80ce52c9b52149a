import { parseJson, stringify } from "@mcp-schema/core";
import { describe, expect, it } from "vitest";
import { compileTool } from "../src/index.js";

const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
const repaired = (inputSchema, args) => compileTool({ name: "t", inputSchema }).repairArguments(args);
const integer = { type: "integer" };
const number = { type: "number" };
const text = { type: "string" };

describe("repairArguments", () => {
  it.each([
    ["an object as text", object({ n: integer }), '{"n":1}', { n: 1 }],
    ["a list as text, with faults inside", { type: "array", items: integer }, ' ["1", 2] ', [1, 2]],
    ["a number", number, "-1.50e2", -150],
    ["a boolean", { type: "boolean" }, "false", false],
    ["a member of an enum", { enum: [1, "a"] }, "1", 1],
    ["a nullable number", { anyOf: [integer, { type: "null" }] }, "7", 7],
    ["a tuple", { prefixItems: [text, integer] }, ["1", "1"], ["1", 1]],
    [
      "a map",
      { additionalProperties: integer, patternProperties: { "^s": text } },
      { n: "1", s: "1" },
      { n: 1, s: "1" },
    ],
    ["blanks that are refused", object({ n: integer, s: text, t: text }), { n: "", s: null, t: "" }, { t: "" }],
    [
      "a blank for another member of a union",
      {
        oneOf: ["a", "b"].map((name) => object({ [name]: integer }, { required: [name], additionalProperties: false })),
      },
      { a: 1, b: null },
      { a: 1 },
    ],
    [
      "the branch that a tag names",
      {
        oneOf: [object({ k: { const: "a" }, v: integer }), object({ k: { const: "b" }, v: text, w: integer })].map(
          (each) => ({ ...each, required: ["k"] }),
        ),
      },
      { k: "b", v: "1", w: "2" },
      { k: "b", v: "1", w: 2 },
    ],
    [
      "what a condition asks for",
      JSON.parse(
        '{"properties":{"on":{"type":"boolean"}},"if":{"properties":{"on":{"const":true}}},"then":{"properties":{"n":{"type":"integer"}}}}',
      ),
      { on: "true", n: "1" },
      { on: true, n: 1 },
    ],
    ["a recursive value", { $ref: "#" }, '{"a":"{\\"a\\":null}"}', { a: {} }],
  ])("mends %s", (_, schema, given, value) => {
    const args = { a: given };
    const before = structuredClone(args);
    expect(repaired(object({ a: schema }), args).value).toEqual({ a: value });
    expect(args).toEqual(before);
  });

  it.each([
    ["a fraction for an integer", integer, "1.5"],
    ["an integer that would be rounded", integer, "9007199254740993"],
    ["a fraction that would be rounded", number, "0.10000000000000000001"],
    ["a number that underflows", number, "1e-400"],
    ["a number that is not JSON", number, "0x10"],
    ["a blank for a required property", number, ""],
    ["a word for a boolean", { type: "boolean" }, "yes"],
    ["the word null", { type: ["number", "null"] }, "null"],
    ["a number for a string", text, 1],
    ["one item for a list", { type: "array" }, "1"],
    ["text with a repeated key", { type: "object" }, '{"a":1,"a":2}'],
    ["a null in a map", { additionalProperties: integer }, { n: null }],
    ["branches that disagree", { anyOf: [object({ x: integer }), object({ y: integer })] }, { x: "1", y: "2" }],
  ])("does not guess at %s", (_, schema, a) => {
    const { error } = repaired(object({ a: schema }, { required: ["a"] }), { a });
    expect(error.issues[0].pointer).toMatch(/^\/a/);
  });

  it("gives valid arguments back as they are", () => {
    const args = { a: "1" };
    const result = repaired(object({ a: { type: ["string", "number"] } }), args);
    expect(result).toEqual({ ok: true, value: args, changes: [] });
    expect(repaired(object({}), undefined).value).toEqual({});
  });

  it("names each change, and leaves valid parts alone", () => {
    const schema = object({ "a/b": integer, c: text, d: { type: ["string", "object"] } });
    expect(repaired(schema, '{"a/b":"1","c":null,"d":"{}"}')).toEqual({
      ok: true,
      value: { "a/b": 1, d: "{}" },
      changes: [
        { pointer: "", kind: "parsed", message: "read the text as an object" },
        { pointer: "/a~1b", kind: "parsed", message: "read the text as 1" },
        { pointer: "/c", kind: "removed", message: "left out the optional property, which cannot be null" },
      ],
    });
  });

  it("reports the faults that remain, at what was written", () => {
    const { error } = repaired(object({ a: object({ n: integer }), b: integer }), { a: '{"n":"x"}', b: "1" });
    expect(error.issues).toMatchObject([
      { pointer: "/a", message: expect.stringMatching(/^in this JSON text, at \/n: /) },
    ]);
  });

  it("keeps big integers and odd names", () => {
    const schema = parseJson('{"properties":{"__proto__":{"type":"array"},"id":{"type":"integer"}}}');
    const { value } = repaired(schema, parseJson('{"__proto__":"[9007199254740993]","id":9007199254740995}'));
    expect(stringify(value)).toBe('{"__proto__":[9007199254740993],"id":9007199254740995}');
  });

  it("refuses what is no JSON, and what takes too many steps", () => {
    expect(repaired(object({}), { a: 1n }).ok).toBe(false);
    const branch = (key) => object({ a: { $ref: "#" }, [key]: integer });
    let args = { a: 1 };
    for (let depth = 0; depth < 60; depth++) args = { a: args };
    expect(repaired({ anyOf: [branch("x"), branch("y")] }, args).ok).toBe(false);
  });
});
