import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test, vi } from "vitest";
import { execute, handshake, meta, NEW, notification, OLD, request, tool } from "../helpers.js";
import { ADD, INFO } from "../servers/script.mjs";
import { fakeServer, pause, useFastClock } from "./fake-stdio.js";
import { opened, PAIRS, PIPELINE, start, sumOf, transcript } from "./host.js";

vi.mock("../../src/connection/stdio.js", () => import("./fake-stdio.js"));
useFastClock();

const LISTED = [
  { id: 0, result: {} },
  { id: 1, result: { tools: expect.any(Array) } },
];

/** A server that answers each call after `a` seconds. */
function slowServer(version) {
  const server = fakeServer(version, {
    "tools/call"({ arguments: { a } }, answer) {
      const { id } = server.received.at(-1);
      setTimeout(() => server.write({ id, ...answer }), a * 1000);
    },
  });
  return server;
}

describe("finding the revisions", () => {
  describe.each([OLD, NEW])("a %s host", (revision) => {
    test.each([
      ["is of 2025-06-18", "2025-06-18", () => ({})],
      ["ignores the probe", OLD, () => ({ unknown() {} })],
      ["accepts anything", OLD, () => ({ unknown: () => ({ result: {} }) })],
      ["dies of the probe", OLD, (exit) => ({ unknown: () => void exit() })],
      ["refuses it and dies", OLD, (exit) => ({ unknown: (_, no) => queueMicrotask(exit) ?? no })],
      ["starts slowly", NEW, () => ({ startMs: 3500 })],
    ])("reaches a server that %s", async (_, version, overrides) => {
      const server = fakeServer(
        version,
        overrides(() => server.exit(1)),
      );
      const host = start(server.args);
      expect(await host.open(revision)).toHaveProperty("result.capabilities.tools");
      expect(sumOf(await host.add(revision, 1))).toBe(2);
      expect([await host.end(), host.others]).toEqual([0, []]);
    });
  });

  test.each([NEW, "2025-06-18"])("a host of 2025-06-18 is answered in its version by a %s server", async (version) => {
    const host = start(fakeServer(version).args);
    expect(await host.open(OLD, "2025-06-18")).toHaveProperty("result.protocolVersion", "2025-06-18");
    expect(sumOf(await host.add(OLD, 1))).toBe(2);
  });

  test.each([OLD, NEW])("a host may probe a %s server, and then make a handshake", async (version) => {
    const host = start(["--out", `fallback-${version}.jsonl`, ...fakeServer(version).args]);
    await host.ask(request("probe", "server/discover", meta()));
    expect(await host.open(OLD)).toHaveProperty("result.serverInfo.name", "scripted");
    expect((await host.add(OLD, 1)).result).not.toHaveProperty("resultType");
    expect([await host.end(), (await execute(["lint", `fallback-${version}.jsonl`])).status]).toEqual([0, 0]);
  });

  test("a host whose version is refused may go on to a handshake", async () => {
    const host = start(fakeServer(NEW).args);
    const _meta = { ...meta()._meta, "io.modelcontextprotocol/protocolVersion": "2099-01-01" };
    expect(await host.ask(request("early", "tools/list", { _meta }))).toHaveProperty("error.data.supported", [NEW]);
    expect(await host.open(OLD)).toHaveProperty("result.protocolVersion", OLD);
  });

  test("a host that is another proxy gets the answer to its probe", async () => {
    const other = fakeServer(NEW);
    await opened(NEW, other);
    const host = start(fakeServer(NEW).args);
    expect(await host.ask(other.received[0])).toHaveProperty("result.supportedVersions", [NEW]);
  });

  test("a line that is no request earns its error and settles nothing", async () => {
    const host = start(fakeServer(OLD).args);
    host.stdin.write("hello\n");
    expect(await host.add(NEW, 1)).toHaveProperty("result.resultType", "complete");
    expect(host.others).toMatchObject([{ error: { code: -32700 } }]);
  });

  test("a server that speaks the host's revision is spoken to in it, whatever its discovery lists", async () => {
    const initialize = () => ({ result: { protocolVersion: OLD, capabilities: { tasks: {} }, serverInfo: INFO } });
    const server = fakeServer("first", { initialize });
    expect(await start(server.args).open(OLD)).toHaveProperty("result.capabilities", { tasks: {} });
    expect([server.starts, server.received[0].params]).toEqual([1, handshake()[0].message.params]);
  });

  test("an invalid handshake reaches the server mended, or with --strict not at all", async () => {
    const { message } = handshake()[0];
    const sloppy = { ...message, params: { ...message.params, capabilities: [] } };
    const [mended, strict] = [fakeServer(OLD), fakeServer(OLD)];
    expect(await start(["--repair", ...mended.args]).ask(sloppy)).toHaveProperty("result");
    expect(await start(["--strict", ...strict.args]).ask(sloppy)).toHaveProperty("error.code", -32602);
    expect([...mended.received, ...strict.received].map(({ params }) => params.capabilities)).not.toContainEqual([]);
  });
});

describe("a faulty server", () => {
  const forgetful = () =>
    fakeServer(NEW, { "tools/call": (_, { result }) => ({ result: { ...result, resultType: undefined } }) });

  test.each([OLD, NEW])("a %s host gets an invalid result, and there is a note", async (revision) => {
    const host = await opened(revision, forgetful());
    expect([sumOf(await host.add(revision, 1)), host.stderr]).toEqual([
      2,
      expect.stringMatching(/passed on.*resultType/),
    ]);
  });

  test.each([OLD, NEW])("with --strict a %s host gets an error instead", async (revision) => {
    const host = await opened(revision, forgetful(), "--strict");
    expect((await host.add(revision, 1)).error).toEqual({
      code: -32603,
      message: expect.stringContaining("resultType"),
    });
    expect(host.stderr).toMatch(/not carried.*resultType/);
  });

  test.each([
    [OLD, []],
    [NEW, ["--strict"]],
  ])("--repair mends it for a %s host with %j, and says so without flooding", async (revision, options) => {
    const host = await opened(revision, forgetful(), "--repair", ...options);
    for (let id = 1; id <= 12; id++) expect(sumOf(await host.add(revision, id))).toBe(id + 1);
    expect(host.stderr.match(/mended \/result\/resultType.*/g)).toEqual([
      expect.any(String),
      expect.stringContaining("10 times"),
    ]);
  });

  test.each(PAIRS)(
    "a %s host gets the list of a %s server with bad tools, which --repair mends or drops",
    async (revision, version) => {
      const tools = [ADD, { name: "untyped", inputSchema: {} }, { name: "bare" }];
      const list = async (...options) => {
        const host = await opened(revision, fakeServer(version, { tools }), ...options);
        return [(await host.request(revision, 1, "tools/list")).result.tools, host.stderr];
      };
      expect(await list()).toEqual([tools, expect.stringContaining("/result/tools/1/inputSchema")]);
      expect(await list("--repair")).toEqual([[ADD, tool("untyped")], expect.stringContaining("/result/tools/2")]);
    },
  );

  test("what is no message stays off stdout, and is named on stderr", async () => {
    const host = await opened(OLD, fakeServer(NEW, { frame: (text) => `\u001b[1mReady\n${text}` }));
    expect(sumOf(await host.add(OLD, 1))).toBe(2);
    expect([await host.end(), host.others]).toEqual([0, []]);
    expect(host.stderr).toContain("the server sent an invalid message");
    expect(host.stderr).not.toContain("\u001b");
  });

  test.each(PAIRS)("a %s host gets the answer of a %s server from behind stray text", async (revision, version) => {
    const server = fakeServer(version, { frame: (text) => (text.includes("sum") ? `Adding... ${text}` : text) });
    const host = await opened(revision, server, "--strict");
    expect([sumOf(await host.add(revision, 1)), await host.end(), host.others]).toEqual([2, 0, []]);
  });

  test.each([[[]], [["--strict"]], [["--repair"]]])("a note with %j shows no credential", async (options) => {
    const host = await opened(OLD, fakeServer(OLD, { "tools/call": () => ({ result: { content: [] } }) }), ...options);
    await host.request(OLD, 1, "tools/call", { name: "add", arguments: "Bearer s3cr3t-t0ken-value" });
    await host.request(OLD, 2, "prompts/get", { name: "a", arguments: "s3cr3t-w0rd", password: "s3cr3t-w0rd" });
    expect(host.stderr).toMatch(/arguments.*CallToolRequest.*\n.*arguments.*GetPromptRequest/);
    expect(host.stderr).not.toContain("s3cr3t");
  });
});

describe("waiting", () => {
  test("a busy server is asked again four times a second", async () => {
    let until: number;
    const server = fakeServer(NEW, {
      "tools/call"(_, answer) {
        until ??= Date.now() + 2000;
        return Date.now() < until ? { result: { resultType: "input_required", requestState: "busy" } } : answer;
      },
    });
    const host = await opened(OLD, server);
    expect(sumOf(await host.add(OLD, 1))).toBe(2);
    expect(server.calls().length).toBeLessThanOrEqual(9);
  });

  test("a server that asks for roots after the handshake has them before the first call", async () => {
    const server = fakeServer(OLD);
    const host = start(server.args);
    const _meta = { ...meta()._meta, "io.modelcontextprotocol/clientCapabilities": { roots: {} } };
    await host.request(NEW, 1, "server/discover", { _meta });
    server.write({ id: "roots", method: "roots/list" });
    await host.request(NEW, 2, "tools/list", { _meta });
    await pause(20_000);
    const call = { name: "add", arguments: { a: 1 }, _meta };
    const { inputRequests, requestState } = (await host.request(NEW, 3, "tools/call", call)).result;
    const inputResponses = { [Object.keys(inputRequests)[0]]: { roots: [] } };
    expect(sumOf(await host.request(NEW, 4, "tools/call", { ...call, inputResponses, requestState }))).toBe(2);
    expect(server.received.slice(-2)).toMatchObject([{ id: "roots", result: { roots: [] } }, { method: "tools/call" }]);
  });

  test("a subscription that the server does not offer gets a note", async () => {
    const host = await opened(NEW, fakeServer(OLD, { capabilities: { resources: { subscribe: false } } }));
    void host.request(NEW, 1, "subscriptions/listen", { notifications: { resourceSubscriptions: ["a://b"] } });
    await host.end();
    expect([host.others[0].params.notifications, host.stderr]).toEqual([
      {},
      expect.stringContaining("resourceSubscriptions"),
    ]);
  });
});

describe("the end", () => {
  test.each(PAIRS)("the calls of a %s host get an error when its %s server dies", async (revision, version) => {
    const server = fakeServer(version, { "tools/call": ({ arguments: { a } }) => void (a === 2 && server.exit(3)) });
    const host = await opened(revision, server);
    const error = { code: -32603, message: "the server exited with status 3" };
    expect(await Promise.all([host.add(revision, 1), host.add(revision, 2)])).toMatchObject([{ error }, { error }]);
    expect([await host.ended, host.stderr]).toEqual([1, `mcp-schema: error: ${error.message}\n`]);
  });

  test.each([
    ["of the other revision", NEW, {}],
    ["that starts slowly", OLD, { startMs: 20_000 }],
  ])("a pipeline is answered after it closes, by a server %s", async (_, version, overrides) => {
    const host = start(fakeServer(version, overrides).args);
    host.stdin.write(PIPELINE);
    expect([await host.end(), host.others]).toMatchObject([0, LISTED]);
  });

  test("a pipeline is waited for while its answers keep coming", async () => {
    const host = await opened(OLD, slowServer(NEW));
    const seconds = [3, 25, 50, 75];
    const answers = Promise.all(seconds.map((id) => host.add(OLD, id)));
    expect(await host.end()).toBe(0);
    expect((await answers).map(sumOf)).toEqual(seconds.map((id) => id + 1));
  });

  test("a pipeline is waited for while progress keeps coming", async () => {
    const server = slowServer(OLD);
    const host = await opened(OLD, server);
    const answer = host.request(OLD, 1, "tools/call", {
      name: "add",
      arguments: { a: 50 },
      _meta: { progressToken: 1 },
    });
    setTimeout(() => server.write(notification("notifications/progress", { progressToken: 1, progress: 1 })), 25_000);
    expect([await host.end(), sumOf(await answer)]).toEqual([0, 51]);
  });

  test("a pipeline whose reader pauses loses no answer", async () => {
    const server = slowServer(OLD);
    const host = await opened(OLD, server);
    host.stdout.pause();
    const answer = host.add(OLD, 100);
    server.write(notification("notifications/message", { level: "info", data: "x".repeat(2e6) }));
    setTimeout(() => host.stdout.resume(), 90_000);
    expect([await host.end(), sumOf(await answer)]).toEqual([0, 101]);
  });

  test("a call that stays silent is answered with an error and cancelled, and the status is 1", async () => {
    const server = slowServer(NEW);
    const host = await opened(OLD, server);
    const answer = host.add(OLD, 1000);
    expect([await host.end(), (await answer).error.code]).toEqual([1, -32603]);
    expect(host.stderr).toContain("open calls are given up");
    expect(server.received.at(-1).method).toBe("notifications/cancelled");
  });

  test("the host's leaving is noticed behind a call that the server does not read", async () => {
    const server = fakeServer(NEW);
    const host = await opened(OLD, server);
    server.run.send = () => new Promise(() => {});
    const answer = host.add(OLD, 2, "x".repeat(2e6));
    expect([await host.end(), (await answer).error.code]).toEqual([1, -32603]);
  });

  test("a question to a host that has closed its input is refused at once", async () => {
    const server = slowServer(OLD);
    const host = await opened(OLD, server);
    void host.add(OLD, 2);
    setTimeout(() => server.write({ id: "q", method: "roots/list" }), 1000);
    expect([await host.end(), server.received.at(-1)]).toMatchObject([0, { id: "q", error: { code: -32603 } }]);
  });

  test("a recording is added to, also by a run whose server fails", async () => {
    await (await opened(OLD, fakeServer(OLD), "--out", "twice.jsonl")).end();
    const first = transcript("twice.jsonl");
    const server = fakeServer(OLD, { initialize: () => void server.exit(1) });
    await (await opened(OLD, server, "--out", "twice.jsonl")).ended;
    expect(transcript("twice.jsonl").slice(0, first.length)).toEqual(first);
  });
});

test.each([
  [OLD, NEW],
  [NEW, OLD],
])(
  "the calls of a %s host to a %s server, a tenth of them cancelled, leave nothing in memory",
  async (revision, version) => {
    setFlagsFromString("--expose-gc");
    const server = fakeServer(version);
    const host = await opened(revision, server);
    let lastId = 0;
    async function heapAfter(calls) {
      for (const end = lastId + calls; lastId < end; ) {
        for (let count = 0; count < 50; count++) {
          host.send(request(++lastId, "tools/call", { name: "add", arguments: {}, ...(revision === NEW && meta()) }));
          host.send(notification("notifications/cancelled", { requestId: lastId }));
        }
        const ids = Array.from({ length: 450 }, () => ++lastId);
        expect((await Promise.all(ids.map((id) => host.add(revision, id)))).map(sumOf)).toEqual(
          ids.map((id) => id + 1),
        );
      }
      await pause(100);
      server.received.length = host.others.length = 0;
      runInNewContext("gc")();
      return process.memoryUsage().heapUsed;
    }
    const before = await heapAfter(3000);
    // A request that is kept takes several hundred bytes.
    expect(((await heapAfter(6000)) - before) / 6000).toBeLessThan(100);
    expect(await host.end()).toBe(0);
  },
);
