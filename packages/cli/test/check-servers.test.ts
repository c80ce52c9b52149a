import { createRequire } from "node:module";
import { describe, expect, test } from "vitest";
import { check, cli, messagesIn, stdio, verdict } from "./checking.js";
import { programs } from "./fake-process.js";
import { NEW, OLD } from "./helpers.js";
import { scriptedHandler, sdkHandler, serve, sessionHandler } from "./servers/index.js";
import { HANDSHAKE_SDKS, legacyServer, sdkProgram } from "./servers/sdk.mjs";

const OLDER = "2025-06-18";
const KINDS = [
  ["modern", [NEW]],
  ["dual", [NEW, OLD]],
  ["legacy", [OLD]],
  ["older", [OLDER]],
] as const;
const everything = (path: string) =>
  createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-everything/dist/${path}`);
const methodsIn = (name: string) => messagesIn(name).map(({ method }) => method);

/** Also that the recording is whole, and that `lint` says the same of it. */
async function expectSound(name: string, versions: readonly string[], ...args: string[]) {
  const out = `${name}.jsonl`;
  const live = await check("--out", out, ...args);
  expect(live).toMatchObject({ status: 0, versions, summary: { errors: 0, checked: methodsIn(out).length } });
  const { status, findings, summary } = live;
  expect(await verdict("lint", out)).toMatchObject({ status, findings, summary });
  return live;
}

describe("the official SDKs' servers get no error", () => {
  const call = ["--call", 'add={"a":1}'];

  test.each(KINDS)("%s, over stdio", async (kind, versions) => {
    programs.set(kind, await sdkProgram(kind));
    const { found } = await expectSound(kind, versions, ...call, ...stdio(kind));
    expect(found).toEqual([]);
    const asked = methodsIn(`${kind}.jsonl`);
    expect(asked).toEqual(expect.arrayContaining(["prompts/list", "resources/list", "resources/templates/list"]));
    expect(asked.filter((method) => method === "tools/call")).toHaveLength(1);
  });

  describe.each(["json", "sse"] as const)("over HTTP, answering with %s", (mode) => {
    test.each(KINDS)("%s", async (kind, versions) => {
      const sdk = HANDSHAKE_SDKS[kind];
      const handler = sdk ? sessionHandler(() => legacyServer(sdk), mode, sdk) : sdkHandler(kind, mode);
      const mirrored = sdk ? [] : ["--call", 'locate={"region":"Île"}'];
      const url = await serve(await handler);
      expect((await expectSound(`${kind}-${mode}`, versions, ...call, ...mirrored, "--url", url)).found).toEqual([]);
    });
  });

  test.each(["dual", "legacy"])("%s, exercised over HTTP", async (kind) => {
    const { status, found, stderr } = await check("--exercise", "--url", await serve(await sdkHandler(kind, "sse")));
    // That SDK answers for an unknown tool as for one that has failed.
    expect([status, found]).toEqual([
      0,
      kind === "legacy" ? ["should unknown-tool-is-protocol-error /result/isError"] : [],
    ]);
    expect(stderr).toContain("read 1 resource; got 1 prompt");
  });

  test("server-everything, over stdio, with no tool called unasked", async () => {
    await expectSound("everything", [OLD], "--", process.execPath, everything("index.js"));
    expect(methodsIn("everything.jsonl")).not.toContain("tools/call");
  });

  test("server-everything, over HTTP", async () => {
    const { createServer } = await import(everything("server/index.js"));
    const url = await serve(await sessionHandler(() => createServer().server, "sse"));
    const structured = 'get-structured-content={"location":"Chicago"}';
    const { stderr } = await expectSound("everything-http", [OLD], "--call", structured, "--url", url);
    expect(stderr).toContain("called get-structured-content");
  });
});

test("a sound server gets a short summary", async () => {
  expect(await cli("check", "--call", 'add={"a":1}', ...stdio(NEW))).toEqual({
    status: 0,
    stdout: `scripted 1.0.0 speaks ${NEW}: listed 1 tool; called add\nNot tried: other tool calls, resource reads and prompts (add --exercise); sampling, roots, tasks and change notifications\nTools that a host would refuse, out of 1: anthropic-strict 1, openai-strict 1; --host <name> says why\nNo problems in 10 messages\n`,
    stderr: "",
  });
});

describe("the revision is found of a server that", () => {
  const UNREFUSED = "should unknown-method-refused";
  const onlyFirst = (habit: string) =>
    `{ "server/discover": (_, no) => ${habit}, initialize: (_, yes) => (globalThis.isHung ? undefined : yes) }`;

  test.for([
    ["ignores unknown methods", OLDER, "{ unknown() {} }", [UNREFUSED]],
    ["exits at an unknown method", OLDER, "{ unknown: () => process.exit(1) }", [UNREFUSED]],
    ["refuses the first request and exits", OLD, onlyFirst("(globalThis.isHung = setImmediate(process.exit), no)"), []],
    ["hangs after an unknown first request", OLD, onlyFirst("void (globalThis.isHung = true)"), []],
    ["starts slowly", NEW, "{ startMs: 2000 }", []],
    ["is old and starts slowly", "2024-11-05", "{ startMs: 2000 }", []],
    [
      "exits at a second handshake",
      OLD,
      "{ initialize: (_, yes) => (globalThis.met ? process.exit(1) : (globalThis.met = yes)) }",
      [],
    ],
  ] as const)("%s", async ([_habit, version, overrides, found]) => {
    expect(await check(...stdio(version, overrides))).toMatchObject({
      status: 0,
      versions: [version],
      found,
    });
  });
});

test("a server whose first request binds its process to one revision is checked in both", async () => {
  expect(await check(...stdio("first"))).toMatchObject({ status: 0, found: [], versions: [NEW, OLD] });
});

test("a slow starter that speaks both revisions, and so gets both questions at once, is checked in both", async () => {
  const dual = await sdkProgram("dual");
  const delays = [1500];
  programs.set("slow", (streams) => setTimeout(() => dual(streams), delays.pop() ?? 0));
  const { status, versions } = await check(...stdio("slow"));
  expect([status, versions]).toEqual([0, [NEW, OLD]]);
});

test("a handshake that agrees on an unknown version gets no all-clear", async () => {
  expect(await check(...stdio("2027-01-01"))).toMatchObject({ status: 2, versions: ["2027-01-01"] });
});

test("a server that pings before it answers gets its answer", async () => {
  const correct = scriptedHandler(OLD);
  let finish = () => {};
  const url = await serve((incoming, outgoing, message) => {
    if (message?.id === "p") finish();
    if (message?.method !== "tools/list") return correct(incoming, outgoing, message);
    const event = (body: object) => `data: ${JSON.stringify({ jsonrpc: "2.0", ...body })}\n\n`;
    outgoing.writeHead(200, { "Content-Type": "text/event-stream" }).write(event({ id: "p", method: "ping" }));
    finish = () => outgoing.end(event({ id: message.id, result: { tools: [] } }));
  });
  expect(await check("--url", url)).toMatchObject({ status: 0, found: [] });
});

test.each([
  [OLD, "roots/list", {}, "request-needs-client-capability"],
  [
    OLD,
    "elicitation/create",
    { message: "?", requestedSchema: { type: "object", properties: {} } },
    "request-needs-client-capability",
  ],
  [NEW, "roots/list", {}, "server-sends-no-requests"],
])("when a %s server sends %s, it alone is blamed", async (version, method, params, rule) => {
  const question = JSON.stringify({ jsonrpc: "2.0", id: "q", method, params });
  const { findings } = await check(
    ...stdio(version, `{ "tools/list": (_, yes) => (console.log('${question}'), yes) }`),
  );
  expect(findings).toMatchObject([{ rule, from: "server" }]);
});
