import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check, cli, read, stdio } from "./checking.js";
import { folder, MAIN, NEW, OLD, save } from "./helpers.js";
import { scriptedCommand } from "./servers/index.js";
import { ADD } from "./servers/script.mjs";

const withTools = (tools: object[], version = NEW) => stdio(version, JSON.stringify({ tools }));
const inPages = (first: string, second: string) =>
  stdio(
    OLD,
    `{ "tools/list": ({ cursor }) => ({ result: cursor ? { tools: ${second} } : { tools: ${first}, nextCursor: "2" } }) }`,
  );

describe("--call", () => {
  const answering = (answer: string) => `{ "tools/call": (_, { result }) => (${answer}) }`;
  const sampling = '{ s: { method: "sampling/createMessage", params: { messages: [], maxTokens: 1 } } }';
  const asking = `{ result: { resultType: "input_required", inputRequests: ${sampling}, _meta: result._meta } }`;

  test.each([
    ["fails", OLD, "{ result: { ...result, isError: true } }", 2, "should call-succeeds /result/isError"],
    ["has its arguments refused", OLD, "refuse(-32602)", 2, "should call-succeeds /error"],
    [
      "needs a capability",
      NEW,
      "refuse(-32021, { requiredCapabilities: { sampling: {} } })",
      2,
      "should call-succeeds /error",
    ],
    ["asks for what was not declared", NEW, asking, 1, "should call-succeeds /result/resultType"],
    ["meets an internal error", OLD, "refuse(-32603)", 1, "must call-succeeds /error"],
    ["meets a server without tools/call", OLD, "refuse(-32601)", 1, "must call-succeeds /error"],
  ])("a call that %s gets no all-clear", async (_name, version, answer, expected, finding) => {
    const { status, found, stderr } = await check("--call", 'add={"a":1}', ...stdio(version, answering(answer)));
    expect([status, found]).toEqual([expected, expect.arrayContaining([finding])]);
    expect(stderr).toMatch(/--call: the tool "add" .* its output was not checked/);
  });

  test.each([
    ["runs only as a task", '{ tools: [{ ...ADD, execution: { taskSupport: "required" } }] }', []],
    ["has an unusable outputSchema", '{ tools: [{ ...ADD, outputSchema: { type: "object", $ref: "#/no" } }] }', []],
    ["did not answer", answering("undefined"), ["--off", "request-answered"]],
    ["gave error -32603", answering("refuse(-32603)"), ["--off", "call-succeeds"]],
  ])("with no error reported, a tool that %s makes the status 2", async (cause, overrides, off) => {
    const { status, stderr } = await check(...off, "--call", 'add={"a":1}', ...stdio(OLD, overrides));
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  });

  test("a call is repeated for a server that wants only its state back", async () => {
    const rounds = `{ "tools/call": ({ requestState }, yes) =>
      requestState === "s" ? yes : { result: { resultType: "input_required", requestState: "s", _meta: yes.result._meta } } }`;
    const { found, stderr } = await check("--call", 'add={"a":1}', "--call", 'add={"a":2}', ...stdio(NEW, rounds));
    expect([found, stderr]).toEqual([[], expect.stringContaining("called add, add")]);
  });

  test("with a name that the server does not list, nothing is called", async () => {
    const { status, stderr } = await check(
      "--out",
      "none.jsonl",
      "--call",
      'add={"a":1}',
      "--call",
      "adds",
      ...stdio(NEW),
    );
    expect([status, stderr]).toEqual([2, expect.stringMatching(/lists no tool "adds"; did you mean add/)]);
    expect(read("none.jsonl")).not.toContain("tools/call");
  });
});

describe("--host", () => {
  const server = withTools([{ ...ADD, inputSchema: { type: "object", properties: { ids: { type: "array" } } } }]);

  test("makes a refused tool an error, which it is not without", async () => {
    const { status, found } = await check("--host", "vscode", ...server);
    expect(status).toBe(1);
    expect(found).toContainEqual(expect.stringMatching(/^must host\/vscode\/array-without-items /));
    expect((await check(...server)).status).toBe(0);
  });

  test("without it, a line counts the tools that hosts would refuse", async () => {
    expect((await cli("check", ...server)).stdout).toMatch(/^Tools that a host would refuse, out of 1: .*vscode 1/m);
  });

  test("gives no all-clear for a list that is not whole", async () => {
    const { status, stderr } = await check("--host", "vscode", ...stdio(OLD, '{ "tools/list": () => refuse(-32601) }'));
    expect([status, stderr]).toEqual([2, expect.stringContaining("which --host would need")]);
  });

  test("counts the server's name with the tool's, where a host does", async () => {
    const serverInfo = '{ name: "s".repeat(57), version: "1" }';
    const named = `{ initialize: (_, { result }) => ({ result: { ...result, serverInfo: ${serverInfo} } }) }`;
    expect(await check("--host", "cursor", ...stdio(OLD, named))).toMatchObject({
      status: 0,
      found: ["should host/cursor/name-too-long-with-server /result/tools/0/name"],
    });
  });

  test("counts the tools of all pages", async () => {
    const page = (prefix: string) => `Array.from({ length: 70 }, (_, n) => ({ ...ADD, name: "${prefix}" + n }))`;
    const { findings } = await check("--host", "openai", ...inPages(page("a"), page("b")));
    expect(findings).toMatchObject([{ rule: "host/openai/too-many-tools", message: expect.stringContaining("140") }]);
  });
});

describe("--save and --against", () => {
  const against = ["--against", save("add.json", JSON.stringify({ tools: [ADD] }))];

  test("every page is saved, with every digit, and compares as unchanged", async () => {
    const big = '{ name: "big", inputSchema: { type: "object", maxProperties: 1234 } }';
    const server = inPages("[ADD]", `[${big}]`);
    server.push(`{ ...${server.pop()}, frame: (text) => text.replace(1234, "9223372036854775807") + "\\n" }`);
    await check("--save", "saved.json", ...server);
    expect(JSON.parse(read("saved.json")).tools).toMatchObject([ADD, { name: "big" }]);
    expect(read("saved.json")).toContain('\n        "maxProperties": 9223372036854775807\n');
    const { status, stdout } = await cli("check", "--against", "saved.json", ...server);
    expect([status, stdout]).toEqual([0, expect.stringContaining("0 changes since saved.json")]);
  });

  test("a removed tool is a breaking change even if --call names it", async () => {
    const { status, found, stderr } = await check(...against, "--call", "add", ...withTools([]));
    expect([status, found]).toEqual([1, ["must tools-compatible /result"]]);
    expect(stderr).toContain('lists no tool "add"');
  });

  test.each([
    ["an added tool", [ADD, { ...ADD, name: "more" }], 0, []],
    ["a removed tool", [], 1, ["must tools-compatible /result"]],
    [
      "a narrowed argument",
      [{ ...ADD, inputSchema: { ...ADD.inputSchema, properties: { a: { type: "integer" } } } }],
      1,
      [expect.stringMatching(/^must tools-compatible \/result\/tools\/0\/inputSchema\/properties\/a/)],
    ],
  ])("%s", async (_name, tools, status, found) => {
    expect(await check(...against, ...withTools(tools))).toMatchObject({ status, found });
  });

  describe("a change that is not known to be compatible", () => {
    const withText = (more = {}) => ({
      ...ADD,
      inputSchema: { type: "object", properties: { a: { type: "string", ...more } } },
    });
    const text = JSON.stringify([withText()]);
    const CHANGES = [
      ["cannot be decided", { pattern: "(?i)a" }, 2, /^should tools-compatible /],
      ["is breaking", { maxLength: 3 }, 1, /^must tools-compatible /],
      ["is a dangling reference", { $ref: "#/$defs/gone" }, 1, /^must tools-compatible /],
    ] as const;

    test.each(CHANGES)("and %s is reported", async (_name, more, expected, finding) => {
      const { status, found } = await check("--against", save("text.json", text), ...withTools([withText(more)]));
      expect([status, found]).toEqual([expected, expect.arrayContaining([expect.stringMatching(finding)])]);
    });

    test.each(CHANGES)("and %s is not saved over its baseline", async (name, more, expected) => {
      symlinkSync(save("kept.json", text), join(folder, name));
      const { status, stderr } = await check("--against", "kept.json", "--save", name, ...withTools([withText(more)]));
      expect([status, read("kept.json")]).toEqual([expected, text]);
      expect(stderr).toContain("to accept the changes, run again with --save and without --against");
    });

    test("is saved in another file, as a compatible one is in the same", async () => {
      const baseline = ["--against", save("same.json", text)];
      await check(...baseline, "--save", "other.json", ...withTools([]));
      expect(JSON.parse(read("other.json")).tools).toEqual([]);
      await check(...baseline, "--save", "same.json", ...withTools([withText(), { ...ADD, name: "more" }]));
      expect(JSON.parse(read("same.json")).tools).toHaveLength(2);
    });
  });

  test("a saved list that lacks its later pages is refused", async () => {
    const page = save("page.json", JSON.stringify({ tools: [ADD], nextCursor: "2" }));
    expect(await cli("check", "--against", page, ...stdio(NEW))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("nextCursor"),
    });
  });

  test.each(["--save", "--out"])("a write of %s that fails leaves the old file whole", (option) => {
    const tools = "{ tools: Array.from({ length: 50 }, (_, n) => ({ ...ADD, name: 'add' + n })) }";
    const command = [
      process.execPath,
      MAIN,
      "check",
      option,
      save("whole", "old"),
      "--",
      ...scriptedCommand(OLD, tools),
    ];
    const limited = 'ulimit -f 1; exec "$@"';
    const { status, stderr } = spawnSync("sh", ["-c", limited, "sh", ...command], { cwd: folder, encoding: "utf8" });
    expect([status, stderr, read("whole")]).toEqual([2, expect.stringContaining("cannot write whole"), "old"]);
  });

  test("an empty cursor leads to a page like any other", async () => {
    const pages = `({ cursor }) => ({ result: cursor === "" ? { tools: [ADD] } : { tools: [], nextCursor: "" } })`;
    await check("--save", "empty-cursor.json", ...stdio(OLD, `{ "tools/list": ${pages} }`));
    expect(JSON.parse(read("empty-cursor.json")).tools).toEqual([ADD]);
  });

  test("a tool that is gone from the page behind an empty cursor is a breaking change", async () => {
    const pages = `({ cursor }) => ({ result: cursor === "" ? { tools: [ADD] } : { tools: [], nextCursor: "" } })`;
    const both = save("both.json", JSON.stringify([ADD, { ...ADD, name: "more" }]));
    const { findings } = await check("--against", both, ...stdio(OLD, `{ "tools/list": ${pages} }`));
    expect(findings).toMatchObject([{ message: expect.stringContaining("a breaking change in more") }]);
  });

  test("a list that is not whole is neither saved nor passed as compatible", async () => {
    const { status, stderr } = await check(
      ...against,
      "--save",
      "part.json",
      ...stdio(OLD, '{ "tools/list": () => refuse(-32601) }'),
    );
    expect([status, existsSync(join(folder, "part.json"))]).toEqual([2, false]);
    expect(stderr).toContain("did not list all its tools");
  });
});

test("the guide's CI recipe passes, and fails once a tool is gone", async () => {
  const guide = readFileSync(new URL("../../../docs/command/check.md", import.meta.url), "utf8");
  const [saving = [], comparing = []] = [...guide.matchAll(/^mcp-schema (check --.*) -- node server.js$/gm)].map(
    ([, line]) => line.replaceAll("'", "").split(" "),
  );
  const before = withTools([ADD, { ...ADD, name: "more" }]);
  expect((await cli(...saving, ...before)).status).toBe(0);
  expect((await cli(...comparing, ...before)).status).toBe(0);
  expect(await cli(...comparing, ...stdio(NEW))).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("a breaking change in more"),
  });
});

test("--off takes this command's own rules", async () => {
  const { status, found } = await check("--off", "unsupported-version-refused", ...stdio(NEW, "{ anyVersion: true }"));
  expect([status, found]).toEqual([0, []]);
});

test("--format html gives one page, in which a server's text stays text", async () => {
  const { status, stdout } = await cli(
    "check",
    "--format",
    "html",
    ...stdio(NEW, '(console.log("<script>1</script>"), {})'),
  );
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^<!doctype html>.*stdio-only-messages.*<\/html>\s*$/is)]);
  expect(stdout).toContain(`speaks ${NEW}`);
  expect(stdout).not.toContain("<script>1");
});

test.each([
  [[], "name the server"],
  [["--url", "localhost:3000"], "--url takes an address"],
  [["--header", "A: b", ...stdio(NEW)], "--header goes with --url"],
  [["--call", "add={a:1}", ...stdio(NEW)], "not JSON"],
  [["--timeout", "0", ...stdio(NEW)], "above 0"],
  [["--host", "netscape", ...stdio(NEW)], "vscode"],
  [["--against", "missing.json", ...stdio(NEW)], "missing.json"],
  [["--against", "a.json", "--out", "./a.json", ...stdio(NEW)], "a file of its own"],
  [["--save", "no/such/folder.json", ...stdio(NEW)], "cannot write no/such/folder.json"],
  [["--out", "no/such/folder.jsonl", ...stdio(NEW)], "cannot write no/such/folder.jsonl"],
])("wrong call %# exits 2 and names the cause", async (args, cause) => {
  expect(await cli("check", ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});
