import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { lintText } from "@mcp-schema/lint/read";
import { describe, expect, test } from "vitest";
import { sse, WRITERS } from "../../lint/test/read/formats.js";
import {
  client,
  execute,
  handshake,
  jsonl,
  meta,
  NEW,
  notification,
  OLD,
  report,
  request,
  response,
  save,
  server,
  tool,
} from "./helpers.js";

const listing = (version: string, ...tools: object[]) => [
  ...handshake(version),
  client(request(1, "tools/list")),
  server(response(1, { tools })),
];

async function reportOn(command: string, files: string[]) {
  const { findings, files: outcomes } = JSON.parse((await execute([command, "--format", "json", ...files])).stdout);
  return outcomes.map((outcome) => ({ ...outcome, findings: findings.filter(({ file }) => file === outcome.file) }));
}

test("every format gives the transcript's findings, at the line of the fault, however the file is saved", async () => {
  const lines = listing(OLD, tool("odd name"));
  const texts = [jsonl(...lines), ...Object.values(WRITERS).map((write) => write(lines))].flatMap((text) => [
    text,
    `\ufeff\n${text.replace(/\r?\n/g, "\r\n").trimEnd()}`,
    text.replace(/\r?\n/g, "\r"),
  ]);
  const outcomes = await reportOn(
    "lint",
    texts.map((text, index) => save(`input-${index}`, text)),
  );
  expect(outcomes).toMatchObject(
    texts.map((text) => ({
      revision: OLD,
      checked: 5,
      findings: [
        {
          rule: "tool-name-characters",
          pointer: "/result/tools/0/name",
          line: text.split(/\r\n?|\n/).findIndex((line) => line.includes("odd name")) + 1,
        },
      ],
    })),
  );
});

test("each connection has its own state and its own revision, and one of no known version stops no other", async () => {
  const on = (connection, lines) => lines.map((line) => ({ ...line, connection }));
  const [a, b] = [on("a", listing(OLD)), on(2, listing("2024-11-05"))];
  const modern = on("c", [client(request(1, "tools/list", meta())), server(response(1, { tools: [] }))]);
  const input = jsonl(...on("d", handshake("2099-01-01")), ...a.flatMap((line, index) => [line, b[index]]), ...modern);
  const { status, findings, summary, stderr } = await report(["lint"], input);
  expect(new Set(findings.map(({ line, link }) => `${line} ${link.includes(NEW)}`))).toEqual(new Set(["15 true"]));
  expect([status, summary.checked]).toEqual([1, 12]);
  expect(stderr).toMatch(/older version 2024-11-05, which is checked against revision 2025-11-25.*2099-01-01/s);
});

test.each(["2024-10-07", "2024-11-05", "2025-03-26"])("%s is not blamed for its age", async (version) => {
  const lines = handshake(version).map((line) => ({
    ...line,
    ...(line.from === "client" && { headers: { accept: "application/json, text/event-stream" } }),
  }));
  expect(await report(["lint"], jsonl(...lines))).toMatchObject({ status: 0, found: [], files: [{ revision: OLD }] });
});

test.each([
  [{ content: [] }, OLD],
  [{ content: [], resultType: "complete" }, NEW],
])("with no version declared, %j is taken for %s, and that is said", async (result, revision) => {
  expect(await report(["lint"], sse(response(1, result)))).toMatchObject({
    status: 0,
    files: [{ revision }],
    stderr: expect.stringContaining("is assumed"),
  });
});

test("a cut message is counted apart, and what it could explain is not blamed", async () => {
  const log = WRITERS["Claude Desktop"](listing(OLD)).replace('"capabilities":{"tools"', "[99 chars truncated]");
  expect(await report(["lint"], log)).toMatchObject({
    status: 0,
    found: ["2 message-cut"],
    summary: { checked: 4, cut: 1 },
  });
  expect((await execute(["lint", "-"], log)).stdout).toContain(
    "1 warning in 4 messages; 1 more message cut short and not checked",
  );
});

test.each([
  ["cut short", (line) => JSON.stringify(line).slice(0, 90), "2 json"],
  ["from nobody", (line) => JSON.stringify({ ...line, from: "host" }), "2 transcript"],
])("an initialize result that is %s is one finding", async (_name, spoil, finding) => {
  const [first, second, ...rest] = listing(OLD);
  expect((await report(["lint"], `${jsonl(first)}${spoil(second)}\n${jsonl(...rest)}`)).found).toEqual([finding]);
});

test("a file with nothing to check is refused, with the cause and the way to record", async () => {
  const causes = {
    empty: "\n",
    "only methods and ids": '2026-01-02T03:04:05.678Z [kiln] [info] Message from client: method="ping" id=1',
    Debug: "2026-01-02 03:04:05.678 [info] Connection state: Running",
    Python: `DEBUG:mcp:Sending: jsonrpc='2.0' id=1 method='ping'\nDEBUG:sse:chunk: b'data: ${JSON.stringify(response(1, {}))}'`,
    "mcp-schema validate": JSON.stringify({ tools: [tool("a")] }),
    "HTTP archive": '{"log":{"entries":[]}}',
    "no whole message": 'data: {"jsonrpc":"2.0","id":1,"resu',
    "no JSON-RPC message": '{"mcpServers":{}}',
    "no JSON-RPC": "It does not work.",
  };
  const files = Object.values(causes).map((text, index) => save(`nothing-${index}`, text));
  expect(await reportOn("lint", files)).toMatchObject(
    Object.keys(causes).map((cause) => ({
      checked: 0,
      findings: [],
      failure: expect.stringMatching(`${cause}.*mcp-schema tap`),
    })),
  );
  expect(await execute(["lint", ...files])).toMatchObject({ status: 2, stdout: "" });
});

test("the summary owns up to text that may be a message and was not read", async () => {
  const log = `${WRITERS["VS Code"](handshake())}${jsonl(request(1, "ping"))}`;
  expect((await report(["lint"], log)).summary).toEqual({ checked: 3, errors: 0, warnings: 0, unread: 1 });
  expect((await execute(["lint", "-"], log)).stdout).toBe(
    "No problems in 3 messages; 1 other mention of jsonrpc not read\n",
  );
});

test.for(["VS Code", "Claude Desktop"])("what was appended to a %s log as UTF-16 is owned up to", async (format) => {
  const log = WRITERS[format](handshake());
  const { summary, stderr } = await report(["lint"], Buffer.concat([Buffer.from(log), Buffer.from(log, "utf16le")]));
  expect(summary).toEqual({ checked: 3, errors: 0, warnings: 0, unread: 3 });
  expect(stderr).toMatch(/part of the file is not UTF-8.*UTF-16/);
});

test("a server that answers with an unknown version is told so, and is still checked", async () => {
  const { found, summary } = await report(["lint"], jsonl(...handshake(OLD, "1.0")));
  expect([found, summary.checked]).toEqual([[expect.stringMatching(/^2 .* \/result\/protocolVersion$/)], 3]);
});

test("stray output is an error even in a log that has no messages", async () => {
  const log = '2026-01-02 03:04:05.678 [warning] Failed to parse message: "Ready\\n"';
  expect(await report(["lint"], log)).toMatchObject({
    status: 1,
    found: ["1 stdio-only-messages"],
    summary: { checked: 0 },
  });
});

test.each(["text", "json", "html"])("no secret reaches %s output", async (format) => {
  const headers = { Authorization: "Bearer s3cr3t-token", Cookie: "a=b; sid=s3cr3t-cookie", "X-Api-Key": "s3cr3t" };
  const echo = { name: "s3cr3t-token s3cr3t-cookie", inputSchema: { type: "object" } };
  const lines = listing(OLD, echo);
  const line = JSON.stringify({ from: "client", headers, message: notification(5) });
  const files = [
    ...["curl -i", "curl -v", "HAR"].map((name) => WRITERS[name](lines, headers)),
    `${line}\n${line.slice(0, line.indexOf("-cookie"))}\n${jsonl(server("Authorization: Basic s3cr3t"))}`,
    JSON.stringify({ log: { entries: [{ headers: [{ name: "Cookie", value: "s3cr3t" }] }] } }).slice(0, -3),
    '{"log":{"entries":[{"request":{"headers":[{"value":"s3cr3t","name":"Cookie"}],',
    '{"log":{"entries":[{"request":{"cookies":[{"name":"sid","value":"s3cr3t"}],',
    `curl http://127.0.0.1/mcp -H 'X-Token: s3cr3t-unseen' -d @list.json\n${sse(response(1, { tools: [tool("is s3cr3t-unseen")] }))}`,
    `curl -u me:s3cr3t -b s=s3cr3t 'http://me:s3cr3t@127.0.0.1/mcp?token=s3cr3t' -d '${JSON.stringify(lines[0].message)}'`,
    jsonl({ from: "client", headers: { "X-Token": "s3cr3t", "Ocp-Apim-Subscription-Key": "s3cr3t" }, message: [] }),
    jsonl({ from: "client", headers: [["Authorization", "Token s3cr3t"]], message: [] }, server("GH_TOKEN=s3cr3t")),
    jsonl(request(1, "tools/call", { arguments: { password: "s3cr3t", token: "s3cr3t", url: "/?key=s3cr3t" } })),
  ].map((text, index) => save(`secret-${index}`, text));
  const { stdout, stderr } = await execute(["lint", "--format", format, ...files]);
  expect(stdout).toContain("tool-name-characters");
  expect(stdout + stderr).not.toContain("s3cr3t");
});

test("a progress token and a tool's list of required properties are not taken for secrets", async () => {
  const call = request(1, "a/b", { progressToken: "p-1", progress_token: "p-2", required: ["cookie", "p-3"] });
  expect((await execute(["lint", "--format", "html", "-"], jsonl(call))).stdout).toMatch(/<pre>.*p-1.*p-2.*p-3/s);
});

const data = process.env.MCP_SCHEMA_DATA;

describe.skipIf(!data)("the shared inputs", () => {
  test("give the same findings, or the same refusal, through lintText as through the command", async () => {
    const paths = readdirSync(join(data, "inputs")).map((name) => join(data, "inputs", name));
    expect(paths).not.toEqual([]);
    for (const path of paths) {
      const { findings, files, summary } = JSON.parse((await execute(["lint", "--format", "json", path])).stdout);
      const lint = () => lintText(readFileSync(path, "utf8"));
      if (files[0].failure) expect(lint, path).toThrow(files[0].failure);
      else expect(lint(), path).toStrictEqual({ findings: findings.map(({ file: _, ...rest }) => rest), summary });
    }
  });

  test.each(["lint", "validate"])("give their outcomes under %s", async (command) => {
    const directory = join(data, "inputs");
    const cases = readFileSync(join(directory, "expected.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .filter((each) => each.command === command);
    const outcomes = await reportOn(
      command,
      cases.map(({ file }) => join(directory, file)),
    );
    expect(cases).not.toEqual([]);
    cases.forEach(({ file, messages, expect: due, line, endLine, pointer = "" }, index) => {
      const { failure, errors, warnings, checked, findings } = outcomes[index];
      const verdict = failure ? "refused" : errors ? "error" : warnings ? "warning" : "clean";
      const isPlaced =
        line === undefined ||
        findings.some(
          (each) =>
            each.level === (due === "error" ? "must" : "should") &&
            each.line >= line &&
            each.line <= endLine &&
            `${each.pointer ?? ""}/`.startsWith(`${pointer}/`),
        );
      expect
        .soft([verdict, checked, isPlaced], `${file}: ${JSON.stringify(findings)}`)
        .toEqual([due, messages ?? checked, true]);
    });
  });
});
