import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { compileSchema } from "../src/index.js";

const verdictOf = (pattern, options?) => {
  const { check } = compileSchema({ pattern }, options);
  return (text) => check(text).verdict;
};
const expectAsJavaScript = (source, texts, flags = "u") => {
  const native = new RegExp(source, flags);
  expect(texts.map(verdictOf(source)), source).toEqual(texts.map((text) => (native.test(text) ? "valid" : "invalid")));
};

describe("a pattern matches as in JavaScript", () => {
  const runs = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
  const quantifier = fc.constantFrom("", "", "", "*", "+", "+?", "*?", "?", "??", "{2}", "{0,2}", "{1,}");
  const sequence = (atom, ...assertions) =>
    fc
      .array(fc.oneof({ weight: 5, arbitrary: fc.tuple(atom, quantifier) }, ...assertions), { maxLength: 3 })
      .map((parts) => parts.flat().join(""));
  const edge = fc.constantFrom("^", "$", "|", "|", "\\b");
  const texts = (characters, maxLength) =>
    fc.array(fc.string({ unit: fc.constantFrom(...characters), maxLength }), { minLength: 10, maxLength: 10 });

  it("with every kind of character", () => {
    const atoms = String.raw`a b . \s \S \w \W \d [^a] [a-c\s] [^\S\n] [] [^] \. [\b] \n \cJ \x61 😀 \uD83D\uDE00 \u{1F600}`;
    const atom = fc.constantFrom(...atoms.split(" "), "\\p{Lowercase_Letter}", "[\\P{Script=Latin}b]");
    const group = sequence(atom, edge).map((inner) => `(${inner})`);
    const behind = sequence(atom).map((inner) => `(?<=${inner})`);
    const pattern = sequence(fc.oneof(atom, group), edge, behind);
    fc.assert(fc.property(pattern, texts("abé1 .\b\n\r\v\u00a0\u2028😀", 4), expectAsJavaScript), runs);
  });

  it("with look-arounds, back-references and counted repeats", () => {
    const nested = (depth) => {
      const atom = fc.constantFrom("a", "b", ".", "\\1", "\\2");
      if (depth === 0) return sequence(atom, edge);
      const around = (...openings) =>
        fc.tuple(fc.constantFrom(...openings), nested(depth - 1)).map(([opening, inner]) => `${opening}${inner})`);
      return sequence(fc.oneof(atom, around("(", "(", "(?:")), edge, around("(?=", "(?!", "(?<=", "(?<!"));
    };
    // Two groups for the references to mean. A vast count makes the matcher count every repeat of the pattern.
    const pattern = fc
      .tuple(fc.boolean(), nested(2), fc.constantFrom("", "$"), fc.constantFrom("", "c{0,99999}"))
      .map(([isGrouped, inner, ...ends]) => `^${isGrouped ? `(?:${inner})` : inner}${ends.join("")}()()`);
    fc.assert(fc.property(pattern, texts("ab", 6), expectAsJavaScript), runs);
  });

  it.each(["^a{1,1024}$", "^a{1001,2001}$", "^a{1024,}$", "^(a{2}){0,1000}$", "^a{1024,65535}$", "^(aa){1,99999}$"])(
    "with the counts of %s",
    (source) =>
      expectAsJavaScript(
        source,
        [0, 1, 1000, 1001, 1023, 1024, 2001, 2002, 65_536].map((n) => "a".repeat(n)),
      ),
  );

  it("with punctuation that only a pattern without the u flag may have", () => {
    for (const source of ["^[\\w-.]+\\_\\@$", "^[.-\\w]+_@$", "^{\\w+}]$", "^[\\d-]{1,}\\-$"]) {
      expectAsJavaScript(source, ["a-b.c_@", "a b_@", "{ab}]", "1--"], "");
    }
    expect(["é_", "p_{"].map(verdictOf("^[\\p{Ll}\\_]+$"))).toEqual(["valid", "invalid"]);
  });

  it.each([
    ["duration", z.iso.duration(), "P1DT2H", "banana"],
    ["host name", z.hostname(), "a.example.com", "not a host!"],
    ["email address", z.email(), "a.b@example.com", "a..b@example.com"],
    ["Base64", z.base64(), "YWJj".repeat(100_000), `${"YWJj".repeat(100_000)}=`],
  ])("for Zod's %s", (_, schema, valid, invalid) => {
    const { check, unchecked } = compileSchema(z.toJSONSchema(schema));
    expect([check(valid).verdict, check(invalid).verdict, unchecked]).toEqual(["valid", "invalid", []]);
  });
});

describe("the work on a pattern is bounded", () => {
  const many = "a".repeat(200);

  it.each([
    ["^(a+)+$", `${many}!`, "invalid"],
    ["^(?!x)(a+)+$", `${many}!`, "invalid"],
    ["^a(?=a)(?:(a+)+b|a+c)$", `${many}c`, "valid"],
    ["^a(?=.*z).+$", `${"a".repeat(1_100_000)}z`, "valid"],
    [
      "a[ab]{12}$",
      `${Array.from({ length: 2000 }, (_, n) => n.toString(2))
        .join("")
        .replace(/./g, (bit) => "ab"[bit])}a${"b".repeat(12)}`,
      "valid",
    ],
    ["^(a+)+\\1$", `${many}!`, "undecided"],
    ["(?:){999999999}", "", "undecided"],
    ["((((a{99}){99}){99}){99})", many, "invalid"],
  ])("for %s", (source, text, verdict) => expect(verdictOf(source)(text)).toBe(verdict));

  it("unless the schema is trusted", () => {
    const [source, text] = ["^(?:(a+)+b\\1|a+c)$", `${"a".repeat(20)}c`];
    expect([verdictOf(source)(text), verdictOf(source, { trusted: true })(text)]).toEqual(["undecided", "valid"]);
  });
});

it.each([
  ["^[^\\000-\\037]+$", "a b", "a\tb"],
  ["^(a)\\1\\2\\8$", "aa\u00028", "aaa8"],
  ["^(?=.*\\d){2}(?!x)?[\\w-.]+$", "x-1", "x-y"],
  ["^\\y[\\B]\\_$", "yB_", "y_"],
])("%s, which JavaScript reads only without the u flag, is run", (pattern, valid, invalid) => {
  const { unchecked, check } = compileSchema({ pattern });
  expect([valid, invalid].map((text) => new RegExp(pattern).test(text))).toEqual([true, false]);
  expect([check(valid).verdict, check(invalid).verdict, unchecked]).toEqual(["valid", "invalid", []]);
});

it.each(["(?i)a", "(?i:a)", "(?P<n>a)(?P=n)", "(?>a)", "\\Aa\\z", "[[:alpha:]]", "\\p{Nothing}"])(
  "%s, which JavaScript cannot read, is named as unchecked",
  (pattern) => {
    const { unchecked, check } = compileSchema({ pattern });
    expect(unchecked).toMatchObject([{ pointer: "/pattern" }]);
    expect(check("b").verdict).toBe("assumed");
  },
);
