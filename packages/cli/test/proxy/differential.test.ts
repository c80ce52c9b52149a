// The same use of a server, directly and through the proxy, must give the client's user the same.
// MCP_SCHEMA_PYTHON names a Python that has the packages mcp and fastmcp. Without it, the tests on those are skipped.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { StdioServerTransport as HandshakeTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { FAKE_COMMAND, programs } from "../fake-process.js";
import { ENV, execute, folder, MAIN, NEW, OLD } from "../helpers.js";
import { PATIENT } from "../processes.js";
import { fetchHandler, sdkHandler, serve, sessionHandler } from "../servers/index.js";
import { connect, observe } from "./peers/client.js";
import { handshakeServer, INFO, OPTIONS, statelessServer, URI } from "./peers/server.mjs";

vi.mock("../../src/connection/subprocess.js", async (original) =>
  (await import("../fake-process.js")).withFakeProcesses(await original()),
);

const PYTHON = process.env.MCP_SCHEMA_PYTHON;
const EVERYTHING = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");

const peer = (name) => fileURLToPath(new URL(`peers/${name}`, import.meta.url));
const texts = (...values) => values.map((text) => ({ type: "text", text }));
let recordings = 0;

/** The server behind a proxy, and a way to lint what the proxy has recorded. */
function proxied(server: string[]) {
  const out = `${folder}/proxy-${++recordings}.jsonl`;
  const inProcess = ["proxy", "--out", out, ...server];
  return {
    inProcess,
    target: ["--", process.execPath, MAIN, ...inProcess],
    lint: async () => JSON.parse((await execute(["lint", "--format", "json", out])).stdout),
  };
}

// Many calls at once wait on one stream, each with a listener.
programs.set(OLD, async ({ stdin, stdout }) =>
  (await handshakeServer()).connect(new HandshakeTransport(stdin, stdout.setMaxListeners(0))),
);
programs.set(NEW, ({ stdin, stdout }) =>
  serveStdio(() => statelessServer(), {
    legacy: "reject",
    transport: new StdioServerTransport(stdin, stdout.setMaxListeners(0)),
  }),
);

/** Over stdio, only a proxy in this process can start it. */
async function typeScriptServer(revision: string, transport: string) {
  if (transport === "stdio") return ["--", FAKE_COMMAND, revision];
  if (revision === OLD) return ["--url", await serve(await sessionHandler(handshakeServer, "sse"))];
  const announce = () => [handler.notify.toolsChanged(), handler.notify.resourceUpdated(URI)];
  const handler = createMcpHandler(() => statelessServer(announce), { legacy: "reject", responseMode: "sse" });
  return ["--url", await serve(fetchHandler(handler))];
}

async function pythonServer(library: string, transport: string) {
  if (transport === "stdio") return ["--", PYTHON, peer("server.py"), library];
  const child = spawn(PYTHON, [peer("server.py"), library, "http"], { env: ENV, stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [port] = await once(child.stdout, "data");
  return ["--url", `http://127.0.0.1:${Number(port)}/mcp`];
}

async function observeInPython(library: string, target: string[]) {
  return JSON.parse((await promisify(execFile)(PYTHON, [peer("client.py"), library, ...target], { env: ENV })).stdout);
}

describe.each([OLD, NEW])("the TypeScript SDK's %s client", (revision) => {
  const interviews = 20;
  let direct: object;

  test.each([
    [OLD, "stdio"],
    [OLD, "HTTP"],
    [NEW, "stdio"],
    [NEW, "HTTP"],
  ])("and its %s server over %s", async (serverRevision, transport) => {
    direct ??= await observe(revision, await typeScriptServer(revision, "HTTP"), { interviews });
    const { inProcess, lint } = proxied(await typeScriptServer(serverRevision, transport));
    const seen = await observe(revision, inProcess, { interviews });
    expect(seen).toEqual(direct);
    expect(seen).toMatchObject({
      server: [INFO, OPTIONS.instructions],
      capabilities: OPTIONS.capabilities,
      tools: { length: 6 },
      prompt: [{ content: { text: "Hello" } }],
      resource: [{ uri: URI, text: "a" }],
      interviews: Array.from({ length: interviews }, (_, index) => texts(`topic${index} sampled ${URI}`)),
      errors: [{ isError: true }, { code: -32602 }],
      progress: [1],
      heard: [{ data: "loud" }, { uri: URI }, { name: "tools/list_changed" }],
    });
    const { findings, summary } = await lint();
    expect(findings).toEqual([]);
    expect(summary.checked).toBeGreaterThan(2 * interviews * 6);
  });
});

describe.skipIf(!PYTHON).each(["sdk", "fastmcp"])("Python's %s", (library) => {
  test.each(["stdio", "HTTP"])("as client and as server over %s", async (transport) => {
    const server = await pythonServer(library, transport);
    const seen = await observeInPython(library, proxied(server).target);
    expect(seen).toEqual(await observeInPython(library, server));
    expect(seen).toMatchObject({
      interview: { content: texts(`fish sampled ${URI}`) },
      sloppy_form: { content: [{ text: expect.stringMatching(/^accept/) }] },
      progress: [1],
      notifications: { length: 3 },
    });
  });

  test("as client of a 2026-07-28 server gets what a 2025-11-25 server gives", async () => {
    const seen = await observeInPython(library, proxied(await typeScriptServer(NEW, "HTTP")).target);
    expect(seen).toEqual(await observeInPython(library, await typeScriptServer(OLD, "HTTP")));
    expect(seen.interview.content).toEqual(texts(`fish sampled ${URI}`));
  });

  test.each(["stdio", "HTTP"])("as server over %s, for TypeScript clients of both revisions", async (transport) => {
    const server = await pythonServer(library, transport);
    const direct = await observe(OLD, server);
    expect(await observe(OLD, proxied(server).target)).toEqual(direct);
    expect(direct.interviews).toEqual([texts(`topic0 sampled ${URI}`)]);

    // These servers declare no subscriptions, and the client refuses their invalid form in each revision's own way.
    const { capabilities, sloppyForm, heard, ...comparable } = direct;
    const seen = await observe(NEW, proxied(server).target, { subscribes: false });
    expect(seen).toMatchObject({ ...comparable, heard: heard.slice(0, 1) });
  });
});

test.each([OLD, NEW])("a %s host and server-everything", async (revision) => {
  const { target, lint } = proxied(["--", process.execPath, EVERYTHING]);
  const { client, call, hears, subscribe } = await connect(revision, target);
  const said = async (name, args?, options?) => JSON.stringify(await call(name, args, options));

  expect(client.getServerVersion().name).toBe("mcp-servers/everything");
  expect(client.getServerCapabilities().tasks === undefined).toBe(revision === NEW);
  await vi.waitFor(async () => expect(JSON.stringify(await client.listTools())).toContain("get-roots-list"), PATIENT);
  expect(await call("echo", { message: "hi" })).toEqual(texts("Echo: hi"));
  expect((await client.getPrompt({ name: "simple-prompt" })).messages).toHaveLength(1);
  const [{ uri }] = (await client.listResources()).resources;
  expect((await client.readResource({ uri })).contents[0].uri).toBe(uri);

  expect(await said("trigger-sampling-request", { prompt: "Say it" })).toContain("sampled");
  expect(await said("trigger-elicitation-request")).toContain("declined");
  expect(await said("get-roots-list")).toContain(URI);
  const onprogress = vi.fn();
  await call("trigger-long-running-operation", { duration: 0.3, steps: 3 }, { onprogress });
  expect(onprogress).toHaveBeenCalledWith(expect.objectContaining({ progress: 1, total: 3 }));

  await subscribe(uri);
  await call("toggle-subscriber-updates");
  await hears({ name: "resources/updated", uri });
  await call("toggle-subscriber-updates");

  await client.close();
  const { findings } = await lint();
  expect(findings.filter(({ level }) => level === "must")).toEqual([]);
});

test.each([OLD, NEW])("a %s host may call a tool that wants a header, without listing it", async (revision) => {
  const { call } = await connect(
    revision,
    proxied(["--url", await serve(await sdkHandler("modern", "json"))]).inProcess,
  );
  const regions = ["north", "süd"];
  expect(await Promise.all(regions.map((region) => call("locate", { region })))).toEqual(regions.map((r) => texts(r)));
});
