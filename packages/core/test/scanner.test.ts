import { carryDigits, copyJson, parseJson, stringify } from "@mcp-schema/core";
import fc from "fast-check";
import { expect, test } from "vitest";

const fuzz = { seed: Number(process.env.FUZZ_SEED ?? 7), numRuns: Number(process.env.FUZZ_RUNS ?? 1500) };
const blank = fc.constantFrom("", "", " ", "\r\n\t");

// Each piece is { text, written, duplicate }: a spelling, what stringify must make of it, and whether a key repeats.
const spelled = (text, written = JSON.stringify(JSON.parse(text))) => ({ text, written, duplicate: false });
const string = fc
  .array(
    fc.constantFrom(
      "a",
      "\\u0061",
      "0",
      "__proto__",
      '\\"',
      "\\\\",
      "\\/",
      "/",
      "{",
      "]",
      ",",
      ":",
      "\\ud800",
      "9007199254740993",
    ),
    { maxLength: 2 },
  )
  .map((parts) => spelled(`"${parts.join("")}"`));
const scalar = fc.oneof(
  string,
  fc
    .constantFrom("true", "false", "null", "-0", "1.50", "1E+2", "3e25", "9007199254740993.0", "9007199254740993e0")
    .map((text) => spelled(text)),
  fc.oneof(fc.bigInt(2n ** 53n - 2n, 2n ** 53n + 2n), fc.bigInt()).map((big) => spelled(`${big}`, `${big}`)),
);
const { piece } = fc.letrec((tie) => ({
  piece: fc
    .tuple(blank, fc.oneof({ maxDepth: 4 }, scalar, tie("list"), tie("object")), blank)
    .map(([before, each, after]) => ({ ...each, text: before + each.text + after })),
  list: fc.array(tie("piece"), { maxLength: 4 }).map((items) => ({
    text: `[${items.map((item) => item.text)}]`,
    written: `[${items.map((item) => item.written)}]`,
    duplicate: items.some((item) => item.duplicate),
  })),
  object: fc.array(fc.tuple(string, blank, tie("piece")), { maxLength: 4 }).map((members) => {
    const last = Object.entries(Object.fromEntries(members.map(([key, , value]) => [JSON.parse(key.text), value])));
    return {
      text: `{${members.map(([key, gap, value]) => `${key.text}${gap}:${value.text}`)}}`,
      written: `{${last.map(([key, value]) => `${JSON.stringify(key)}:${value.written}`)}}`,
      duplicate: last.length < members.length || members.some(([, , value]) => value.duplicate),
    };
  }),
}));

function attempt(work) {
  try {
    return JSON.stringify(work());
  } catch (error) {
    return error.reason ?? "syntax";
  }
}

test("the scanner agrees with JSON.parse, keeps every digit and finds every repeated key", { timeout: 0 }, () => {
  const property = fc.property(piece, ({ text, written, duplicate }) => {
    const parsed = parseJson(`[${text}]`);
    expect(JSON.stringify(parsed)).toBe(JSON.stringify(JSON.parse(`[${text}]`)));
    expect(stringify(parsed)).toBe(`[${written}]`);
    expect(attempt(() => parseJson(text, { duplicateKeys: "reject" })) === "duplicate_key").toBe(duplicate);
  });
  fc.assert(property, fuzz);
});

test("damaged text gets the verdict of JSON.parse", { timeout: 0 }, () => {
  const property = fc.property(
    piece,
    fc.nat(),
    fc.constantFrom("", '"', "\\", "}", "[", ",", "-", "1"),
    ({ text }, at, put) => {
      const damaged = text.slice(0, at % text.length) + put + text.slice((at % text.length) + 1);
      const ours = attempt(() => JSON.parse(stringify(parseJson(damaged))));
      // Joining two numbers can overflow, which JSON.parse lets pass.
      fc.pre(ours !== "not_json");
      expect(ours).toBe(attempt(() => JSON.parse(damaged)));
    },
  );
  fc.assert(property, fuzz);
});

test("a repeated key is named, however it is spelt", () => {
  expect(() => parseJson('[0,{"x":{"a":1,"\\u0061":2}}]', { duplicateKeys: "reject" })).toThrow(
    "/1/x/a: duplicate key",
  );
});

test("a mutable copy keeps digits until their number is replaced, and can hand them on", () => {
  const copy = copyJson(parseJson('{"a":9007199254740993,"b":9007199254740993}'));
  copy.a = 1;
  const moved = [copy.b];
  carryDigits(copy, "b", moved, 0);
  expect(stringify([copy, moved])).toBe('[{"a":1,"b":9007199254740993},[9007199254740993]]');
});
