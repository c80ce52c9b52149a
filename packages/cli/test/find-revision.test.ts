import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Connector } from "../src/connection/connector.js";
import { findRevision } from "../src/connection/find-revision.js";
import { targetOf } from "../src/connection/target.js";
import { FAKE_COMMAND, programs } from "./fake-process.js";
import { execute, handshake, NEW, OLD, refusal, request, response } from "./helpers.js";
import { startClock } from "./servers/clock.js";
import { scriptedCommand, scriptedHandler, sdkHandler, serve } from "./servers/index.js";
import { refuse } from "./servers/script.mjs";
import { sdkProgram } from "./servers/sdk.mjs";

vi.mock("../src/connection/wait.js", async (original) => ({
  ...(await original()),
  sleep: (await import("./servers/clock.js")).sleep,
}));
vi.mock("../src/connection/subprocess.js", async (original) =>
  (await import("./fake-process.js")).withFakeProcesses(await original()),
);

const HOST_HANDSHAKE = handshake()[0].message;

function find(server, wanted, settings = {}) {
  const target = Array.isArray(server) ? targetOf(server, {}) : targetOf([], { url: server });
  const connector = new Connector(target, { timeoutMs: 60_000, graceMs: 500, idPrefix: "own-", ...settings });
  onTestFinished(() => connector.close());
  return findRevision(connector, wanted, wanted === OLD ? HOST_HANDSHAKE : undefined);
}

test.each([
  ["dual", [OLD, NEW]],
  ["legacy", [OLD, OLD]],
  ["modern", [NEW, NEW]],
])("the official %s server is spoken to in %j by hosts of the two revisions", async (kind, revisions) => {
  programs.set(kind, await sdkProgram(kind));
  for (const server of [[FAKE_COMMAND, kind], await serve(await sdkHandler(kind, "sse"))]) {
    const found = await Promise.all([OLD, NEW].map((wanted) => find(server, wanted)));
    expect(found.map(({ revision }) => revision)).toEqual(revisions);
  }
});

test("a host's handshake is the only one, and what the server asks next waits for the host", async () => {
  const question = JSON.stringify(request("q", "roots/list"));
  const overrides = `{ initialize: (params, yes) => (console.error(params.clientInfo.name), yes),
    frame: (text) => text + '\\n${question}\\n' }`;
  let log = "";
  const { dialogue } = await find(scriptedCommand(OLD, overrides), OLD, { log: (bytes) => (log += bytes) });
  const received = [];
  const connection = dialogue.handOver({ sent() {}, received: ({ message }) => void received.push(message) });
  await connection.send(HOST_HANDSHAKE);
  await vi.waitFor(() => expect(received).toMatchObject([{ id: 0, result: { protocolVersion: OLD } }, { id: "q" }]));
  await connection.close();
  expect(log).toBe("demo\n");
});

test.each([OLD, NEW])("a %s server is found though its first answer stands behind other text", async (revision) => {
  const { opening } = await find(
    scriptedCommand(revision, "{ frame: (text) => 'Starting...' + text + '\\n' }"),
    revision,
  );
  expect(opening.result).toHaveProperty("capabilities");
});

test("an answer that an HTTP server wraps in a batch reaches the host by itself", async () => {
  const url = await serve((_, reply, { id }) =>
    reply
      .writeHead(200, { "Content-Type": "application/json" })
      .end(JSON.stringify([response(id, { protocolVersion: OLD })])),
  );
  const received = [];
  const { dialogue } = await find(url, OLD);
  const connection = dialogue.handOver({ sent() {}, received: ({ message }) => void received.push(message.id) });
  await connection.send(HOST_HANDSHAKE);
  await connection.send(request(1, "ping"));
  await vi.waitFor(() => expect(received).toEqual([0, 1]));
});

test.each([OLD, NEW])("a %s host is told of the older HTTP+SSE transport", async (wanted) => {
  await expect(find(await serve((_, reply) => reply.writeHead(405).end()), wanted)).rejects.toThrow(/405.*HTTP\+SSE/);
});

describe("check", () => {
  beforeEach(() => startClock());

  async function check(...args) {
    const { status, stdout, stderr } = await execute(["check", "--format", "json", ...args]);
    const { findings, files } = JSON.parse(stdout);
    return { status, stderr, rules: findings.map(({ rule }) => rule), versions: files[0].versions };
  }

  /** A server of both revisions, which turns away the first `count` requests for `method`. */
  async function serveBusy(method, status, count) {
    const handle = await sdkHandler("dual", "json");
    let left = count;
    return serve((incoming, reply, message) => {
      if (message?.method !== method || left-- <= 0) return handle(incoming, reply, message);
      reply.writeHead(status, { "Content-Type": "application/json", "Retry-After": "2" });
      reply.end(JSON.stringify(refusal(message.id, -32000)));
    });
  }

  describe.each([429, 503])("of a server that replies %i", (status) => {
    const METHODS = ["server/discover", "initialize", "prompts/list"];

    test.each(METHODS)("once to %s checks both revisions", async (method) => {
      const url = await serveBusy(method, status, 1);
      expect(await check("--url", url)).toMatchObject({ status: 0, rules: [], versions: [NEW, OLD] });
    });

    test.each(METHODS)("to every %s gives no all-clear and no finding", async (method) => {
      const url = await serveBusy(method, status, Number.POSITIVE_INFINITY);
      expect(await check("--url", url)).toMatchObject({
        status: 2,
        rules: [],
        stderr: expect.stringContaining(`${status}`),
      });
    });
  });

  test("asks a fresh process for an unsupported version", async () => {
    const echoesFirst = `{ initialize: ({ protocolVersion }, { result }) =>
      ({ result: globalThis.met ? result : (globalThis.met = { ...result, protocolVersion }) }) }`;
    expect(await check("--", ...scriptedCommand(OLD, echoesFirst))).toMatchObject({
      status: 1,
      rules: ["unsupported-version-refused"],
    });
  });

  test("agrees with the proxy on a server that wants a capability for its discovery", async () => {
    const missing = refuse(-32021, { requiredCapabilities: { roots: {} } });
    const url = await serve(scriptedHandler(NEW, { "server/discover": () => missing }));
    expect((await find(url, NEW)).revision).toBe(NEW);
    expect(await check("--url", url)).toMatchObject({
      versions: [NEW],
      stderr: expect.stringMatching(/speaks 2026.*-32021/),
    });
  });
});
