import { JSONObject, JSONValue, JsonError, stringify, TextContent, Tool } from "@mcp-schema/2026-07-28";
import { expect, test } from "vitest";

const cycle = { list: [] };
cycle.list.push(cycle);
const revoked = Proxy.revocable({}, {});
revoked.revoke();

test.each(
  [
    ["a cycle", cycle, "cycle"],
    ["NaN", Number.NaN, "not_json"],
    ["a bigint", 1n, "not_json"],
    ["a function", () => 0, "not_json"],
    ["a symbol", Symbol(), "not_json"],
    ["a hole", new Array(1), "not_json"],
    ["undefined in a list", [undefined], "not_json"],
    ["a Date", new Date(), "not_json"],
    ["a Map", new Map(), "not_json"],
    ["bytes", new Uint8Array(1), "not_json"],
    ["a boxed string", Object("a"), "not_json"],
    ["a class instance", new (class {})(), "not_json"],
    ["inherited fields", Object.create({ a: 1 }), "not_json"],
    ["a forged record", Object.create(Tool.prototype), "not_json"],
    [
      "a throwing getter",
      {
        get a() {
          throw null;
        },
      },
      "not_json",
    ],
    [
      "a getter that throws about a stack",
      {
        get a() {
          throw new Error("empty stack");
        },
      },
      "not_json",
    ],
    ["a revoked proxy", revoked.proxy, "not_json"],
  ].map(([name, value, reason]) => [name, () => value, reason]),
)("%s is a JsonError", (_, value, reason) => {
  const block = { type: "text", text: "", extra: value() };
  expect(TextContent.safeFromValue(block).error).toMatchObject({ name: "JsonError", code: "invalid_json", reason });
  expect(TextContent.isValid(block)).toBe(false);
  expect(() => stringify(block)).toThrow(JsonError);
});

test("a refusal from memory has a pointer", () => {
  expect(() => JSONObject.fromValue({ a: [0, { when: new Date() }] })).toThrow(/^\/a\/1\/when: /);
});

test("a getter is read once", () => {
  let reads = 0;
  const block = TextContent.fromValue({
    type: "text",
    get text() {
      return reads++ ? 5 : "first";
    },
  });
  expect([block.text, stringify(block), reads]).toEqual(["first", '{"type":"text","text":"first"}', 1]);
});

test("a value shared in many places is accepted", () => {
  expect(JSONValue.fromValue(Array(50_000).fill({ a: [1, 2] }))).toHaveLength(50_000);
});

test("maxDepth counts containers exactly, typed or free-form", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  const verdicts = (definition, text, options) => [
    definition.safeFromJson(text, options).ok,
    definition.safeFromValue(JSON.parse(text), options).ok,
    definition.isValid(JSON.parse(text), options),
  ];
  expect(verdicts(JSONValue, nested(512))).toEqual([true, true, true]);
  expect(verdicts(JSONValue, nested(513))).toEqual([false, false, false]);
  const tool = '{"name":"","inputSchema":{"type":"object"},"icons":[{"src":"","sizes":[]}]}';
  expect(verdicts(Tool, tool, { maxDepth: 4 })).toEqual([true, true, true]);
  expect(verdicts(Tool, tool, { maxDepth: 3 })).toEqual([false, false, false]);
  const deep = TextContent.fromJson(`{"type":"text","text":"","x":${nested(600)}}`, { maxDepth: 601 });
  expect(stringify(deep.with({ text: "a" }))).toContain(nested(600));
});

test("maxBytes counts UTF-8", () => {
  for (const input of ['"é😀"', Buffer.from('"é😀"')]) {
    expect(JSONValue.fromJson(input, { maxBytes: 8 })).toBe("é😀");
    expect(JSONValue.safeFromJson(input, { maxBytes: 7 }).error.reason).toBe("too_large");
  }
});

test.each([
  ["", "syntax"],
  ["{\u001b", "syntax"],
  [Buffer.from([0x22, 0xff, 0x22]), "encoding"],
  [Buffer.from("\ufeff1", "utf16le"), "encoding"],
  [{}, "not_json"],
  [undefined, "not_json"],
])("fromJson refuses %j", (input, reason) => {
  expect(JSONValue.safeFromJson(input).error).toMatchObject({ reason, message: expect.stringMatching(/^[ -~]+$/) });
});

test("an escaped lone surrogate round-trips", () => {
  expect(stringify(JSONValue.fromJson('["\\ud800"]'))).toBe('["\\ud800"]');
});

test.each([{ maxDepth: Number.NaN }, { maxBytes: -1 }, { duplicateKeys: "first" }])(
  "the options %j are refused",
  (options) => {
    expect(JSONValue.safeFromJson("1", options).error.code).toBe("invalid_argument");
  },
);
