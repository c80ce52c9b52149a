// Whatever records a value holds, and however often they were written, it must behave as its own JSON text does.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as older from "@mcp-schema/2025-11-25";
import * as schema from "@mcp-schema/2026-07-28";
import { copyJson, parseJson, stringify } from "@mcp-schema/core";
import { isRecord } from "@mcp-schema/core/internal";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";

const folder = mkdtempSync(join(tmpdir(), "mcp-schema-second-core-"));
for (const part of ["core/dist", "core/package.json", "2026-07-28/dist", "2026-07-28/package.json"]) {
  cpSync(new URL(`../../${part}`, import.meta.url), join(folder, "node_modules/@mcp-schema", part), {
    recursive: true,
  });
}
const onSecondCore = createRequire(join(folder, "index.js"))("@mcp-schema/2026-07-28");
afterAll(() => rmSync(folder, { recursive: true }));

const { CallToolResult, JSONRPCResultResponse, Result } = schema;
const check = (...property) =>
  fc.assert(fc.property(...property), { seed: 11, numRuns: Number(process.env.FUZZ_RUNS ?? 150) });

// These give JSON text, which alone can hold a big integer's digits.
const objectOf = (entries) => `{${entries.map(([key, text]) => `${JSON.stringify(key)}:${text}`)}}`;
const key = fc.constantFrom("a", "b", "0", "__proto__", "constructor", "toJSON", "with", "get", "hasOwnProperty");
const long = JSON.stringify("é\n".repeat(800));
const { value: anyText, entries } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom("null", "1.5", '"x"', "9223372036854775807", "-9007199254740993", long),
    fc.array(tie("value"), { maxLength: 3 }).map((items) => `[${items}]`),
    tie("entries").map(objectOf),
  ),
  entries: fc.uniqueArray(fc.tuple(key, tie("value")), { maxLength: 3, selector: ([name]) => name }),
}));
const open = (fields) =>
  fc.tuple(fc.record(fields), entries).map(([known, unknown]) => objectOf([...Object.entries(known), ...unknown]));
const blockText = fc.oneof(
  open({ type: fc.constant('"text"'), text: fc.constantFrom('""', long), annotations: open({}) }),
  open({ type: fc.constant('"resource"'), resource: open({ uri: fc.constant('"a:b"'), text: fc.constant('""') }) }),
);
const resultText = open({
  resultType: fc.constant('"complete"'),
  content: fc.array(blockText, { maxLength: 3 }).map((blocks) => `[${blocks}]`),
  structuredContent: entries.map(objectOf),
});
const home = fc.constantFrom(schema, schema, older, onSecondCore);
const result = fc.tuple(home, resultText).map(([each, text]) => each.CallToolResult.fromJson(text));
const block = fc.tuple(home, blockText).map(([each, text]) => each.ContentBlock.fromJson(text));
const part = fc.oneof(result, block, anyText.map(parseJson));
const mixed = fc.record({
  resultType: fc.constant("complete"),
  content: fc.array(fc.oneof(block, block, blockText.map(parseJson), part), { maxLength: 3 }),
  structuredContent: fc.oneof(part, fc.array(part, { maxLength: 2 })),
  unknown: part,
});
const maxDepth = fc.oneof(fc.constant(undefined), fc.integer({ min: 0, max: 9 }));

/** All that a caller can see of a value: classes, keys in order, frozenness, and the digits of each part. */
function portrait(value) {
  if (typeof value !== "object" || value === null) return value;
  const members = Object.entries(value).map(([name, member]) => [name, portrait(member)]);
  return [isRecord(value) && value.constructor.name, Object.isFrozen(value), stringify(value), members];
}

function outcome(work) {
  try {
    return portrait(work());
  } catch (error) {
    if (!(error instanceof schema.McpSchemaError)) throw error;
    const cause = error.cause ?? error;
    return { refused: cause.reason ?? cause.issues };
  }
}

/** The text of a copy, which owes nothing to what a record remembers. */
const textOf = (value) => stringify(copyJson(value));

function vandalise(value) {
  if (typeof value !== "object" || value === null) return;
  for (const [name, member] of Object.entries(value)) {
    vandalise(member);
    Reflect.deleteProperty(value, name);
  }
  Reflect.set(value, 0, "vandalised");
}

function isMutable(value) {
  if (typeof value !== "object" || value === null) return true;
  return Object.isExtensible(value) && !isRecord(value) && Object.values(value).every(isMutable);
}

test("fromValue, create and isValid read records as they read their text", () => {
  const definition = fc.constantFrom(CallToolResult, Result, older.CallToolResult, onSecondCore.CallToolResult);
  check(definition, fc.oneof(mixed, result), maxDepth, (definition, value, maxDepth) => {
    const expected = outcome(() => definition.fromJson(textOf(value), { maxDepth }));
    expect(outcome(() => definition.fromValue(value, { maxDepth }))).toEqual(expected);
    expect(outcome(() => definition.create(value, { maxDepth }))).toEqual(expected);
    expect(definition.isValid(value, { maxDepth })).toBe(!expected.refused);
  });
});

test("so do decodeResult and decodeMessage", () => {
  const method = fc.constantFrom("tools/call", "tools/call", "tools/list");
  check(fc.oneof(mixed, result), method, maxDepth, (value, method, maxDepth) => {
    const options = { from: "server", requestFor: () => method, maxDepth };
    const message = { jsonrpc: "2.0", id: 1, result: value };
    const expected = outcome(() => schema.decodeMessage(textOf(message), options));
    expect(outcome(() => schema.decodeMessage(message, options))).toEqual(expected);
    const generic = JSONRPCResultResponse.fromValue(message);
    expect(outcome(() => schema.decodeMessage(generic, options))).toEqual(expected);
    expect(outcome(() => schema.decodeResult(method, value, options))).toEqual(
      outcome(() => schema.decodeResult(method, copyJson(value), options)),
    );
  });
});

test("with gives what the merged text gives, and limits the depth of the patch alone", () => {
  const name = fc.oneof(key, fc.constantFrom("content", "structuredContent", "resultType"));
  const change = fc.oneof(part, fc.array(block, { maxLength: 2 }), fc.constant(undefined));
  check(resultText, name, change, maxDepth, (text, name, change, maxDepth) => {
    const record = CallToolResult.fromJson(text);
    const before = portrait(record);
    const patch = { [name]: change };
    const merged = parseJson(text);
    Object.defineProperty(merged, name, { value: change, enumerable: true });
    // A replaced number must not inherit the old one's digits.
    fc.pre(typeof change !== "number");
    const expected = outcome(() => copyJson(patch, { maxDepth }) && CallToolResult.fromJson(textOf(merged)));
    expect(outcome(() => record.with(patch, { maxDepth }))).toEqual(expected);
    expect(portrait(record)).toEqual(before);
  });
});

test("a concrete result becomes a Result wherever the schema says Result", () => {
  check(resultText, (text) => {
    const line = (id) => `{"jsonrpc":"2.0","id":${id},"result":${text}}`;
    const decoded = schema.decodeMessage(line(1), { from: "server", requestFor: () => "tools/call" });
    const before = portrait(decoded);
    for (const id of [1, 2, 3]) {
      const expected = portrait(JSONRPCResultResponse.fromJson(line(id)));
      expect(portrait(decoded.with({ id }))).toEqual(expected);
      expect(portrait(JSONRPCResultResponse.create({ id, result: decoded.result }))).toEqual(expected);
    }
    expect(JSONRPCResultResponse.fromValue(decoded).result).toBeInstanceOf(Result);
    expect(decoded.result).toBeInstanceOf(CallToolResult);
    expect(portrait(decoded)).toEqual(before);
  });
});

test("the caller's data and every export stay mutable, and changing them changes no record", () => {
  check(resultText, block, entries.map(objectOf), (text, block, plainText) => {
    const [inner, plain] = [CallToolResult.fromJson(text), parseJson(plainText)];
    const record = CallToolResult.create({ content: [block], structuredContent: { inner, plain } }).with({ plain });
    const before = [record, inner, block].map(portrait);
    const exports = [record, inner].flatMap((each) => [
      each.toJSON(),
      copyJson({ each }),
      each[Symbol.for("mcp-schema.export")](),
    ]);
    expect([plain, ...exports].every(isMutable)).toBe(true);
    for (const each of [plain, ...exports, record, inner, block]) vandalise(each);
    expect([record, inner, block].map(portrait)).toEqual(before);
    expect({}[0]).toBeUndefined();
  });
});

test("every writing of a record gives the same text, whatever changes around it", () => {
  check(home, resultText, fc.array(anyText, { minLength: 4, maxLength: 4 }), (home, text, neighbours) => {
    const record = home.CallToolResult.fromJson(text);
    const expected = stringify(parseJson(text));
    const around = { record };
    for (const neighbour of neighbours) {
      around.list = parseJson(`[${neighbour}]`);
      expect(stringify(around)).toBe(`{"record":${expected},"list":${stringify(around.list)}}`);
      expect([stringify(record), onSecondCore.stringify(record)]).toEqual([expected, expected]);
      expect(stringify(record.with({ last: 1 }))).toBe(`${expected.slice(0, -1)},"last":1}`);
    }
  });
});

test("depth adds up through records that are nested one call at a time", () => {
  for (const filler of ["", "x".repeat(5000)]) {
    let record = Result.create({ filler });
    for (let depth = 1; depth < 40; depth++) record = Result.create({ record }, { maxDepth: 40 });
    expect(outcome(() => Result.create({ record }, { maxDepth: 40 }))).toEqual({ refused: "too_deep" });
    expect(outcome(() => Result.fromValue(record, { maxDepth: 39 }))).toEqual({ refused: "too_deep" });
  }
});
