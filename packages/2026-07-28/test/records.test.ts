import { runInNewContext } from "node:vm";
import * as schema from "@mcp-schema/2026-07-28";
import { describe, expect, test } from "vitest";

const { Tool, stringify } = schema;
const plain = { name: "kiln", inputSchema: { type: "object" } };

describe("members", () => {
  const tool = Tool.fromValue({ ...plain, extra: null });

  test("has and get", () => {
    expect(["name", "extra", "title", "toString"].map((key) => tool.has(key))).toEqual([true, true, false, false]);
    expect(["name", "extra", "title"].map((key) => tool.get(key))).toEqual(["kiln", null, undefined]);
    for (const key of ["titel", "toString", "__proto__"]) expect(() => tool.get(key)).toThrow(schema.UnknownFieldError);
  });

  test("with replaces, adds, removes and validates", () => {
    const changed = tool.with({ name: "oven", annotations: { title: "a" }, extra: undefined });
    expect(stringify(changed)).toBe('{"name":"oven","inputSchema":{"type":"object"},"annotations":{"title":"a"}}');
    expect(changed.annotations).toBeInstanceOf(schema.ToolAnnotations);
    expect(tool.name).toBe("kiln");
    expect(() => tool.with({ name: undefined })).toThrow("/name: required string is missing");
    for (const patch of [null, [], "x", undefined]) expect(() => tool.with(patch)).toThrow(schema.McpSchemaError);
  });

  test("toJSON gives a plain copy to change", () => {
    const json = tool.toJSON();
    expect(json).toStrictEqual({ ...plain, extra: null });
    json.inputSchema.type = "changed";
    expect(stringify(tool)).not.toContain("changed");
  });

  test("there is no constructor to call, and no way to the source", () => {
    expect(() => new Tool(plain)).toThrow("use create, fromValue or fromJson");
    expect(() => new schema.Root({ uri: "a" }, { build: true })).toThrow("use create, fromValue or fromJson");
    expect(Tool.sourceOf).toBeUndefined();
    expect(Reflect.ownKeys(tool)).toEqual(["name", "inputSchema", "extra"]);
  });

  test("a definition's functions work detached", () => {
    expect([plain, plain].map(Tool.fromValue)[1]).toBeInstanceOf(Tool);
  });
});

test("keys named like members are kept, but shadow nothing", () => {
  const text =
    '{"has":1,"name":"kiln","__proto__":{"admin":true},"inputSchema":{"type":"object"},"toJSON":[2],"constructor":3}';
  for (const tool of [Tool.fromJson(text), Tool.fromValue(JSON.parse(text)), Tool.fromJson(text).with({})]) {
    expect(Object.keys(tool)).toEqual(["name", "inputSchema"]);
    expect([tool.admin, tool.constructor, tool.has("has"), tool.get("toJSON")]).toEqual([undefined, Tool, true, [2]]);
    expect(Object.isFrozen(tool.get("__proto__"))).toBe(true);
    expect([stringify(tool), JSON.stringify(tool)]).toEqual([text, text]);
  }
});

test("a polluted Object.prototype supplies no field", () => {
  Object.prototype.name = "inherited";
  Object.prototype.loop = {};
  const outcomes = [];
  try {
    outcomes.push(Tool.isValid({ inputSchema: { type: "object" } }), stringify(Tool.fromJson(JSON.stringify(plain))));
  } finally {
    delete Object.prototype.name;
    delete Object.prototype.loop;
  }
  expect(outcomes).toEqual([false, JSON.stringify(plain)]);
});

test("create fills in the record's own constants and resultType only", () => {
  expect(stringify(schema.CancelledNotification.create({ params: { requestId: 1 } }))).toBe(
    '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}',
  );
  expect(schema.CallToolResult.create({ content: [], resultType: undefined }).resultType).toBe("complete");
  expect(schema.InputRequiredResult.create({ requestState: "s" }).resultType).toBe("input_required");
  expect(schema.ParseError.create({ message: "m" }).code).toBe(-32700);
  const form = { message: "m", requestedSchema: { type: "object", properties: {} } };
  expect(schema.ElicitRequestFormParams.create(form).has("mode")).toBe(false);
  expect(() => schema.TextContent.create({ type: "image", text: "" })).toThrow("/type");
  expect(() => schema.CallToolResult.create({ content: [{ text: "" }] })).toThrow("/content/0/type");
  expect(() => schema.TextContent.fromValue({ text: "" })).toThrow("/type");
});

test("aliases, enums and refinements", () => {
  expect(schema.EmptyResult).toBe(schema.Result);
  expect(schema.ClientNotification).toBe(schema.CancelledNotification);
  expect(schema.JSONRPCErrorObject).toBe(schema.Error);
  expect([schema.LoggingLevel.Warning, schema.Role.fromJson('"user"')]).toEqual(["warning", "user"]);
  const error = { code: -32021, message: "m", data: { requiredCapabilities: { roots: {} } } };
  const response = schema.MissingRequiredClientCapabilityError.create({ error });
  expect(response.error).toBeInstanceOf(schema.Error);
  expect(response.error.data).toStrictEqual(error.data);
});

test.each([
  ["InputResponse", { action: "accept", roots: [] }, "ListRootsResult"],
  ["InputResponse", { action: "accept", roots: [], content: {} }, "ElicitResult"],
  ["InputResponse", { action: "accept", roots: [1] }, "ElicitResult"],
  ["ServerResult", { resultType: "complete", content: [] }, "CallToolResult"],
  ["ServerResult", { resultType: "complete", content: 1 }, "Result"],
  ["PrimitiveSchemaDefinition", { type: "string", enum: [], enumNames: [] }, "LegacyTitledEnumSchema"],
])("%s reads %j as %s", (union, value, member) => {
  expect(schema.definition(union).fromValue(value)).toBeInstanceOf(schema.definition(member));
});

test("values from another realm, without a prototype, or with undefined properties are accepted", () => {
  const text = JSON.stringify(plain);
  const values = [
    runInNewContext(`(${text})`),
    Object.assign(Object.create(null), plain),
    { ...plain, title: undefined },
  ];
  for (const value of values) expect([Tool.isValid(value), stringify(Tool.fromValue(value))]).toEqual([true, text]);
  const bytes = runInNewContext("Uint8Array.from(bytes)", { bytes: Buffer.from(`\ufeff${text}`) });
  expect([Tool.fromJson(bytes).name, Tool.fromJson(`\ufeff${text}`).name]).toEqual(["kiln", "kiln"]);
});

test("Standard Schema", () => {
  const { version, validate } = schema.CallToolResult["~standard"];
  expect(version).toBe(1);
  expect(validate({ resultType: "complete", content: [] }).value).toBeInstanceOf(schema.CallToolResult);
  expect(validate({ resultType: "complete", content: [{ type: "text" }] })).toEqual({
    issues: [{ message: "required string is missing (TextContent, 2026-07-28)", path: ["content", 0, "text"] }],
  });
  expect(validate(1n)).toEqual({ issues: [{ message: "bigint is not JSON", path: [] }] });
});

test("the allows checks follow direction and kind", () => {
  const checks = ["ClientRequest", "ClientNotification", "ServerRequest", "ServerNotification", "EmbeddedInput"];
  const allowedAs = (method) => checks.filter((check) => Reflect.get(schema, `allows${check}`)(method));
  expect(["tools/call", "notifications/cancelled", "roots/list", "ping", "constructor"].map(allowedAs)).toEqual([
    ["ClientRequest"],
    ["ClientNotification", "ServerNotification"],
    ["EmbeddedInput"],
    [],
    [],
  ]);
});
