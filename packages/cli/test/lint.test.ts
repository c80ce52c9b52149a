import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createLinter } from "@mcp-schema/lint";
import { createTextLinter } from "@mcp-schema/lint/read";
import { describe, expect, test } from "vitest";
import {
  client,
  execute,
  handshake,
  jsonl,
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

const listing = (...tools: object[]) => [
  ...handshake(),
  client(request(1, "tools/list")),
  server(response(1, { tools })),
];
const bare = (lines) => lines.map((line) => line.message);

function sendersOf(revision, lines) {
  const senders = [];
  const linter = createTextLinter({ finding() {}, message: ({ from }) => senders.push(from) }, { revision });
  linter.write(jsonl(...bare(lines)));
  linter.end();
  expect(senders).toHaveLength(lines.length);
  return senders;
}

test("a broken should is a warning with its place and page, and the exit status stays 0", async () => {
  const input = jsonl(...listing(tool("get weather")));
  const { status, findings } = await report(["lint"], input);
  expect(findings).toEqual([
    {
      file: "<stdin>",
      line: 5,
      column: input.split("\n")[4].indexOf('"get weather"') + 1,
      level: "should",
      rule: "tool-name-characters",
      pointer: "/result/tools/0/name",
      message: expect.any(String),
      from: "server",
      link: expect.stringContaining(`/specification/${OLD}/server/tools`),
    },
  ]);
  expect(status).toBe(0);
});

test("a broken must exits with 1, in a transcript, in bare lines and in a list", async () => {
  const lines = [...listing(), client(request(1, "tools/list"))];
  const expected = { status: 1, found: ["6 request-id-unique-in-session /id"] };
  expect(await report(["lint"], jsonl(...lines))).toMatchObject(expected);
  expect(await report(["lint"], jsonl(...bare(lines)))).toMatchObject(expected);
  expect(await report(["lint"], `[${lines.map((line) => JSON.stringify(line)).join(",\n")}]`)).toMatchObject(expected);
});

test("--off takes several rules", async () => {
  const input = jsonl(...listing(tool("a b"), tool("a b")), server("Listening"));
  expect((await report(["lint"], input)).summary).toMatchObject({ errors: 1, warnings: 3 });
  const off = ["--off", "tool-name-unique,tool-name-characters", "--off", "stdio-only-messages"];
  expect((await report(["lint", ...off], input)).found).toEqual([]);
});

test("faulty lines are named, and later findings keep their lines", async () => {
  const lines = listing(tool("a b"));
  const input = `${jsonl(lines[0])}oops\n\n${jsonl({ from: "host", message: {} }, { from: "client" }, ...lines.slice(1))}`;
  const found = ["2 json", "4 transcript", "5 transcript", "9 tool-name-characters /result/tools/0/name"];
  expect((await report(["lint"], input)).found).toEqual(found);
});

test("the answer to an unreadable request is no second fault, but stray text excuses nothing", async () => {
  const answer = jsonl(server(response(1, { tools: [] })));
  const cut = JSON.stringify(client(request(1, "tools/list"))).slice(0, -2);
  expect((await report(["lint"], `${jsonl(...handshake())}${cut}\n${answer}`)).found).toEqual(["4 json"]);
  expect((await report(["lint"], `${jsonl(...handshake())}oops\n${answer}`)).found).toEqual([
    "4 json",
    "5 response-id-matches-request /id",
  ]);
});

test("null stands for an absent field of a transcript line", async () => {
  const lines = listing().map((line) => ({ ...line, headers: null, status: null, inResponseTo: null }));
  expect(await report(["lint"], jsonl(...lines))).toMatchObject({ status: 0, found: [] });
});

test("the senders of bare messages are told by method, id, token and task", () => {
  const lines = [
    client(request(0, "tools/call", { name: "a", _meta: { progressToken: "t" } })),
    server(request(0, "roots/list")),
    server(notification("notifications/progress", { progressToken: "t", progress: 1 })),
    server(response(0, { content: [] })),
    client(response(0, { roots: [] })),
    server(request(7, "sampling/createMessage", { task: {} })),
    client(response(7, { task: { taskId: "k" } })),
    server(request(8, "tasks/get", { taskId: "k" })),
    server(notification("notifications/cancelled", { requestId: 8 })),
    client(notification("notifications/tasks/status", { taskId: "k" })),
  ];
  expect(sendersOf(OLD, lines)).toEqual(lines.map((line) => line.from));
});

test("a message that either side could have sent is checked on its own, and that is said", async () => {
  const pings = [request(0, "ping"), response(0, {}), { ...request(9, "ping"), params: [] }];
  const { found, stderr } = await report(["lint"], jsonl(...bare(handshake()), ...pings));
  expect(found).toEqual(["6 schema /params"]);
  expect(stderr).toContain("3 messages could have come from either side");
});

test("--from names the sender of every bare message", async () => {
  const { found } = await report(["lint", "--revision", OLD, "--from", "server"], jsonl(request(1, "tools/list")));
  expect(found).toEqual(["1 method-direction /method"]);
});

test("a finding that only the end of a long transcript reveals keeps its place", async () => {
  const filler = client(notification("com.example/filler", { text: "x".repeat(2 ** 20) }));
  // With no handshake, an unknown token is a fault only if nothing shows that the transcript began late.
  const progress = server(notification("notifications/progress", { progressToken: 99, progress: 1 }));
  const input = jsonl(client(request(1, "ping")), progress, ...Array(24).fill(filler));
  const finding = { line: 2, pointer: "/params/progressToken" };
  const lint = ["lint", "--revision", OLD];
  const { findings } = JSON.parse((await execute([...lint, "--format", "json", save("long.jsonl", input)])).stdout);
  expect(findings).toMatchObject([{ ...finding, column: input.split("\n")[1].indexOf("99") + 1, from: "server" }]);
  expect((await report(lint, input)).findings).toEqual([{ ...findings[0], file: "<stdin>" }]);
});

const data = process.env.MCP_SCHEMA_DATA;

describe.skipIf(!data)("recorded traffic", () => {
  test.each([OLD, NEW])(
    "of %s is recognised, and gives the linter's findings and no wrong sender",
    async (revision) => {
      const directory = join(data, "traffic", revision);
      const names = readdirSync(directory);
      expect(names).not.toEqual([]);
      for (const name of names) {
        const text = readFileSync(join(directory, name), "utf8");
        const lines = text
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line));
        const linter = createLinter(revision);
        const findings = [...lines.flatMap((line) => linter.push(line)), ...linter.end()];
        const { files, found } = await report(["lint"], text);
        expect(files[0].revision, name).toBe(revision);
        expect(found.sort(), name).toEqual(
          findings.map(({ index, rule, pointer }) => `${index + 1} ${rule} ${pointer}`.trim()).sort(),
        );
        expect(
          sendersOf(revision, lines).filter((from, index) => from && from !== lines[index].from),
          name,
        ).toEqual([]);
      }
    },
  );
});
