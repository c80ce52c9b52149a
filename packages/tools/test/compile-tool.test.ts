import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Tool as OldTool } from "@mcp-schema/2025-11-25";
import { CallToolResult, Tool as NewTool } from "@mcp-schema/2026-07-28";
import { ValidationError } from "@mcp-schema/core";
import { describe, expect, it } from "vitest";
import { compileTool, toolError } from "../src/index.js";

const weather = {
  name: "weather",
  inputSchema: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
  outputSchema: { type: "object", properties: { celsius: { type: "number" } }, required: ["celsius"] },
};
const compile = (inputSchema, options?) => compileTool({ name: "t", inputSchema }, options);
const faults = ({ error }) => error?.issues.map(({ pointer, code }) => `${pointer} ${code}`) ?? [];

describe("checkArguments", () => {
  it.each([
    ["plain data", weather],
    ["a 2025-11-25 record", OldTool.create(weather)],
    ["a 2026-07-28 record", NewTool.create(weather)],
  ])("holds arguments to a tool given as %s", (_, tool) => {
    const { checkArguments, unchecked } = compileTool(tool);
    const args = { city: "Oslo" };
    expect(checkArguments(args)).toEqual({ ok: true, value: args });
    const { ok, error } = checkArguments({ city: 1 });
    expect(ok).toBe(false);
    expect(error).toBeInstanceOf(ValidationError);
    expect(error.message).toBe("/city: expected string, got 1");
    expect(unchecked).toEqual([]);
  });

  it("reads absent arguments as {}, and an undefined member as absent", () => {
    expect(compile({ type: "object" }).checkArguments()).toEqual({ ok: true, value: {} });
    expect(faults(compileTool(weather).checkArguments())).toEqual(["/city missing"]);
    expect(faults(compileTool(weather).checkArguments({ city: undefined }))).toEqual(["/city missing"]);
    expect(faults(compileTool(weather).checkArguments(null))).toEqual([" wrong_type"]);
  });

  it("refuses what is not JSON", () => {
    const cyclic = { a: {} };
    cyclic.a = cyclic;
    const { checkArguments } = compile({ type: "object" });
    for (const args of [{ a: Number.NaN }, { a: () => 1 }, cyclic]) expect(checkArguments(args).ok).toBe(false);
    const { checkResult } = compileTool({ name: "t", inputSchema: {}, outputSchema: {} });
    expect(checkResult({ structuredContent: { "a: b": [Number.NaN] } }).error.issues).toEqual([
      { pointer: "/structuredContent/a: b/0", code: "wrong_type", message: "NaN is not JSON" },
    ]);
  });

  it.each([
    ["undeclared", {}],
    ["in a map", { additionalProperties: { items: {} } }],
    ["under not", { not: { additionalProperties: { items: { type: "number" } } } }],
    ["in a union", { anyOf: [{ required: ["z"] }, { minProperties: 1 }] }],
    ["beside a tag", { oneOf: [1, 2].map((tag) => ({ properties: { tag: { const: tag } } })) }],
    ["under a condition", { if: { required: ["z"] }, else: true }],
    ["in a list of distinct items", { additionalProperties: { uniqueItems: true } }],
  ])("finds what is not JSON %s, and points at its key as it is", (_, schema) => {
    const { checkArguments } = compile(schema);
    for (const item of [Number.NaN, Number.POSITIVE_INFINITY, undefined, 1n, new Date(), Symbol(), new Map()]) {
      expect(faults(checkArguments({ tag: 1, "a\nb": [item] }))).toEqual(["/a\nb/0 wrong_type"]);
    }
  });

  it("refuses a value that is too deep, repeats itself without bound, or has a getter that throws", () => {
    const { checkArguments } = compile({ type: "object" });
    const nest = (levels, wrap, leaf = {}) => Array.from({ length: levels }).reduce(wrap, leaf);
    expect(checkArguments(nest(500, (a) => ({ a }))).ok).toBe(true);
    expect(faults(checkArguments(nest(600, (a) => ({ a }))))).toEqual([" out_of_range"]);
    // Numbers reach the limit on repeats sooner than objects do.
    expect(checkArguments(nest(60, (a) => ({ a, b: a }), Array(100).fill(0))).error.issues[0].code).toBe(
      "out_of_range",
    );
    const trap = Object.defineProperty({}, "a", { enumerable: true, get: () => JSON.parse("") });
    expect(faults(checkArguments(trap))).toEqual([" wrong_type"]);
  });

  it("takes nothing that an object inherits for a member", () => {
    const { checkArguments } = compile({ properties: { a: true }, additionalProperties: false });
    expect(faults(checkArguments(Object.create({ a: 1 })))).toEqual([" wrong_type"]);
    Object.assign(Object.prototype, { added: 1 });
    const { ok } = checkArguments({ a: { b: 1 } });
    delete Object.prototype.added;
    expect(ok).toBe(true);
  });

  it("reads a record inside the arguments as its JSON, and gives back the arguments themselves", () => {
    const args = { tool: NewTool.create(weather) };
    expect(compile({ properties: { tool: { required: ["name"] } } }).checkArguments(args).value).toBe(args);
  });

  it("asserts no format, and fills in no default", () => {
    const { checkArguments } = compile({ properties: { to: { format: "email" }, n: { default: 1 } } });
    expect(checkArguments({ to: "no" })).toEqual({ ok: true, value: { to: "no" } });
  });

  it("keeps to the schema as it was when compiled", () => {
    const schema = { required: ["a"] };
    const { checkArguments } = compile(schema);
    schema.required.pop();
    expect(faults(checkArguments({}))).toEqual(["/a missing"]);
  });

  it.each(["__proto__", "constructor", "prototype", "toString", "~refine"])("takes the key %s as data", (key) => {
    const withKey = (value) => Object.fromEntries([[key, value]]);
    const { checkArguments } = compile({ properties: withKey({ type: "number" }), required: [key] });
    const pointer = `/${key.replace("~", "~0")}`;
    expect(checkArguments(withKey(1)).ok).toBe(true);
    expect(faults(checkArguments({}))).toEqual([`${pointer} missing`]);
    expect(faults(checkArguments(withKey({ polluted: true })))).toEqual([`${pointer} wrong_type`]);
    expect(faults(compile({ additionalProperties: false }).checkArguments(withKey(1)))).toEqual([
      `${pointer} wrong_value`,
    ]);
    expect(compile({ properties: withKey(false), ...withKey([1]) }).checkArguments({}).ok).toBe(true);
    expect(compile({ dependentSchemas: withKey(false) }).checkArguments({}).ok).toBe(true);
    expect({}).not.toHaveProperty("polluted");
  });

  it("runs where code generation is forbidden", () => {
    const script = `
      import { compileTool } from "@mcp-schema/tools";
      const { checkArguments } = compileTool({ name: "t", inputSchema: { properties: { a: { pattern: "^x" } } } });
      console.log(checkArguments({ a: "x" }).ok, checkArguments({ a: "y" }).ok);`;
    const flags = ["--disallow-code-generation-from-strings", "--input-type=module", "-e", script];
    const cwd = fileURLToPath(new URL("..", import.meta.url));
    const env = { ...process.env, FORCE_COLOR: "0" };
    expect(execFileSync(process.execPath, flags, { cwd, env, encoding: "utf8" })).toBe("true false\n");
  });
});

describe("checkResult", () => {
  const { checkResult } = compileTool(weather);

  it("holds structuredContent to outputSchema", () => {
    const record = CallToolResult.create({ content: [], structuredContent: { celsius: 1 } });
    expect(checkResult(record).value).toBe(record);
    expect(faults(checkResult(record.with({ structuredContent: { celsius: "" } })))).toEqual([
      "/structuredContent/celsius wrong_type",
    ]);
    expect(faults(checkResult({ content: [] }))).toEqual(["/structuredContent missing"]);
    expect(faults(checkResult({ structuredContent: null }))).toEqual(["/structuredContent wrong_type"]);
    expect(faults(checkResult(undefined))).toEqual([" wrong_type"]);
  });

  it("exempts an error, a result that asks for input, and a tool without outputSchema", () => {
    expect(checkResult({ isError: true, structuredContent: 1 }).ok).toBe(true);
    expect(checkResult({ isError: false, structuredContent: 1 }).ok).toBe(false);
    expect(checkResult({ resultType: "input_required", requestState: "s" }).ok).toBe(true);
    expect(compile({}).checkResult({ structuredContent: 1 }).ok).toBe(true);
  });
});

describe("answers", () => {
  const { checkArguments, toResult } = compileTool(weather);

  it("toResult adds the text copy, and throws for content that outputSchema refuses", () => {
    const result = toResult({ celsius: 1 });
    expect(result).toEqual({ content: [{ type: "text", text: '{"celsius":1}' }], structuredContent: { celsius: 1 } });
    expect(CallToolResult.create(result).structuredContent).toEqual({ celsius: 1 });
    expect(() => toResult({})).toThrow(ValidationError);
    expect(() => compile({}).toResult({ a: Number.NaN })).toThrow(ValidationError);
  });

  it("toolError has a text, or one line for each issue", () => {
    expect(toolError("no")).toEqual({ isError: true, content: [{ type: "text", text: "no" }] });
    const { error } = compile({ additionalProperties: { type: "null" } }).checkArguments({ "a\nb": 1, c: 2 });
    expect(toolError(error).content[0].text).toBe("/a\\u000ab: expected null, got 1\n/c: expected null, got 2");
    expect(toolError(checkArguments(1).error).content[0].text).toBe("expected object, got 1");
    expect(() => toolError(undefined)).toThrow(/takes a ValidationError or a string/);
  });
});

describe("a pattern that JavaScript cannot read", () => {
  const schema = { properties: { a: { pattern: "(?i)y", maxLength: 2 } } };

  it("is listed as unchecked, while the rest is checked", () => {
    const { checkArguments, unchecked } = compile(schema);
    expect(unchecked).toEqual([
      { pointer: "/inputSchema/properties/a/pattern", reason: expect.stringContaining("JavaScript cannot read") },
    ]);
    expect(checkArguments({ a: "x" }).ok).toBe(true);
    expect(faults(checkArguments({ a: "xxx" }))).toEqual(["/a out_of_range"]);
  });

  it.each([
    [{ not: { pattern: "(?i)x" } }, "a"],
    [{ oneOf: [{ pattern: "(?i)x" }, { pattern: "(?i)a" }] }, "a"],
    [{ if: { not: { pattern: "(?i)x" } }, else: false }, "a"],
    [{ patternProperties: { "(?i)a": true }, additionalProperties: false }, { a: 1 }],
    [{ contains: { pattern: "(?i)a" }, maxContains: 1 }, ["a", "b"]],
  ])("never makes %j refuse a valid value", (schema, value) => {
    expect(compile(schema).checkArguments(value).ok).toBe(true);
  });
});
