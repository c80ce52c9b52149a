import { describe, expect, it } from "vitest";
import { suiteGroups } from "../../tools/test/shared-data.js";
import { answer, ask, brief, client, lint, listing, NEW, OLD, server, structured, tool } from "./support.js";

const draft07 = { $schema: "http://json-schema.org/draft-07/schema#" };
const range = (length) => Array.from({ length }, (_, index) => index);

/** Lists a tool with this output schema, then returns each value from it. */
const transcript = (outputSchema, ...values) => [
  ...listing(tool("a", { outputSchema })),
  ...values.flatMap((value, id) => [ask(id, "tools/call", { name: "a" }), answer(id, structured(value))]),
];
const check = (...input) =>
  brief(NEW, transcript(...input)).map((finding) =>
    finding.replace(/ \/result\/(tools\/0\/outputSchema|structuredContent)/, " ").trim(),
  );

/** Each level tries the next one twice. */
const exponential = (levels) => ({
  ...Object.fromEntries(
    range(levels).map((level) => [level, { anyOf: range(2).map(() => ({ $ref: `#/$defs/${level + 1}` })) }]),
  ),
  [levels]: { minimum: 2 },
});

describe("a value", () => {
  it.each([
    [
      "a nested pointer",
      { items: { properties: { "a/b c": { type: "string" } } } },
      [{ "a/b c": "" }],
      [{ "a/b c": 1 }],
      "/0/a~1b c",
    ],
    ["2020-12 tuples", { prefixItems: [true], items: false }, [1], [1, 2], "/1"],
    ["draft-07 tuples", { ...draft07, items: [true], additionalItems: false }, [1], [1, 2], "/1"],
    ["siblings of $ref in 2020-12", { $ref: "#/$defs/a", minimum: 1, $defs: { a: true } }, 1, 0, ""],
    [
      "siblings of $ref in draft-07",
      { ...draft07, $ref: "#/definitions/a", minimum: 1, definitions: { a: { maximum: 5 } } },
      0,
      6,
      "",
    ],
    ["keywords of another dialect", { ...draft07, type: "object", unevaluatedProperties: false }, { a: 1 }, 1, ""],
    ["recursion", { type: "array", items: { $ref: "#" } }, [[[]]], [[1]], "/0/0"],
    ["a dynamic reference", { $dynamicAnchor: "n", type: "array", items: { $dynamicRef: "#n" } }, [[]], [1], "/0"],
    [
      "a reference by $id",
      { $id: "https://a.example/s", items: { $ref: "b" }, $defs: { b: { $id: "b", type: "null" } } },
      [null],
      [1],
      "/0",
    ],
    ["a look-ahead", { pattern: "^(?!a)" }, "b", "a", ""],
    ["a back-reference", { pattern: "^(.)\\1$" }, "aa", "ab", ""],
    [
      "inherited names",
      { properties: { constructor: { type: "null" } }, required: ["toString"] },
      { toString: 1 },
      {},
      "",
    ],
    ["a catastrophic pattern", { pattern: "^(a+)+$" }, "aaa", `${"a".repeat(5000)}!`, ""],
    [
      "a catastrophic key pattern",
      { patternProperties: { "^(a+)+$": true }, additionalProperties: false },
      { aa: 1 },
      { [`${"a".repeat(50)}!`]: 1 },
      `/${"a".repeat(50)}!`,
    ],
    [
      "a percent-encoded reference",
      { items: { $ref: "#/$defs/geo%3APoint" }, $defs: { "geo:Point": { type: "null" } } },
      [null],
      [1],
      "/0",
    ],
    [
      "identifiers below unknown keywords",
      { items: { type: "null", example: { id: "1", $id: "a" } }, example: { id: "1", $id: "a" } },
      [null],
      [1],
      "/0",
    ],
    [
      "a draft-07 $ref beside $id",
      {
        ...draft07,
        $id: "https://a.example/base/",
        items: { $id: "https://a.example/", $ref: "b.json" },
        definitions: {
          meant: { $id: "b.json", type: "null" },
          other: { $id: "https://a.example/b.json", type: "number" },
        },
      },
      [null],
      [1],
      "/0",
    ],
    ["a surrogate pair as two escapes", { pattern: "^\\uD83D\\uDE00$" }, "😀", "😁", ""],
    ["a long property name in a pattern", { pattern: "^\\p{Letter}+$" }, "éß", "é1", ""],
    ["a large repeat count", { pattern: "^a{1,1024}$" }, "a".repeat(1024), "a".repeat(1025), ""],
    ["a long string under a pattern", { pattern: "^a*$" }, "a".repeat(2 ** 20 + 1), `b${"a".repeat(2 ** 20)}`, ""],
    [
      "a lone surrogate in a key",
      { additionalProperties: { type: "null" } },
      { "\ud800": null },
      { "\ud800": 1 },
      "/\ud800",
    ],
    [
      "unique items beside a list with repeats",
      { properties: { ids: { uniqueItems: true } } },
      { ids: range(2000).map(String), at: [0, 0] },
      { ids: ["a", "a"] },
      "/ids",
    ],
    [
      "a key under two patterns",
      { properties: { ab: { type: "number" } }, patternProperties: { "^a": { minimum: 1 }, b$: { maximum: 2 } } },
      { ab: 1, c: 9 },
      { ab: 3 },
      "/ab",
    ],
    [
      "many keys under a pattern",
      { patternProperties: { "^\\d+$": { type: "number" } } },
      { ...range(20_000) },
      { 7: "" },
      "/7",
    ],
    ["white space beyond ASCII", { pattern: "^a\\sb$" }, "a\u00a0b", "a_b", ""],
    [
      "a long list of unique items",
      { uniqueItems: true },
      range(20_000),
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
      "",
    ],
  ])("is checked with %s", (_, schema, valid, invalid, pointer) => {
    expect(check(schema, valid, invalid)).toEqual([`5 tool-output-matches-schema ${pointer}`.trim()]);
  });

  it.each(["(?i)^(a+)+$", "^(?P<n>a)(?P=n)$", "\\Aa\\z"])("is held to all but /%s/, which is named once", (pattern) => {
    const schema = { items: { pattern, maxLength: 99 } };
    const findings = lint(NEW, transcript(schema, [], [`${"a".repeat(60)}!`], ["aa"], ["a".repeat(100)]));
    expect(findings).toMatchObject([
      {
        index: 5,
        rule: "embedded-schema-usable",
        message: expect.stringContaining('"/items/pattern" the pattern is not run'),
      },
      { index: 9, rule: "tool-output-matches-schema" },
    ]);
  });

  it("that breaks only its format gets no error", () => {
    expect(check({ type: "string", format: "email" }, "no", 1)).toEqual([
      "3 tool-output-matches-format",
      "5 tool-output-matches-schema",
    ]);
  });

  it("is not blamed where a skipped pattern might have saved it", () => {
    expect(check({ not: { pattern: "(?i)x" } }, "a")).toEqual(["3 embedded-schema-usable"]);
  });

  it("is told what it lacks", () => {
    const messages = lint(NEW, transcript({ type: ["object", "null"], required: ["n"] }, {}, 1)).map(
      ({ message }) => message,
    );
    expect(messages).toEqual([
      expect.stringContaining('required property "n" is missing'),
      expect.stringContaining("expected object or null, got 1"),
    ]);
  });

  it("is checked to the last of many rows", () => {
    const rows = [...range(50_000).map((id) => ({ id })), { id: "" }];
    expect(check({ items: { properties: { id: { type: "integer" } } } }, rows)).toEqual([
      "3 tool-output-matches-schema /50000/id",
    ]);
  });
});

describe("a schema", () => {
  it.each([
    [{ properties: { a: 5 } }, "/properties/a"],
    [{ anyOf: [] }, "/anyOf"],
    [{ required: ["a", "a"] }, "/required"],
    [{ $defs: { a: { exclusiveMinimum: true } } }, "/$defs/a/exclusiveMinimum"],
    [{ ...draft07, items: [{ minLength: -1 }] }, "/items/0/minLength"],
  ])("%j is invalid, and checks no value", (schema, pointer) => {
    expect(check({ ...schema, type: "null" }, 1)).toEqual([`1 embedded-schema-valid ${pointer}`]);
  });

  it("may hold keywords as data", () => {
    const data = { type: 5, $ref: "nowhere" };
    expect(
      check({ properties: { type: true, $ref: true }, default: data, enum: [data], "x-note": data }, data),
    ).toEqual([]);
  });

  it.each([
    ["a remote reference", { items: { $ref: "https://a.example/s" } }, "refs-local /items/$ref"],
    ["a dangling reference", { $ref: "#/$defs/none" }, "refs-local /$ref"],
    [
      "another dialect",
      { $schema: "http://json-schema.org/draft-04/schema#", exclusiveMinimum: true },
      "usable /$schema",
    ],
    ["a broken pattern", { pattern: "(" }, "usable /pattern"],
    ["a repeated $id", { anyOf: [{ $id: "a" }, { $id: "a" }] }, "usable"],
    ["endless recursion", { $ref: "#" }, "usable"],
    ["exponential composition", { $ref: "#/$defs/0", $defs: exponential(40) }, "usable"],
    ["too many values", { enum: range(50_001) }, "usable"],
    ["too many levels", range(130).reduce((not) => ({ not }), {}), "usable"],
    ["long paths", { properties: { ["k".repeat(100_000)]: { anyOf: range(100).map(() => ({})) } } }, "usable"],
  ])("with %s is a finding, and checks no value", (_, schema, finding) => {
    expect(check(schema, [1])).toEqual([`1 embedded-schema-${finding}`]);
  });

  it("that explodes on one value is named there, and still checks the next", () => {
    const schema = { type: "array", items: { $ref: "#/$defs/0" }, $defs: exponential(40) };
    expect(check(schema, [], [1], 1)).toEqual(["5 embedded-schema-usable", "7 tool-output-matches-schema"]);
  });

  it("may be draft-07 without saying so in a version that names no default dialect", () => {
    const inputSchema = { type: "object", properties: { pair: { items: [{ type: "null" }] } } };
    const lines = [
      client.request(1, "tools/list"),
      server.result(1, { tools: [tool("a", { inputSchema })] }),
      client.request(2, "tools/call", { name: "a", arguments: { pair: [1] } }),
      server.result(2, { content: [] }),
    ];
    expect(brief(OLD, lines, { version: "2025-06-18" })).toEqual(["3 tool-invalid-arguments-refused /result"]);
    expect(brief(OLD, lines)).toEqual(["1 embedded-schema-valid /result/tools/0/inputSchema/properties/pair/items"]);
  });

  it("with a remote reference is reported in 2025-11-25 too", () => {
    const tools = [tool("a", { inputSchema: { type: "object", $ref: "https://a.example/s" } })];
    expect(brief(OLD, [{ ...server.result(1, { tools }), inResponseTo: "tools/list" }])).toEqual([
      "0 embedded-schema-usable /result/tools/0/inputSchema/$ref",
    ]);
  });
});

describe.skipIf(!process.env.MCP_SCHEMA_DATA)("the JSON Schema Test Suite", () => {
  it("gets no wrong verdict, and is declined only where it needs another document", () => {
    const counts = { right: 0, declined: 0, wrong: [] };
    for (const { name, schema, tests } of suiteGroups()) {
      const outputSchema = typeof schema === "boolean" ? { allOf: [schema] } : schema;
      const lines = transcript(outputSchema, ...tests.map(({ data }) => data));
      const findings = lint(NEW, lines, { off: ["tool-output-matches-format"] });
      const isDeclined = findings.some(({ message }) => /nothing is fetched|neither 2020-12 nor/.test(message));
      for (const [at, { valid, description }] of tests.entries()) {
        const fired = findings.filter(({ index }) => index === 3 + 2 * at).map(({ rule }) => rule);
        if (isDeclined) counts.declined++;
        else if (fired.join() === (valid ? "" : "tool-output-matches-schema")) counts.right++;
        else counts.wrong.push(`${name}: ${description}`);
      }
    }
    expect(counts.wrong).toEqual([]);
    expect(counts.declined / (counts.right + counts.declined)).toBeLessThan(0.02);
  });
});
