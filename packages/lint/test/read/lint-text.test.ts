import { readFileSync } from "node:fs";
import { McpSchemaError } from "@mcp-schema/core";
import { createTextLinter, lintText } from "@mcp-schema/lint/read";
import { describe, expect, test } from "vitest";
import { WRITERS } from "./formats.js";
import { client, handshake, jsonl, meta, NEW, OLD, request, response, server, tool } from "./lines.js";

const listing = (...tools) => [...handshake(), client(request(1, "tools/list")), server(response(1, { tools }))];
const brief = ({ findings }) => findings.map(({ line, rule, pointer }) => `${line} ${rule} ${pointer}`);

test("a log gives placed findings and a summary", () => {
  const log = WRITERS["VS Code"](listing(tool("a b")));
  expect(lintText(log)).toStrictEqual({
    findings: [
      {
        line: 5,
        column: log.split("\n")[4].indexOf('"a b"') + 1,
        level: "should",
        rule: "tool-name-characters",
        pointer: "/result/tools/0/name",
        message: expect.any(String),
        from: "server",
        link: expect.stringContaining(`/${OLD}/server/tools`),
      },
    ],
    summary: { checked: 5, errors: 0, warnings: 1 },
  });
});

test("it takes rules to turn off, hosts and a revision", () => {
  const text = jsonl(...listing(tool("a.b c")), server("Ready"));
  const off = ["tool-name-characters", "stdio-only-messages"];
  expect(brief(lintText(text, { off, hosts: ["vscode"] }))).toEqual([
    "5 host/vscode/name-characters /result/tools/0/name",
  ]);
  expect(lintText(text, { off: [...off, "host/vscode/name-characters"], hosts: ["vscode"] }).findings).toEqual([]);
  expect(lintText(text, { revision: NEW }).findings[0].link).toContain(NEW);
});

test.each([
  ["", {}, "it is empty"],
  ["It does not work.", {}, "no JSON-RPC message"],
  [Buffer.from(jsonl(...handshake()), "utf16le"), {}, "UTF-16"],
  [jsonl(...handshake("2099-01-01")), {}, "not a supported revision"],
  [jsonl(...handshake()), { hosts: ["vscode"] }, "no list of tools"],
  [undefined, {}, "a string or a Uint8Array"],
  ["{}", { off: ["json"] }, "no rule"],
  ["{}", { hosts: ["emacs"] }, "vscode"],
  ["{}", { revision: "2025-06-18" }, "2025-06-18"],
])("refusal %# is an error that names the cause", (text, options, cause) => {
  expect(() => lintText(text, options)).toThrow(McpSchemaError);
  expect(() => lintText(text, options)).toThrow(cause);
});

test("an error is reported even if another connection cannot be checked", () => {
  const unknown = handshake("2099-01-01").map((line) => ({ ...line, connection: "later" }));
  expect(lintText(jsonl(...listing({ name: "a" }), ...unknown))).toMatchObject({
    findings: [{ line: 5, level: "must" }],
    failure: expect.stringContaining("not a supported revision"),
  });
});

test("pieces may end anywhere, also inside a character", () => {
  const text = `\ufeff${WRITERS.Markdown(listing(tool("😀 é")))}`;
  for (const pieces of [text.split(""), Array.from(Buffer.from(text), (byte) => Uint8Array.of(byte))]) {
    const findings = [];
    const linter = createTextLinter({ finding: (finding) => findings.push(finding) });
    for (const piece of pieces) linter.write(piece);
    linter.end();
    expect({ findings, summary: linter.summary }).toEqual(lintText(text));
    expect([findings.length, linter.revision]).toEqual([1, OLD]);
  }
});

test("credentials are masked", () => {
  const [first, ...rest] = listing(tool("is s3cr3t-token"));
  const { findings } = lintText(jsonl({ ...first, headers: { authorization: "Bearer s3cr3t-token" } }, ...rest));
  expect(JSON.stringify(findings)).toMatch(/^(?!.*s3cr3t).*is \*{12}/);
});

describe("a version that the two sides have not agreed on is a fault, and no reason to refuse", () => {
  const opening = (asked, answered) => {
    const lines = handshake();
    lines[0].message.params.protocolVersion = asked;
    lines[1].message.result.protocolVersion = answered;
    return lines;
  };

  test.each([
    ["none is asked for, and a template answered", opening(undefined, "{version}"), [1, 2]],
    ["none is asked for, and an unknown date answered", opening(undefined, "2099-01-01"), [1]],
    ["a number is asked for, and a template answered", opening(1, "{version}"), [1, 2]],
    ["an unknown one is asked for, and none answered", opening("2099-01-01", undefined), [2]],
    ["a template is echoed", opening("{version}", "{version}"), [1]],
    ["only the answer is there", opening(OLD, "{version}").slice(1, 2), [1]],
    ["a request's _meta has a template", [client(request(1, "tools/list", meta("{v}"))), server(response(1, {}))], [2]],
  ])("%s", (_name, lines, faulty) => {
    const { findings, summary } = lintText(jsonl(...lines));
    expect(findings.map(({ line }) => line)).toEqual(expect.arrayContaining(faulty));
    expect(summary.checked).toBe(lines.length);
  });
});

test("a bare batch has the sender of its first message", () => {
  const messages = handshake("2025-03-26").map(({ message }) => message);
  const text = jsonl(...messages, [request(1, "tools/list")], [response(1, { tools: [] })]);
  expect(lintText(text)).toEqual({ findings: [], summary: { checked: 5, errors: 0, warnings: 0 } });
});

describe("the built package", () => {
  /** The text of an entry and of every file of the package that it imports. */
  function codeOf(name) {
    const text = readFileSync(new URL(`../../dist/${name}`, import.meta.url), "utf8");
    return [text, ...[...text.matchAll(/"\.\/([\w-]+\.js)"/g)].map(([, file]) => codeOf(file))].join("\n");
  }

  test("loads the readers only from their own entry", () => {
    expect(codeOf("read.js")).toContain("jsonc-parser");
    expect(codeOf("index.js")).not.toMatch(/jsonc-parser|Claude Desktop log/);
  });

  test("uses no API of Node", () => {
    expect(codeOf("read.js")).not.toMatch(/"node:|\bBuffer\b|\bprocess\.\w/);
  });
});
