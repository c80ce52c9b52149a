import * as schema from "@mcp-schema/2026-07-28";
import { expect, test } from "vitest";

const { Tool, stringify } = schema;
const BIG = "9223372036854775807";
const text = `{"name":"a","inputSchema":{"type":"object","maximum":${BIG},"enum":[1,-${BIG}]},"serial":${BIG},"has":${BIG}}`;

test("digits survive with, fromValue and nesting", () => {
  const tool = Tool.fromJson(text);
  expect(tool.inputSchema.maximum).toBe(2 ** 63);
  for (const each of [tool, tool.with({}), Tool.fromValue(tool), Tool.create(tool)]) expect(stringify(each)).toBe(text);
  expect(stringify(schema.ListToolsResult.create({ tools: [tool], ttlMs: 0, cacheScope: "public" }))).toContain(text);
  expect(stringify({ wrapped: [tool] })).toBe(`{"wrapped":[${text}]}`);
  expect(stringify(Tool.create({ name: "b", inputSchema: tool.inputSchema }))).toContain(
    `"maximum":${BIG},"enum":[1,-${BIG}]`,
  );
  expect(stringify(Tool.fromJson(text.replace('"a"', '"b"')).with({ name: "a" }))).toBe(text);
});

test("digits survive in a number field and in an object that holds records", () => {
  const requested = `{"type":"object","properties":{"n":{"type":"number","maximum":${BIG}}},"x":${BIG}}`;
  const { requestedSchema } = schema.ElicitRequestFormParams.fromJson(`{"message":"","requestedSchema":${requested}}`);
  expect(stringify(requestedSchema)).toBe(requested);
});

test("digits survive decodeMessage and decodeResult", () => {
  const line = `{"jsonrpc":"2.0","id":1,"result":{"resultType":"complete","content":[],"structuredContent":${BIG}}}`;
  const response = schema.decodeMessage(line, { from: "server" });
  expect(stringify(response)).toBe(line);
  expect(stringify(schema.decodeMessage(response, { from: "server", requestFor: () => "tools/call" }))).toBe(line);
  expect(stringify(schema.decodeResult("tools/call", response.result))).toContain(BIG);
});

test("a replaced number does not take the old one's digits, and toJSON rounds", () => {
  const tool = Tool.fromJson(text);
  expect(stringify(tool.with({ serial: 2 ** 63 }))).toContain('"serial":9223372036854776000');
  expect(JSON.stringify(tool)).not.toContain(BIG);
  expect(stringify(tool.toJSON())).not.toContain(BIG);
});

test("an unsafe integer is refused where an integer is declared", () => {
  expect(schema.RequestId.fromJson("9007199254740991")).toBe(Number.MAX_SAFE_INTEGER);
  expect(schema.RequestId.safeFromJson("9007199254740993").error.issues[0].code).toBe("unsafe_integer");
  expect(schema.StringSchema.isValid({ type: "string", maxLength: 2 ** 53 })).toBe(false);
});

test.each(['{"priority":1e400}', '{"x":[-1e400]}', '{"audience":1,"x":1e400}', `{"x":${"9".repeat(400)}}`])(
  "overflow is a JsonError, whatever else is wrong: %#",
  (input) => expect(() => schema.Annotations.fromJson(input)).toThrow(schema.JsonError),
);
