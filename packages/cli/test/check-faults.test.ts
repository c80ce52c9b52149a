import { describe, expect, test } from "vitest";
import { check, cli, stdio, verdict } from "./checking.js";
import { NEW, OLD } from "./helpers.js";
import { scriptedHandler, serve } from "./servers/index.js";

const paged = (second: string) =>
  `{ "tools/list": ({ cursor }, { result }) => cursor ? ${second} : { result: { ...result, nextCursor: "2" } } }`;
const without = (key: string) => `(_, { result: { ${key}, ...result } }) => ({ result })`;

describe("what the linter knows is reported, and again from the recording", () => {
  test.each([
    ["a banner", OLD, '(console.log("Ready"), {})', "must stdio-only-messages"],
    ["a banner at the end", NEW, '(process.on("exit", () => console.log("Bye")), {})', "must stdio-only-messages"],
    [
      "a fault on a later page",
      OLD,
      paged('{ result: { tools: [{ name: "b" }] } }'),
      "must result-matches-request /result/tools/0/inputSchema",
    ],
    [
      "an invalid schema",
      NEW,
      '{ tools: [{ ...ADD, inputSchema: { type: "object", properties: { a: { type: "int" } } } }] }',
      "must embedded-schema-valid /result/tools/0/inputSchema/properties/a/type",
    ],
    [
      "a missing resultType",
      NEW,
      `{ "tools/list": ${without("resultType")} }`,
      "must result-matches-request /result/resultType",
    ],
    [
      "a capability that is not served",
      NEW,
      "{ capabilities: { tools: {}, prompts: {} } }",
      "must discovered-list-is-served /error/code",
    ],
    [
      "an older server's unserved capability",
      OLD,
      "{ capabilities: { tools: {}, prompts: {} } }",
      "should declared-feature-served /error/code",
    ],
    [
      "completions that are not served",
      NEW,
      "{ capabilities: { tools: {}, completions: {} } }",
      "should declared-feature-served /error/code",
    ],
    [
      "output that breaks its schema",
      OLD,
      '{ tools: [{ ...ADD, outputSchema: { type: "object", required: ["total"] } }] }',
      "must tool-output-matches-schema /result/structuredContent",
    ],
  ])("%s", async (name, version, overrides, finding) => {
    const out = `${name}.jsonl`;
    const { status, found, findings, summary } = await check(
      "--out",
      out,
      "--call",
      'add={"a":1}',
      ...stdio(version, overrides),
    );
    expect([status, found]).toEqual([finding.startsWith("must") ? 1 : 0, [finding]]);
    expect(await verdict("lint", out)).toMatchObject({
      status,
      found,
      summary,
      findings: [{ line: findings[0].line }],
    });
  });
});

describe("what only a client can find", () => {
  test.each([
    ["any version is accepted", NEW, "{ anyVersion: true }", "must unsupported-version-refused /result"],
    [
      "any version is agreed to",
      OLD,
      "{ initialize: ({ protocolVersion }, { result }) => ({ result: { ...result, protocolVersion } }) }",
      "must unsupported-version-refused /result/protocolVersion",
    ],
    ["an unknown method succeeds", OLD, "{ unknown: () => ({ result: {} }) }", "should unknown-method-refused /result"],
    ["a list fails", NEW, '{ "tools/list": () => refuse(-32603) }', "must list-succeeds /error/code"],
    ["a later page fails", OLD, paged("refuse(-32602)"), "must list-succeeds /error/code"],
    [
      "a cursor comes round",
      OLD,
      paged('{ result: { tools: [], nextCursor: "2" } }'),
      "must pages-end /result/nextCursor",
    ],
    [
      "a byte order mark",
      NEW,
      '{ frame: (text) => (text.includes("ttlMs\\":0,\\"cacheScope\\":\\"private\\",\\"tools") ? "\\ufeff" : "") + text + "\\n" }',
      "must stdio-only-messages",
    ],
  ])("%s", async (_name, version, overrides, finding) => {
    const { status, found, findings } = await check(...stdio(version, overrides));
    expect([status, found]).toEqual([finding.startsWith("must") ? 1 : 0, [finding]]);
    expect(findings[0].link).toContain(`/specification/${version}/`);
  });

  test("a list in endless large pages is given up with a warning", async () => {
    const resources = `Array.from({ length: 5000 }, (_, n) => ({ name: "r", uri: "a:" + cursor + "/" + n }))`;
    const overrides = `{ capabilities: { resources: {} }, "resources/templates/list": () => ({ result: { resourceTemplates: [] } }),
      "resources/list": ({ cursor = 0 }) => ({ result: { resources: ${resources}, nextCursor: String(+cursor + 1) } }) }`;
    const { status, found, stderr } = await check(...stdio(OLD, overrides));
    expect([status, found]).toEqual([0, ["should pages-end /result/nextCursor"]]);
    expect(stderr).toContain("at least");
  });

  test.each([OLD, NEW])("a server of %s may refuse to complete an unknown prompt", async (version) => {
    const overrides = '{ capabilities: { tools: {}, completions: {} }, "completion/complete": () => refuse(-32602) }';
    expect(await check(...stdio(version, overrides))).toMatchObject({ status: 0, found: [] });
  });

  test("a server that crashes at a list is blamed once, and its last words are shown", async () => {
    const crash = '{ capabilities: { prompts: {}, tools: {} }, "prompts/list"() { throw new Error("No database") } }';
    const { status, found, stderr } = await check(...stdio(OLD, crash));
    expect([status, found]).toEqual([1, ["must request-answered"]]);
    expect(stderr).toContain("Error: No database");
  });

  test("a bare HTTP error in place of a list is an error", async () => {
    const correct = scriptedHandler(NEW);
    const url = await serve((incoming, outgoing, message) =>
      message?.method === "tools/list" ? outgoing.writeHead(500).end("Oops") : correct(incoming, outgoing, message),
    );
    expect((await check("--url", url)).findings).toMatchObject([
      { rule: "request-answered", level: "must", message: expect.stringMatching(/HTTP 500.*Oops/) },
    ]);
  });

  test("a server with no server/discover is known by its refusal of the handshake", async () => {
    const { status, found } = await check(...stdio(NEW, '{ "server/discover": () => refuse(-32601) }'));
    expect([status, found]).toEqual([1, ["must discover-implemented /error/code"]]);
  });
});

test("a server that ignores its cursor is not told to hide its later pages", async () => {
  const ignoring = '{ "tools/list": (_, { result }) => ({ result: { ...result, nextCursor: "2" } }) }';
  const { message } = (await check(...stdio(OLD, ignoring))).findings.find(({ rule }) => rule === "pages-end");
  expect(message).toContain('ignores "cursor"');
  expect(message).not.toContain("leave");
});

describe("a finding about a probe names it and shows the exchange", () => {
  test.each([
    [NEW, "{ anyVersion: true }", /unsupported version 1900-01-01\)\n.*"result".*\n.*\n.*sent: .*"1900-01-01"/],
    [
      OLD,
      '{ unknown: () => ({ error: { code: -32601, message: "a\\nb" } }) }',
      /several lines.*unknown method.*\n.*-32601.*\n.*\n.*sent: .*no-such-method/,
    ],
    [
      OLD,
      "{ initialize: ({ protocolVersion }, { result }) => ({ result: { ...result, protocolVersion } }) }",
      /^<probe>:1:.*handshake.*\n.*"result":{"protocolVersion":"1900-01-01".*\n.*\n.*sent: .*"initialize"/,
    ],
  ])("in %s, of %s", async (version, overrides, shown) => {
    expect((await cli("check", ...stdio(version, overrides))).stdout).toMatch(shown);
  });
});

describe("silence", () => {
  test.for([OLD, NEW])("no answer to tools/list in %s is an error", async (version) => {
    const { status, findings } = await check(...stdio(version, '{ "tools/list"() {} }'));
    expect([status, findings]).toMatchObject([
      1,
      [{ rule: "request-answered", message: expect.stringContaining("100 s") }],
    ]);
  });

  test("a banner with no newline, which spoils the first answer, is an error", async () => {
    const { status, found } = await check(...stdio(NEW, '(process.stdout.write("Ready"), {})'));
    expect([status, found[0]]).toEqual([1, "must stdio-only-messages"]);
  });

  test("a program that never says a word cannot be checked", async () => {
    const { status, stderr } = await cli("check", "--timeout", "0.2", ...stdio(OLD, "{ startMs: 1e9 }"));
    expect([status, stderr]).toEqual([2, expect.stringMatching(/no answer came within 0.2 s.*--timeout/)]);
  });
});

test("check reads the lists of the extensions that a server declares", async () => {
  const overrides = `{
    capabilities: { extensions: { "io.modelcontextprotocol/skills": {}, "io.modelcontextprotocol/events": {} } },
    "events/list": ({ cursor }) => ({ result: {
      resultType: "complete",
      _meta: { "io.modelcontextprotocol/serverInfo": { name: "scripted", version: "1.0.0" } },
      events: [{ name: cursor ?? "a", delivery: ["poll"], inputSchema: {}, payloadSchema: { type: cursor && "int" } }],
      nextCursor: cursor ? undefined : "b",
    } }),
  }`;
  const { status, found, stderr } = await check(...stdio(NEW, overrides));
  expect([status, found]).toEqual([
    1,
    [
      "must skills-resources-declared /result/capabilities",
      "must skills-method-served /error/code",
      "must events-schema-valid /result/events/0/payloadSchema/type",
    ],
  ]);
  expect(stderr).toContain("listed 2 events");
});
