import { describe, expect, it } from "vitest";
import { compileSchema, compileTool, UnusableSchemaError } from "../src/index.js";

const range = (length) => Array.from({ length }, (_, index) => index);
const definitions = (length, define, last) =>
  Object.fromEntries([...range(length).map((at) => [at, define({ $ref: `#/$defs/${at + 1}` })]), [length, last]]);
const exponential = definitions(40, (next) => ({ anyOf: [next, next] }), { minimum: 2 });
const cyclic = { not: {} };
cyclic.not = cyclic;

function refusal(tool) {
  try {
    compileTool({ name: "t", ...tool });
  } catch (error) {
    return error;
  }
}

describe("a schema is refused", () => {
  it.each([
    ["that is missing", undefined, "", /not JSON|object or a boolean/],
    ["with an unknown type", { properties: { a: { type: "str" } } }, "/properties/a/type", /a type such as "string"/],
    ["with a draft-07 tuple in 2020-12", { items: [{}] }, "/items", /2020-12 needs a schema/],
    ["of another dialect", { $schema: "http://json-schema.org/draft-04/schema#" }, "/$schema", /neither 2020-12 nor/],
    ["with a remote reference", { $ref: "https://a.example/s" }, "/$ref", /nothing is fetched/],
    ["with a dangling reference", { $ref: "#/$defs/constructor", $defs: {} }, "/$ref", /leads to nothing/],
    ["with a broken pattern", { pattern: "(" }, "/pattern", /not a regular expression/],
    ["that refers to itself", { allOf: [{ $ref: "#" }] }, "", /without end/],
    ["that branches exponentially", { $ref: "#/$defs/0", $defs: exponential }, "", /over 20000 ways/],
    [
      "with a long chain",
      { $ref: "#/$defs/0", $defs: definitions(5000, (next) => next, true) },
      "/$defs/256",
      /over 256/,
    ],
    ["with too many values", { enum: range(50_000) }, "", /over 50000 values/],
    ["with too much text", { title: "t".repeat(8_000_001) }, "", /over 8000000 characters/],
    ["that is too deep", range(100_000).reduce((not) => ({ not }), {}), "", /over 128 levels/],
    ["that contains itself", cyclic, "", /over 128 levels/],
  ])("%s", (_, inputSchema, pointer, message) => {
    const error = refusal({ inputSchema });
    expect(error).toBeInstanceOf(UnusableSchemaError);
    expect(error.pointer).toBe(`/inputSchema${pointer}`);
    expect(error.message).toMatch(message);
  });

  it("with the faults of both schemas", () => {
    const { faults } = refusal({ inputSchema: { required: true }, outputSchema: { minimum: "1" } });
    expect(faults).toMatchObject([
      { pointer: "/inputSchema/required", kind: "invalid" },
      { pointer: "/outputSchema/minimum", kind: "invalid" },
    ]);
  });
});

describe("a check", () => {
  it("decides and explains a deep value of a recursive union, whose branches all lead further", () => {
    const branch = (required) => ({ type: "object", properties: { of: { $ref: "#" } }, allOf: [{ required }] });
    const { check } = compileSchema({ anyOf: [branch(["a"]), branch(["b"]), branch(["of"]), { type: "null" }] });
    const around = (leaf) => range(60).reduce((of) => ({ of }), leaf);
    expect(check(around(null)).verdict).toBe("valid");
    expect(check(around(1)).issues).toMatchObject([{ pointer: "/of".repeat(60), code: "wrong_type" }]);
  });

  it("remembers nothing of an earlier value", () => {
    const { check } = compileSchema({ items: { anyOf: [{ required: ["a"] }] } });
    const item = {};
    expect(check([item]).verdict).toBe("invalid");
    item.a = 1;
    expect(check([item]).verdict).toBe("valid");
  });

  it.each([
    ["exponential branching", { items: { $ref: "#/$defs/0" }, $defs: exponential }, [1], []],
    ["a wide pattern on a long text", { pattern: "a[ab]{9000}c" }, "ab".repeat(10_000), 1],
  ])("gives up on %s, refuses that value, and takes the next", (_, inputSchema, costly, next) => {
    const { checkArguments } = compileTool({ name: "t", inputSchema });
    expect(checkArguments(costly).error.issues).toEqual([
      { pointer: "", code: "out_of_range", message: expect.stringContaining("could not be checked") },
    ]);
    expect(checkArguments(next).ok).toBe(true);
  });

  it.each([
    ["a catastrophic pattern", { pattern: "^(a+)+$" }, `${"a".repeat(5000)}!`, "invalid"],
    ["many unique items", { uniqueItems: true }, range(20_000).map((id) => ({ id })), "valid"],
    ["a long enum on a long list", { items: { enum: range(10_000) } }, range(10_000), "valid"],
    [
      "a wide union on a list",
      { items: { oneOf: range(250).map((id) => ({ const: id % 250 })) } },
      range(20_000).map((id) => id % 250),
      "valid",
    ],
    [
      "a wide tagged union on a list",
      { items: { oneOf: range(1000).map((id) => ({ properties: { kind: { const: id } } })) } },
      range(20_000).map((id) => ({ kind: id % 1000 })),
      "valid",
    ],
    [
      "a list that takes more than the base steps",
      { items: { items: { minimum: 0 } } },
      Array(3000).fill(range(100)),
      "valid",
    ],
    [
      "a wide union of one long enum",
      { anyOf: range(3000).map(() => ({ $ref: "#/$defs/long" })), $defs: { long: { enum: range(20_000) } } },
      -1,
      "invalid",
    ],
    ["a large count on a list", { items: { pattern: "^.{1,1024}$" } }, Array(2000).fill("a".repeat(100)), "valid"],
    ["the deepest value that core reads", { items: { $ref: "#" } }, range(511).reduce((inner) => [inner], []), "valid"],
  ])("decides %s", (_, schema, value, verdict) => expect(compileSchema(schema).check(value).verdict).toBe(verdict));
});
