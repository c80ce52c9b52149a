import { createTextValidator } from "@mcp-schema/lint/internal";
import { createTextLinter, lintText } from "@mcp-schema/lint/read";
import { describe, expect, test } from "vitest";
import { client, handshake, jsonl, meta, NEW, notification, OLD, request, response, server } from "./lines.js";

const found = (text) => lintText(text).findings.map(({ line, level, rule }) => `${line} ${level} ${rule}`);

function validate(text, options = {}) {
  const findings = [];
  const validator = createTextValidator({ finding: (finding) => findings.push(finding) }, options);
  validator.write(text);
  validator.end();
  return findings;
}

describe("a host's complaint", () => {
  const issues = [{ code: "invalid_type", path: ["tools", 2, "inputSchema"], message: "Required" }];
  const COMPLAINTS = [
    [`Unexpected token 'K', "Kiln ready" is not valid JSON`, "must stdio-only-messages"],
    ['JSON Parse error: Unexpected identifier "Kiln"', "must stdio-only-messages"],
    [
      'Received a progress notification for an unknown token: {"params":{"progressToken":3}}',
      "must progress-token-known",
    ],
    [
      'Received a response for an unknown message ID: {"jsonrpc":"2.0","id":"x","result":{}}',
      "must response-id-matches-request",
    ],
    [
      "MCP error -32602: Structured content does not match the tool's output schema: data/a",
      "must tool-output-matches-schema",
    ],
    [JSON.stringify(issues, null, 2), "must schema"],
  ];
  const entry = (debug) => ({ debug, timestamp: "2026-05-01T10:00:00.000Z", sessionId: "s", cwd: "/kiln" });
  const entries = (text) => [entry("Starting connection"), entry(`Connection error: ${text}`)];
  const at = "2026-05-01 10:00:00.000";
  const LOGS = [
    [
      "Cursor's shared log",
      2,
      (text) =>
        `${at} [info] kiln: Handling CreateClient action\n${at} [error] kiln: Client error for command ${text}\n${at} [error] kiln: Error in MCP: ${text}`,
    ],
    [
      "Cursor's log of one server",
      2,
      (text) =>
        `${at} [info] [V2] Handling CreateClient action\n${at} [error] Client error: ${text} ${text.includes("\n") ? "" : text}`,
    ],
    ["Claude Code's log", 2, (text) => jsonl(...entries(text))],
    ["Claude Code's log as a list", 9, (text) => JSON.stringify(entries(text), null, 2)],
    ["Claude Code's debug output", 1, (text) => `[DEBUG] MCP server "kiln": Connection error: ${text}\n[DEBUG] Done`],
  ];

  describe.each(LOGS)("in %s", (_name, line, write) => {
    test.each(COMPLAINTS)("%j is a finding", (text, finding) => {
      expect(found(write(text))).toEqual([`${line} ${finding}`]);
    });

    test.each([
      "spawn npx ENOENT",
      `Unexpected token '<', "<!DOCTYPE "... is not valid JSON`,
      'Received a response for an unknown message ID: {"id":4,"result":{}}',
    ])("%j shows no certain fault, so the log is refused", (text) => {
      expect(() => lintText(write(text))).toThrow(/nothing can be checked.*mcp-schema tap/);
    });
  });

  test("is not sought in the server's standard error", () => {
    const log = jsonl(entry(`Server stderr: Connection error: ${COMPLAINTS[0][0]}`));
    expect(() => lintText(log)).toThrow("Claude Code logs no messages");
  });
});

describe("a file that is only about a server", () => {
  const program = { command: "npx", args: ["kiln", "Zq7xWv9k"] };
  const entry = { name: "com.example/kiln", description: "Fires.", version: "1.0.0" };
  test.each([
    [{ mcpServers: { kiln: program } }, /configuration.*check -- <[^>]*>`\. To record/],
    [
      { inputs: [], servers: { kiln: { type: "http", url: "http://127.0.0.1/mcp" } } },
      /configuration.*run `mcp-schema check --url/,
    ],
    [{ mcp: { servers: { kiln: program } } }, /configuration/],
    [{ context_servers: { kiln: program } }, /configuration/],
    [{ kiln: program }, /configuration/],
    [`// mine\n{\n  "mcpServers": {\n    "kiln": { "command": "a", }, // on\n  },\n}`, /configuration/],
    ['[mcp_servers.kiln]\ncommand = "npx"', /configuration/],
    ['```json\n{ "mcpServers": {} }\n```', /configuration/],
    [entry, /registry/],
    [
      { ...entry, remotes: [{ type: "streamable-http", url: "http://127.0.0.1/mcp" }] },
      /registry.*run `mcp-schema check --url/,
    ],
    [{ servers: [{ server: { ...entry, packages: [{}] } }] }, /registry.*check -- /],
  ])("%j is named for what it is", (value, cause) => {
    const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
    expect(() => lintText(text)).toThrow(cause);
    expect(() => validate(text)).toThrow(cause);
  });

  test("is not a tool that lacks its schema, nor a message with a url", () => {
    expect(validate('{"name":"a","url":"b"}').map(({ rule }) => rule)).toContain("schema");
    expect(validate('{"method":"ping","params":{"url":"b"}}', { revision: OLD })).not.toEqual([]);
  });
});

describe("CORS in an HTTP archive", () => {
  const listed = (headers) => Object.entries(headers).map(([name, value]) => ({ name, value }));
  const exchange = (method, sent, status, received, body, text = "") => ({
    request: {
      method,
      url: "http://127.0.0.1/mcp",
      headers: listed({ Origin: "http://localhost", ...sent }),
      postData: { text: body },
    },
    response: { status, headers: listed(received), content: { text } },
  });
  const ALLOWED = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Content-Type, MCP-Session-Id",
  };
  const [initialize, result] = handshake().map(({ message }) => JSON.stringify(message));
  const opening = (headers) =>
    exchange("POST", {}, 200, { "Content-Type": "application/json", ...headers }, initialize, result);
  const messagesOf = (...entries) =>
    lintText(JSON.stringify({ log: { entries } }))
      .findings.filter(({ rule }) => rule === "cors-allows-client")
      .map(({ message }) => message);

  test.each([
    ["POST", 204, ALLOWED, undefined],
    ["POST", 200, { ...ALLOWED, "Access-Control-Allow-Headers": "*" }, undefined],
    ["POST", 401, ALLOWED, "OPTIONS got 401"],
    ["POST", 307, ALLOWED, "OPTIONS got 307"],
    ["POST", 204, {}, "no Access-Control-Allow-Origin"],
    ["POST", 204, { ...ALLOWED, "Access-Control-Allow-Origin": "http://localhost/" }, "the page's origin"],
    ["DELETE", 204, ALLOWED, 'add "DELETE" to Access-Control-Allow-Methods'],
    ["POST", 204, { ...ALLOWED, "Access-Control-Allow-Headers": "content-type" }, 'add "mcp-session-id" to'],
  ])("a preflight for %s that gets %i with %j", (method, status, headers, fault) => {
    const asked = {
      "Access-Control-Request-Method": method,
      "Access-Control-Request-Headers": "content-type,mcp-session-id",
    };
    expect(messagesOf(opening(), exchange("OPTIONS", asked, status, headers))).toEqual(
      fault ? [expect.stringContaining(fault)] : [],
    );
  });

  test("a session id must be exposed to the page", () => {
    const headers = { ...ALLOWED, "Mcp-Session-Id": "a" };
    expect(messagesOf(opening(headers))).toEqual([expect.stringContaining("Access-Control-Expose-Headers")]);
    expect(messagesOf(opening({ ...headers, "Access-Control-Expose-Headers": "mcp-session-id" }))).toEqual([]);
  });
});

test("a result whose request is missing is held to the method that its fields show", () => {
  const pointersOf = (result, options) =>
    validate(jsonl(response(1, result)), { revision: OLD, ...options }).map(({ pointer }) => pointer);
  expect(pointersOf({ content: "Fired" })).toEqual(["/result/content"]);
  expect(pointersOf({ content: [] })).toEqual([]);
  expect(pointersOf({ action: "accept", content: {} })).toEqual([]);
  expect(pointersOf({ content: "Fired" }, { acceptsUnknown: true })).toEqual([]);
});

test("a recorded line may be torn anywhere, and the next run is checked whole", () => {
  const run = (name) =>
    jsonl(...handshake().map(({ from, message }) => ({ from, connection: `2026-05-01T10:00:00Z-${name}`, message })));
  const [first] = run("a").split("\n");
  for (let length = '{"f'.length; length < first.length; length++) {
    const { summary } = lintText(`${run("b")}${first.slice(0, length)}\n${run("c")}`);
    expect(summary, first.slice(0, length)).toEqual({ checked: 6, errors: 0, warnings: 1, cut: 1 });
  }
});

describe("findings that wait for the end", () => {
  const START = jsonl(client(request(1, "ping")), server(response(1, {})));
  const progress = (message) =>
    server(notification("notifications/progress", { message, progressToken: "t", progress: 1 }));

  test("are all kept, each at its place, however long their lines", () => {
    const line = jsonl(progress("é".repeat(2 ** 20)));
    const places = [];
    const linter = createTextLinter(
      {
        finding: ({ level, column }, { place }) =>
          places.push([level, column, place.lineText.substr(place.start, place.length), place.lineText.length < 2000]),
      },
      { revision: OLD },
    );
    linter.write(START + line.repeat(18));
    linter.end();
    expect(places).toEqual(Array(18).fill(["must", line.indexOf('"t"') + 1, '"t"', true]));
  });

  test("lose no error behind many warnings", () => {
    const _meta = { ...meta(NEW)._meta, "io.modelcontextprotocol/logLevel": "error" };
    const logs = jsonl(server(notification("notifications/message", { level: "debug", data: "a" }))).repeat(10_001);
    const text = jsonl(client(request(1, "tools/list", { _meta }))) + logs + jsonl(progress(""));
    expect(lintText(text, { revision: NEW }).summary).toMatchObject({ errors: 1, warnings: 10_001 });
  });

  test("are warnings at once past their limit", () => {
    const { summary } = lintText(START + jsonl(progress("")).repeat(10_005), { revision: OLD });
    expect(summary).toEqual({ checked: 10_007, errors: 10_000, warnings: 5 });
  });
});

test("a message that is too large to check is no all-clear", () => {
  const text = jsonl(...handshake(), client(notification("a/b", { values: Array(2_000_001).fill(0) })));
  expect(() => lintText(text)).toThrow(/line 4: .*more than 2,000,000 values/);
});
