import { parseJson } from "@mcp-schema/core";
import { expect, it } from "vitest";
import { compileTool } from "../src/index.js";

// A and B round to the same number.
const filled = (text) => text.replaceAll("A", "1234567890123456789").replaceAll("B", "1234567890123456790");

it.each([
  ['{"uniqueItems":true}', "[A,B]", "[A,B,A]", "expected distinct items, but 0 and 2 are equal"],
  ['{"uniqueItems":true}', '[{"n":A},{"n":B}]', '[{"n":A},{"n":A}]', "expected distinct items, but 0 and 1 are equal"],
  ['{"const":A}', "A", "B", "expected A, got B"],
  ['{"const":[A]}', "[A]", "[B]", "expected [A], got an array"],
  ['{"enum":[1,A]}', "A", "B", "expected 1 or A, got B"],
  ['{"maximum":A}', "A", "B", "expected at most A, got B"],
  ['{"minimum":B}', "B", "A", "expected at least B, got A"],
  ['{"exclusiveMinimum":A}', "B", "A", "expected more than A, got A"],
  ['{"exclusiveMaximum":-A}', "-B", "-A", "expected less than -A, got -A"],
  [
    '{"maximum":9.007199254740992e15}',
    "9007199254740992",
    "9007199254740993",
    "expected at most 9007199254740992, got 9007199254740993",
  ],
  ['{"multipleOf":10}', "B", "A", "expected a multiple of 10, got A"],
  ['{"oneOf":[{"const":A},{"const":1}]}', "A", "B", "expected A or 1, got B"],
  ['{"oneOf":[{"const":A},{"const":B}]}', "B", "1", "expected A or B, got 1"],
  ['{"contains":{"const":A}}', "[A]", "[B]", 'expected at least 1 item matching {"const":A}, got 0'],
  ['{"items":{"not":{"const":A}}}', "[B]", "[A]", 'must not match {"const":A}'],
])("%s takes %s and refuses %s, by their digits", (schema, valid, invalid, message) => {
  const { checkArguments } = compileTool(
    parseJson(filled(`{"name":"t","inputSchema":{"properties":{"n":${schema}}}}`)),
  );
  const issuesOf = (text) =>
    checkArguments(parseJson(filled(`{"n":${text}}`))).error?.issues.map((each) => each.message);
  expect([issuesOf(valid), issuesOf(invalid)]).toEqual([undefined, [filled(message)]]);
});

it.each([
  [{ const: 2 ** 60 }, "1152921504606847000", "1152921504606847001"],
  [{ maximum: 2 ** 53 }, "9007199254740992", "9007199254740993"],
  [{ minimum: 1e30 }, `1${"0".repeat(30)}`, "9".repeat(30)],
])("%j, whose digits nobody kept, means what JSON writes for it", (schema, valid, invalid) => {
  const { checkArguments } = compileTool({ name: "t", inputSchema: { items: schema } });
  expect([valid, invalid].map((text) => checkArguments(parseJson(`[${text}]`)).ok)).toEqual([true, false]);
});
