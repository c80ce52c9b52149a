import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

const PRELUDE = `import * as schema from "@mcp-schema/2026-07-28";
const { CallToolResult, JSONValue, Result, stringify } = schema;
const megabyte = "€".repeat(2 ** 20);
const result = (member) => '{"resultType":"complete","content":[],' + member + "}";
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join();
const roundTrips = (text) => stringify(CallToolResult.fromJson(text).with({})) === text;
const nested = () => "[".repeat(1e6) + "]".repeat(1e6);
const doubled = (double) => { let value = [0]; for (let step = 0; step < 60; step++) value = double(value); return value; };
const outcome = (work) => {
  try { return work(); } catch (error) {
    if (!(error instanceof schema.McpSchemaError) || error.message.length > 500) throw error;
    return error.reason ?? error.cause?.reason ?? error.issues.length;
  }
};`;

// Each runs in a heap of its own: running out of memory is the failure to catch.
test.each([
  [
    "thirty million levels, closed or not",
    ['JSONValue.fromJson("[".repeat(3e7) + "]".repeat(3e7))', `JSONValue.fromJson('{"a":'.repeat(2e7))`],
    ["too_deep", "too_deep"],
  ],
  [
    "brackets in a long string, closed or not",
    [`JSONValue.fromJson('"\\\\"' + "[".repeat(5e6) + '"').length`, `JSONValue.fromJson('["' + "[".repeat(5e6))`],
    [5e6 + 1, "syntax"],
  ],
  [
    "one faulty item after a million",
    [`CallToolResult.fromJson(result('"content":[' + times(1e6, () => '{"type":"text","text":""}') + ",5]"))`],
    [1],
  ],
  [
    "a million levels",
    ["JSONValue.fromJson(nested())", 'schema.decodeMessage(nested(), { from: "client" })'],
    ["too_deep", "too_deep"],
  ],
  [
    "a million levels with maxDepth raised",
    [
      'JSONValue.fromJson(nested(), { maxDepth: Infinity, duplicateKeys: "reject" })',
      "JSONValue.fromValue(JSON.parse(nested()), { maxDepth: 2e6 })",
      "stringify(JSON.parse(nested()))",
    ],
    ["too_deep", "too_deep", "too_deep"],
  ],
  [
    "129 MiB",
    ['JSONValue.fromJson(" ".repeat(129 * 2 ** 20))', "JSONValue.fromJson(new Uint8Array(129 * 2 ** 20))"],
    ["too_large", "too_large"],
  ],
  [
    "a 50 MiB image",
    [
      `roundTrips(result('"x":0').replace("[]", '[{"type":"image","mimeType":"a","data":"' + "A".repeat(50 * 2 ** 20) + '"}]'))`,
    ],
    [true],
  ],
  ["a million faulty items", [`CallToolResult.fromJson(result('"content":[' + times(1e6, () => "{}") + "]"))`], [10]],
  [
    "a 1 MB key",
    [`roundTrips(result('"' + "k".repeat(1e6) + '":1'))`, 'schema.InputResponses.fromValue({ ["k".repeat(1e6)]: 1 })'],
    [true, 1],
  ],
  ["200,000 unknown keys", [`roundTrips(result(times(2e5, (index) => '"k' + index + '":1')))`], [true]],
  [
    "200,000 big integers",
    [
      `roundTrips(result('"x":[' + times(2e5, (index) => 2n ** 63n + BigInt(index)) + "]"))`,
      `roundTrips(result('"x":[' + times(2e5, () => '{"a":9007199254740993}') + "]"))`,
    ],
    [true, true],
  ],
  [
    "shared references that double 60 times",
    [
      "JSONValue.fromValue(doubled((each) => [each, each]))",
      "JSONValue.isValid(doubled((a) => ({ a, b: a })))",
      "stringify(doubled((each) => [each, each]))",
    ],
    ["too_large", false, "too_large"],
  ],
  [
    "records that double 60 times",
    [
      "doubled((a) => Result.create({ a, b: a }))",
      "stringify(doubled((a) => Result.create({ b: Result.create({ a }), c: Result.create({ a }) })))",
    ],
    ["too_large", "too_large"],
  ],
  [
    "a megabyte shared until its text would pass the longest string",
    [
      "stringify(Array(600).fill(megabyte))",
      "stringify(Array(600).fill({ [megabyte]: 1 }))",
      "stringify(Array(600).fill(schema.TextContent.create({ text: megabyte })))",
      'stringify([JSONValue.fromJson("[9007199254740993]"), Array(2000).fill(megabyte)])',
      `stringify(CallToolResult.fromJson(result('"n":9007199254740993')).with({ x: Array(2000).fill(megabyte) }))`,
    ],
    Array(5).fill("too_large"),
  ],
  [
    "a sparse list of four billion",
    ["JSONValue.fromValue(new Array(4e9))", "JSONValue.isValid(new Array(4e9))"],
    ["not_json", false],
  ],
])("%s", async (_, expressions, expected) => {
  const program = `${PRELUDE} console.log(JSON.stringify([${expressions.map((each) => `outcome(() => ${each})`)}]));`;
  // A larger young generation saves time that goes to collecting garbage.
  const args = [
    "--max-old-space-size=1024",
    "--min-semi-space-size=64",
    "--max-semi-space-size=64",
    "--input-type=module",
    "-e",
    program,
  ];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: import.meta.dirname });
  expect(JSON.parse(stdout)).toEqual(expected);
});
