import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { McpSchemaError } from "@mcp-schema/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compileTemplate } from "../src/index.js";
import { data } from "./shared-data.js";

const settings = { seed: Number(process.env.FUZZ_SEED ?? 6570), numRuns: Number(process.env.FUZZ_RUNS ?? 500) };
const numbered = (length) => Object.fromEntries(Array.from({ length }, (_, index) => [`k${index}`, "v"]));

describe("expand", () => {
  test.each([
    ["notes://{folder}/{id}{?fields*,limit}", { folder: "a b", id: 7 }, "notes://a%20b/7"],
    ["{x}", { x: "(it's *!)" }, "%28it%27s%20%2A%21%29"],
    ["{+x}", { x: "a\r\n<b>/caf%C3%A9/%a%41" }, "a%0D%0A%3Cb%3E/caf%C3%A9/%25a%41"],
    ["{+x:2}/{x:2}", { x: "%2F😀a" }, "%2F%F0%9F%98%80/%252"],
    ["{;m*}{?m*}", { m: { a: "", b: null, c: false } }, ";a;c=false?a=&c=false"],
    ["é{constructor}{/list}", { list: [] }, "%C3%A9"],
  ])("%s", (template, values, uri) => {
    expect(compileTemplate(template).expand(values)).toBe(uri);
  });

  test.each([[{ a: [["x"]] }], [{ a: new Date(0) }], [{ a: () => 1 }], [{ a: "\ud800" }], [{ b: ["x"] }], ["a"]])(
    "refuses %o",
    (values) => expect(() => compileTemplate("{a}{b:1}").expand(values)).toThrow(McpSchemaError),
  );
});

describe("match", () => {
  test.each([
    ["notes://{folder}/{id}{?fields*,limit}", "notes://a%20b/7?limit=5", { folder: "a b", id: "7", limit: "5" }],
    ["s:{?q,page}{&sort}", "s:?sort=up&q=a%26b", { q: "a&b", sort: "up" }],
    ["s:{?q}{&page}", "s:?page=2", { page: "2" }],
    ["s:{?q,page}", "s:", {}],
    ["s:{?q}", "s:?q=", { q: "" }],
    ["s:{?q}", "s:?q=a+b/c", { q: "a+b/c" }],
    ["s:{?tag*,n}", "s:?tag=a&n=1&tag=b", { tag: ["a", "b"], n: "1" }],
    ["s:{?filter*,n}", "s:?a=1&n=2&b=3", { filter: { a: "1", b: "3" }, n: "2" }],
    ["s:{?q}", "s:?other=1", undefined],
    ["s:{?q,n}", "s:?q=1&q=2", undefined],
    ["s:find?q={q}", "s:find?q=x", { q: "x" }],
    ["s:find?q={q}", "s:finq=x", undefined],
    ["s:{name}.txt", "s:a_txt", undefined],
    ["s:{name}{.type}", "s:a.tar.gz", { name: "a.tar", type: "gz" }],
    ["s:{id}", "s:a/b", undefined],
    ["s:{id}", "s:a?b", undefined],
    ["s:{id}", "s:a%2fb%252F", { id: "a/b%2F" }],
    ["s:{id}", "s:a,b", { id: ["a", "b"] }],
    ["s:{id}", "s:ann@example.com", { id: "ann@example.com" }],
    ["s:{id}", "s:100%", undefined],
    ["s:{id}", "s:%FF", undefined],
    ["s:{user}:{+rest}", "s:a:b:c", { user: "a", rest: "b:c" }],
    ["s:café/~{id}", "s:caf%c3%a9/%7Eé", { id: "é" }],
    ["file:///{+path}{?at}{#part}", "file:///a%20b/c%2Fd?at=12:30#x", { path: "a b/c%2Fd", at: "12:30", part: "x" }],
    ["s:{/path*,last}", "s:/a/b/c", { path: ["a", "b"], last: "c" }],
    ["s:{;a,b}", "s:;a;b=1", { a: "", b: "1" }],
    ["s:{a:2}", "s:abc", undefined],
    ["s:{a:1}/{a}", "s:x/xyz", { a: "xyz" }],
    ["s:{a}/{a}", "s:x/y", undefined],
    ["s:{?a:2,rest*}", "s:?a=long", { rest: { a: "long" } }],
    ["s:{?a,a:2}", "s:?a=lo&a=long", { a: "long" }],
    ["s:{?a*,a}", "s:?a=x&a=x", { a: ["x"] }],
    ["s:{;a*,b*}", "s:;a=1;a=2;b=3;b=4", { a: ["1", "2"], b: ["3", "4"] }],
    ["s:{/a*,b*}", "s:/x/y/z", { a: ["x", "y"], b: ["z"] }],
    ["s:{?a:2,a}", "s:?a=x,y&a=x", undefined],
  ])("%s on %s", (template, uri, values) => {
    expect(compileTemplate(template).match(uri)).toStrictEqual(values);
  });

  test("takes __proto__ as any other name", () => {
    const values = compileTemplate("{__proto__}{?m*}").match("a?__proto__=b");
    expect(JSON.stringify(values)).toBe('{"__proto__":"a","m":{"__proto__":"b"}}');
  });

  test.each([
    ["{;a*,b*}", { a: numbered(2000), b: numbered(2000) }],
    ["{/a*,b*}", { a: numbered(2000), b: numbered(2000) }],
  ])("finds where %s passes from one long value to the next", (source, values) => {
    const template = compileTemplate(source);
    expect(template.match(template.expand(values))).toEqual(values);
  });

  test("ends on URIs that would keep a regular expression busy for years", () => {
    const slashes = "a/".repeat(2000);
    expect(compileTemplate("{+a}/{+b}/{+c}/{+d}/{+e}!").match(slashes)).toBeUndefined();
    expect(compileTemplate("{+a}/{+b}/{c:1}/{+d}").match(`a/b/c/${"xx/".repeat(2000)}`)?.c).toBe("c");
    expect(compileTemplate("{+a}{+b}{+c}{+a}{+b}{+c}").match(`${slashes}b`)).toBeUndefined();
  });

  const text = fc.string({ unit: fc.constantFrom(..."ab1.-/?#&=,;:% é😀", "%2F", "%25", "%C3%A9"), maxLength: 4 });
  const value = fc.oneof(
    fc.constant(undefined),
    text,
    fc.array(text, { maxLength: 3 }),
    fc.dictionary(text, text, { maxKeys: 3 }),
  );
  const mention = fc.tuple(fc.constantFrom("", "", "*", ":2"), value, text);
  const expression = fc.tuple(fc.constantFrom("", ..."+#./;?&"), fc.array(mention, { minLength: 1, maxLength: 3 }));
  const parts = fc.array(fc.oneof(fc.constantFrom(..."a/.?,=é", "%2F"), expression), { maxLength: 4 });

  function build(drawn, nameOf) {
    const values = {};
    let count = 0;
    const written = drawn.map((part) => {
      if (typeof part === "string") return part;
      const mentions = part[1].map(([modifier, anything, string]) => {
        const name = nameOf(count++);
        if (modifier === ":2") values[name] = string;
        else if (!(name in values)) values[name] = anything;
        return name + modifier;
      });
      return `{${part[0]}${mentions}}`;
    });
    return { template: compileTemplate(written.join("")), values };
  }

  /** Leaves out percent-encoding and, only if there is a query, order. */
  function normal(uri) {
    const decoded = uri.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
    return /[?&]/.test(uri) ? [...decoded].sort().join("") : decoded;
  }

  test("takes any expansion, and what it gives expands to the same URI", () => {
    const property = fc.property(parts, (drawn) => {
      const { template, values } = build(drawn, (index) => `v${index}`);
      const uri = template.expand(values);
      const matched = template.match(uri);
      expect(matched, uri).toBeDefined();
      expect(normal(template.expand(matched))).toBe(normal(uri));
    });
    fc.assert(property, settings);
  });

  test("encodes the same characters again, for a lone expression", () => {
    const parameters = (uri) => uri.toLowerCase().split(/[?&]/).sort();
    const property = fc.property(expression, (drawn) => {
      const { template, values } = build([drawn], (index) => `v${index}`);
      const uri = template.expand(values);
      expect(parameters(template.expand(template.match(uri) ?? null))).toEqual(parameters(uri));
    });
    fc.assert(property, settings);
  });

  test("takes any expansion of a repeated variable", () => {
    const property = fc.property(expression, expression, (first, second) => {
      const { template, values } = build([first, "/x/", second].map(firstMention), () => "v");
      // `+` and `#` write a value's own "%", "=" and "," like their delimiters, and `match` tries only some readings.
      const texts = [values.v ?? []].flatMap((each) => (typeof each === "string" ? each : Object.entries(each).flat()));
      fc.pre(!/[+#]/.test(first[0] + second[0]) || !/[%=,]/.test(texts.join("")));
      const uri = template.expand(values);
      const matched = template.match(uri);
      expect(matched, uri).toBeDefined();
      expect(normal(template.expand(matched))).toBe(normal(uri));
    });
    const firstMention = (part) => (typeof part === "string" ? part : [part[0], part[1].slice(0, 1)]);
    fc.assert(property, settings);
  });

  test("gives the same values for a query in any order and any subset", () => {
    const template = compileTemplate("s://x/{id}{?a,b}{&c,d}");
    const pairs = fc.tuple(fc.shuffledSubarray([..."abcd"], { minLength: 1 }), text);
    const property = fc.property(pairs, ([names, given]) => {
      const query = names.map((name) => `${name}=${encodeURIComponent(name + given)}`).join("&");
      const expected = Object.fromEntries(names.map((name) => [name, name + given]));
      expect(template.match(`s://x/7?${query}`)).toStrictEqual({ id: "7", ...expected });
    });
    fc.assert(property, { ...settings, numRuns: 100 });
  });
});

test("lists each variable once, in order", () => {
  expect(compileTemplate("s:{b:1}/{b}{?a*,c}").variables).toEqual(["b", "a", "c"]);
});

test.each([
  ["s:{a", "invalid", "the expression at offset 2 is malformed"],
  ["s:{a}}", "invalid", "the expression at offset 5 is malformed"],
  ["s:{}", "invalid", "the expression at offset 2 is malformed"],
  ["s:{user-id}", "invalid", "the expression at offset 2 is malformed"],
  ["s:a b", "invalid", "the character at offset 3 needs percent-encoding"],
  ["s:100%", "invalid", 'a "%" is not followed by two hexadecimal digits'],
  ["{a}".repeat(40_000), "unsupported", "the template has over 100000 characters"],
])("refuses the template %#", (template, kind, message) => {
  expect(() => compileTemplate(template)).toThrow(
    expect.objectContaining({ faults: [{ pointer: "", kind, message }] }),
  );
});

test.skipIf(!data)("passes the uritemplate-test suite, and matches each of its expansions", () => {
  const folder = join(data, "templates");
  const files = readdirSync(folder).filter((name) => name.endsWith(".json"));
  const groups = files.flatMap((name) => Object.values(JSON.parse(readFileSync(join(folder, name), "utf8"))));
  expect(groups.flatMap(({ testcases }) => testcases)).toHaveLength(270);
  for (const { variables, testcases } of groups) {
    for (const [source, expected] of testcases) {
      if (expected === false) {
        expect(() => compileTemplate(source).expand(variables), source).toThrow(McpSchemaError);
        continue;
      }
      const template = compileTemplate(source);
      const uris = [expected].flat();
      expect(uris, source).toContain(template.expand(variables));
      for (const uri of uris) expect(uris, source).toContain(template.expand(template.match(uri) ?? null));
    }
  }
});
