import fc from "fast-check";
import { expect, test } from "vitest";
import { LineSplitter } from "../../src/read/text/lines.js";
import { locate } from "../../src/read/text/source.js";
import { ValueReader } from "../../src/read/text/values.js";
import { jsonl } from "./lines.js";

const seeded = { seed: 6, numRuns: 300 };

function piecesOf(input: string | Buffer, chunkSize = 7) {
  const bytes = Buffer.from(input);
  const splitter = new LineSplitter();
  const reader = new ValueReader();
  const lines = [];
  for (let start = 0; start < bytes.length; start += chunkSize) {
    lines.push(...splitter.push(bytes.subarray(start, start + chunkSize)));
  }
  return [...[...lines, ...splitter.end()].flatMap((line) => [...reader.push(line)]), ...reader.end()];
}

const valuesOf = (input: string | Buffer) => piecesOf(input).map((piece) => (piece.fault ? "fault" : piece.value));
const json = fc.jsonValue({ stringUnit: "binary" }).map((value) => JSON.parse(JSON.stringify(value)));

test.each([
  ['{\n  // the name\n  "name": "a"\n}', "2:3", "no comments"],
  ['{"name": "a"} /* x */', "1:15", "no comments"],
  ["# tools", "1:1", "no comments"],
  ['{\n  "name": "a",\n}', "2:14", "trailing comma"],
  ['{"a": [1, 2, ]}', "1:12", "trailing comma"],
  ['{"name": "a"},', "1:14", "trailing comma"],
  ['{"name": "ab', "1:13", "cut off"],
  ['{\n  "name": "a",\n  "inputSchema": {\n', "3:19", "cut off"],
  ["{'name': 'a'}", "1:2", "single quotes"],
  ["{“name”: 1}", "1:2", "curly quotes"],
  ['{"a": None}', "1:7", "null"],
  ['{"a": NaN}', "1:7", "NaN"],
  ['{"a": 1e400}', "1:7", "too large"],
  ['{"a": "C:\\work"}', "1:7", "backslash"],
  ['{"a": 1 "b": 2}', "1:9", "comma is missing"],
  ['{"a": 1}{"a": 2}', "1:9", "line of its own"],
  [`${"[".repeat(100_000)}${"]".repeat(100_000)}`, "1:513", "deeper"],
  [Buffer.from('{"name": "café"}', "latin1"), "1:14", "not UTF-8"],
])("fault %# is placed and its cause named", (input, place, cause) => {
  const [piece, ...others] = piecesOf(input, 1000);
  const [{ line, column }] = locate(piece.source, [piece.fault]);
  expect([`${line}:${column}`, piece.fault.message, others]).toEqual([place, expect.stringContaining(cause), []]);
});

test("a line cut at any byte is one fault that says so, wherever it stands", () => {
  const value = { id: -1.5e-7, list: [{ a: true }, [null, false]], text: 'é"\u0001😀' };
  const whole = Buffer.from(jsonl(value));
  for (let length = 1; length < whole.length - 1; length++) {
    const cut = whole.subarray(0, length);
    const newline = Buffer.from("\n");
    expect(valuesOf(Buffer.concat([cut, newline, whole, whole]))).toEqual(["fault", value, value]);
    expect(valuesOf(Buffer.concat([whole, cut, newline, whole]))).toEqual([value, "fault", value]);
    expect(piecesOf(Buffer.concat([whole, cut]))[1].fault.message, cut.toString()).toContain("cut off");
  }
});

test("a run of values reads back, however each is indented", () => {
  const laidOut = fc.tuple(json, fc.constantFrom("", "  ", "\t", "flat"));
  const container = laidOut.filter(([value]) => typeof value === "object" && value !== null);
  fc.assert(
    fc.property(fc.oneof(fc.array(container), fc.tuple(laidOut)), (items) => {
      const texts = items.map(([value, indent]) =>
        indent === "flat" ? JSON.stringify(value, null, 1).replace(/\n +/g, "\n") : JSON.stringify(value, null, indent),
      );
      expect(valuesOf(texts.join("\n"))).toEqual(items.map(([value]) => value));
    }),
    seeded,
  );
});

test("every pointer is located at its own value", () => {
  const walk = (value, pointer = "") => [
    [pointer, value],
    ...Object.entries(typeof value === "object" && value !== null ? value : {}).flatMap(([key, child]) =>
      walk(child, `${pointer}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`),
    ),
  ];
  fc.assert(
    fc.property(json, (value) => {
      const text = JSON.stringify({ "a/~b": value });
      const parts = walk({ "a/~b": value });
      const places = locate(
        { text, line: 1 },
        parts.map(([pointer]) => pointer),
      );
      const located = places.map(({ column, length }) => JSON.parse(text.slice(column - 1, column - 1 + length)));
      expect(located).toEqual(parts.map(([, part]) => part));
    }),
    seeded,
  );
});

test("a missing field is located at its container, and a repeated key at its last value", () => {
  const source = { text: '{\n "a": 1,\n "b": [0, {}],\n "a": 2\n}', line: 10 };
  expect(locate(source, ["/b/1/gone/deeper", "/a"]).map(({ line, column }) => [line, column])).toEqual([
    [12, 11],
    [13, 7],
  ]);
});
