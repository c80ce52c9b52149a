import { describe, expect, it } from "vitest";
import { compileSchema, compileTool, isKnownFormat } from "../src/index.js";
import { data, filesIn, read } from "./shared-data.js";

const checker = (format) => compileSchema({ format }, { formats: true }).check;

describe("with formats: true", () => {
  it("a text must have its format, and the issue says what that is", () => {
    const inputSchema = { properties: { to: { format: "email" }, on: { format: "date" } } };
    const { checkArguments } = compileTool({ name: "t", inputSchema }, { formats: true });
    expect(checkArguments({ to: "a@example.com", on: 5 }).ok).toBe(true);
    expect(checkArguments({ to: "no", on: "2030-02-30" }).error.issues).toEqual([
      { pointer: "/to", code: "wrong_value", message: 'expected an email address (format "email"), got "no"' },
      { pointer: "/on", code: "wrong_value", message: expect.stringContaining("a date such as") },
    ]);
  });

  it.each(["int32", "url", "regex", "constructor"])("the unknown format %s passes", (format) => {
    expect([isKnownFormat(format), checker(format)("(").verdict]).toEqual([false, "valid"]);
  });

  it.each([
    "date",
    "date-time",
    "duration",
    "email",
    "hostname",
    "ipv4",
    "ipv6",
    "time",
    "uri",
    "uri-reference",
    "uuid",
  ])("%s refuses long texts that almost have it", (format) => {
    const check = checker(format);
    for (const [head, part] of [
      ["", "a."],
      ["a://", "a:"],
      ["a:", "/a"],
      ["a@", "a-"],
      ["P", "1"],
    ]) {
      expect(check(`${head}${part.repeat(100_000)}^`).verdict).toBe("invalid");
    }
  });

  it.each([
    ["ipv4", "10.0.100.1", "10.0.010.1"],
    ["uri", "http://[::FFFF:10.0.0.1]/01.02", "http://[::FFFF:10.00.0.1]"],
    ["uri-reference", "//[01::0:1.2.3.0]", "//[::1.2.3.04]"],
    ["uri", "magnet:?xt=urn:btih:1", "magnet:?xt=[1]"],
    ["uri", "about:", "about"],
    ["uri", "a:#b", "a:#b#c"],
    ["uri-reference", "//host:80", "//host:port"],
    ["uri-reference", "?q=%22", '?q="'],
    ["uri-reference", "./1:b", "1:b"],
    ["uri-reference", "A+b:c:d", "a_b:c"],
  ])("%s takes %s and refuses %s", (format, valid, invalid) => {
    expect([valid, invalid].map((text) => checker(format)(text).verdict)).toEqual(["valid", "invalid"]);
  });

  it("a data URI of ten megabytes passes", () => {
    expect(checker("uri")(`data:image/png;base64,${"ab/+".repeat(2_500_000)}`).verdict).toBe("valid");
  });
});

it.skipIf(!data)("formats agree with the JSON Schema Test Suite, but for the named exceptions", () => {
  const wrong = filesIn("format-suite").flatMap((file) =>
    JSON.parse(read(file)).flatMap(({ schema, tests }) => {
      expect(isKnownFormat(schema.format)).toBe(true);
      const { check } = compileSchema(schema, { formats: true });
      const failed = tests.filter((test) => (check(test.data).verdict === "valid") !== test.valid);
      return failed.map((test) => `${schema.format} ${test.valid ? "refuses" : "takes"} ${test.data}`);
    }),
  );
  // The rules for international names inside an `xn--` label are not applied.
  const [labels, others] = [true, false].map((is) => wrong.filter((each) => /^hostname takes xn--/i.test(each) === is));
  expect(labels).toHaveLength(23);
  expect(others).toEqual([]);
});
