import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  client,
  execute,
  handshake,
  jsonl,
  meta,
  NEW,
  notification,
  OLD,
  refusal,
  report,
  request,
  response,
  save,
  server,
  tool,
} from "./helpers.js";

const validate = (revision: string, ...args: string[]) => ["validate", "--revision", revision, ...args];

test("valid files of a definition pass", async () => {
  const files = [save("a.json", JSON.stringify(tool("a"), null, 2)), save("b.jsonl", jsonl(tool("b"), tool("c")))];
  expect(await execute(validate(NEW, "--type", "Tool", ...files))).toEqual({
    status: 0,
    stdout: "No problems in 3 values of 2 files\n",
    stderr: "",
  });
});

test("the verdict is the named revision's", async () => {
  const input = jsonl({ content: [] });
  expect((await report(validate(OLD, "--type", "CallToolResult"), input)).found).toEqual([]);
  expect((await report(validate(NEW, "--type", "CallToolResult"), input)).found).toEqual(["1 schema /resultType"]);
});

test("a scalar definition takes scalar lines", async () => {
  expect((await report(validate(OLD, "--type", "LoggingLevel"), '"debug"\n"loud"\n')).found).toEqual(["2 schema"]);
});

test("a result is checked as the answer to its request, in bare lines and in a transcript", async () => {
  const lines = [client(request(1, "tools/list")), server(response(1, { tools: [{ name: "a" }] }))];
  const found = ["2 schema /result/tools/0/inputSchema"];
  expect((await report(validate(OLD), jsonl(...lines))).found).toEqual(found);
  expect((await report(validate(OLD), jsonl(...lines.map((line) => line.message)))).found).toEqual(found);
  expect((await report(validate(OLD), `\n${jsonl({ ...lines[1], inResponseTo: "tools/list" })}`)).found).toEqual(found);
});

test("a result with no request is said to be checked only in part", async () => {
  const { status, stderr } = await report(validate(OLD), jsonl(response(1, { tools: 5 })));
  expect([status, stderr]).toEqual([0, expect.stringContaining("--type")]);
});

test("--from holds a message to one direction", async () => {
  const input = jsonl(request(1, "roots/list"), request(2, "ping"));
  expect((await report(validate(OLD), input)).found).toEqual([]);
  expect((await report(validate(OLD, "--from", "server"), input)).found).toEqual([]);
  expect((await report(validate(OLD, "--from", "client"), input)).found).toEqual(["1 schema /method"]);
});

test("an unknown method is invalid once, or passes with --extensions", async () => {
  const input = jsonl(request(1, "com.example/x"), response(1, {}));
  expect((await report(validate(OLD), input)).found).toEqual(["1 schema /method"]);
  expect((await report(validate(OLD, "--extensions"), input)).found).toEqual([]);
});

test("a batch, a message inside a string and a rounded id are no messages", async () => {
  const ping = request(1, "ping");
  const input = `${jsonl([ping], JSON.stringify(ping), null)}{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}`;
  expect((await report(validate(OLD), input)).found).toEqual(["1 schema", "2 schema", "3 schema", "4 schema /id"]);
});

const probe = client(request("p", "server/discover", meta()));

test.each([
  ["a handshake", handshake(), OLD],
  ["the server's answer, not the client's wish", handshake("2099-01-01", OLD), OLD],
  ["an unanswered request", [request(1, "tools/list", meta())], NEW],
  ["the handshake after a refused probe", [probe, server(refusal("p", -32601)), ...handshake()], OLD],
  ["the handshake after an ignored probe", [probe, ...handshake()], OLD],
  [
    "the retry after a refused version",
    [request(1, "tools/list", meta("2099-01-01")), refusal(1, -32022), request(2, "tools/list", meta())],
    NEW,
  ],
  ["a header", [{ ...client(request(1, "ping")), headers: { "MCP-Protocol-Version": OLD } }], OLD],
])("without --revision, %s gives it", async (_name, lines, revision) => {
  const { files, stderr } = await report(["validate"], jsonl(...lines));
  expect([files[0].revision, stderr]).toEqual([revision, expect.stringContaining(`using revision ${revision}`)]);
});

test.each([
  ["none is declared", [notification("notifications/initialized")], "no protocol version"],
  ["the server answers with an unknown one", handshake(OLD, "2099-01-01"), "2099-01-01"],
  ["it is nearly a supported one", handshake(`${OLD} `), `"${OLD} "`],
  ["two are declared and neither is answered", [probe, handshake()[0]], "but line 2"],
])("--revision is asked for when %s", async (_name, lines, reason) => {
  const { status, stdout, stderr } = await execute(["validate", "-"], jsonl(...lines));
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(reason);
  expect(stderr).toContain("--revision");
});

test("an older version is checked against the nearest revision, and that is said", async () => {
  const { status, files, stderr } = await report(["validate"], jsonl(...handshake(OLD, "2024-11-05")));
  expect([status, files[0].revision, stderr]).toEqual([0, OLD, expect.stringContaining("older version 2024-11-05")]);
});

const withProperty = (schema: object) => ({ name: "b", inputSchema: { type: "object", properties: { p: schema } } });

test("tools need no flag, however they are kept, and their own schemas are checked", async () => {
  const faulty = withProperty({ type: "text" });
  const tools = [tool("a"), faulty];
  const kept = { "": faulty, "/1": tools, "/tools/1": { tools }, "/result/tools/1": response(1, { tools }) };
  const files = Object.values(kept).map((value, index) => save(`tools-${index}.json`, JSON.stringify(value)));
  const { findings, summary } = JSON.parse((await execute(["validate", "--format", "json", ...files])).stdout);
  expect(findings.map(({ pointer }) => pointer)).toEqual(
    Object.keys(kept).map((base) => `${base}/inputSchema/properties/p/type`),
  );
  expect(summary).toEqual({ checked: 4, tools: 5, errors: 4, warnings: 0 });
  expect((await execute(["validate", "-"], jsonl({ result: { tools: [tool("a"), tool("b")] } }))).stdout).toBe(
    "No problems in 2 tools\n",
  );
});

test.each(["validate", "lint"])(
  "%s --host makes an error of what the host refuses, beside the advice",
  async (command) => {
    const tools = [withProperty({ type: "array" })];
    const input =
      command === "lint"
        ? jsonl(...handshake(), client(request(1, "tools/list")), server(response(1, { tools })))
        : jsonl(tools);
    expect(await report([command], input)).toMatchObject({ status: 0, findings: [{ level: "should" }] });
    expect(await report([command, "--host", "vscode", "--host", "bedrock"], input)).toMatchObject({
      status: 1,
      findings: [
        { level: "should" },
        {
          level: "must",
          rule: expect.stringMatching(/^host\/vscode\//),
          pointer: expect.stringContaining("/0/inputSchema/properties/p"),
        },
      ],
    });
  },
);

test("--host counts the tools of all the pages of a listing", async () => {
  const page = (id: number, first: number, nextCursor?: string) => [
    client(request(id, "tools/list")),
    server(response(id, { tools: Array.from({ length: 100 }, (_, index) => tool(`t${first + index}`)), nextCursor })),
  ];
  const found = async (...lines: unknown[]) =>
    (await report(["lint", "--host", "vscode"], jsonl(...handshake(), ...lines))).found;
  expect(await found(...page(1, 0, "next"), ...page(2, 100))).toEqual(["7 host/vscode/too-many-tools /result/tools"]);
  expect(await found(...page(1, 0, "next"), ...page(2, 0), ...page(3, 100))).toEqual([]);
});

test("--off takes the rule of a host's limit", async () => {
  const input = jsonl(...handshake(), client(request(1, "tools/list")), server(response(1, { tools: [tool("a.b")] })));
  const rule = "host/vscode/name-characters";
  expect((await report(["lint", "--host", "vscode"], input)).findings).toMatchObject([{ rule }]);
  expect((await report(["lint", "--host", "vscode", "--off", rule], input)).findings).toEqual([]);
});

test("an empty list of tools is not taken for a message", async () => {
  expect((await execute(["validate", "-"], jsonl({ tools: [] }))).stdout).toBe("No problems in 0 tools\n");
});

test("--host makes a warning of what the host alters", async () => {
  const { status, findings } = await report(["validate", "--host", "vscode"], jsonl(tool("a.b")));
  expect([status, findings]).toMatchObject([0, [{ level: "should", rule: expect.stringMatching(/^host\/vscode\//) }]]);
});

test("the tasks extension is known once it is declared", async () => {
  const call = (extensions: object) => {
    const { _meta } = meta();
    return request(1, "tasks/get", {
      taskId: "t",
      _meta: { ..._meta, "io.modelcontextprotocol/clientCapabilities": { extensions } },
    });
  };
  const times = { createdAt: "2026-01-01T00:00:00Z", lastUpdatedAt: "2026-01-01T00:00:00Z", ttlMs: 1 };
  const answer = (status: string) => response(1, { resultType: "complete", taskId: "t", status, ...times });
  const declared = call({ "io.modelcontextprotocol/tasks": {} });
  expect((await report(["validate"], jsonl(declared, answer("working"), declared, answer("done")))).found).toEqual([
    "4 schema /result/status",
  ]);
  expect((await report(["validate"], jsonl(call({})))).found).toEqual(["1 schema /method"]);
});

test("the apps extension is known once it is declared, and a view's channel by its methods", async () => {
  const listing = [
    client(request(1, "tools/list")),
    server(response(1, { tools: [{ ...tool("a"), _meta: { ui: { resourceUri: 5 } } }] })),
  ];
  const declaring = handshake();
  declaring[0].message.params.capabilities.extensions = { "io.modelcontextprotocol/ui": {} };
  expect((await report(["validate"], jsonl(...handshake(), ...listing))).found).toEqual([]);
  expect((await report(["validate"], jsonl(...declaring, ...listing))).found).toEqual([
    "5 schema /result/tools/0/_meta/ui/resourceUri",
  ]);
  const view = [client(request(1, "ui/open-link", { url: 5 })), server(request(1, "tools/list"))];
  expect((await report(["validate"], jsonl(...view))).found).toEqual(["1 schema /params/url"]);
});

const data = process.env.MCP_SCHEMA_DATA;

test.skipIf(!data).each(["validate", "lint"])(
  "%s finds no fault in the extensions' sound recordings",
  async (command) => {
    const directory = join(data, "extensions/traffic");
    const names = readdirSync(directory).filter((name) => /^(?:tasks(?!-undeclared)|apps)/.test(name));
    const { status, stdout } = await execute([
      command,
      "--format",
      "json",
      ...names.map((name) => join(directory, name)),
    ]);
    expect([status, JSON.parse(stdout).files.length]).toEqual([0, 6]);
  },
);

test("each file has its own revision", async () => {
  const files = [save("old.jsonl", jsonl(...handshake())), save("new.jsonl", jsonl(probe))];
  const { status, stdout } = await execute(["validate", "--format", "json", ...files]);
  expect([status, JSON.parse(stdout).files.map((file) => file.revision)]).toEqual([0, [OLD, NEW]]);
});

test.each([
  [[], "Usage"],
  [["inspect"], "unknown command"],
  [["validate", "--host", "emacs", "-"], "openai"],
  [["validate"], "files"],
  [validate("latest", "-"), `exactly ${OLD} and ${NEW}`],
  [validate(NEW, "--type", "calltoolresults", "-"), "did you mean CallToolResult?"],
  [validate(NEW, "--type", "constructor", "-"), "no definition"],
  [validate(NEW, "--from", "host", "-"), "client, server"],
  [["lint", "--off", "server-info-presnt", "-"], "did you mean server-info-present?"],
  [["lint", "--format", "xml", "-"], "text, json"],
  [["tap"], "command"],
  [["diff", OLD, "2025-06-18"], "exactly"],
  [["diff", OLD, NEW, "Nothing"], "neither revision"],
])("the wrong call %j exits with 2", async (args, text) => {
  expect(await execute(args, "{}")).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(text) });
});
