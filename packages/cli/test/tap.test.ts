import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { setImmediate as turn } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterEach, expect, test, vi } from "vitest";
import { Observer } from "../src/tap/observer.js";
import { Relay } from "../src/tap/relay.js";
import { ENV, folder, handshake, jsonl, MAIN, OLD, report, request, run } from "./helpers.js";

const node = (script: string) => ["--", process.execPath, "-e", script];
const ECHO = node("process.stdin.pipe(process.stdout)");
const read = (name: string) => readFileSync(join(folder, name), "utf8");
const start = (...args: string[]) => spawn(process.execPath, [MAIN, "tap", ...args], { cwd: folder, env: ENV });
const all = async (stream: Readable) => Buffer.concat(await stream.toArray());

afterEach(() => vi.useRealTimers());

test("the official client talks to server-everything through it", async () => {
  const everything = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");
  const args = [MAIN, "tap", "--out", "real.jsonl", "--", process.execPath, everything, "stdio"];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd: folder, stderr: "pipe" });
  const stderr = all(transport.stderr);
  const client = new Client({ name: "tap-test", version: "1.0.0" });
  await client.connect(transport);
  try {
    expect((await client.listTools()).tools.map((tool) => tool.name)).toContain("echo");
    const echoed = await client.callTool({ name: "echo", arguments: { message: "こんにちは" } });
    expect(echoed.content).toEqual([{ type: "text", text: "Echo: こんにちは" }]);
    expect((await client.callTool({ name: "get-tiny-image", arguments: {} })).content).toContainEqual(
      expect.objectContaining({ type: "image" }),
    );
    // The client kills what has not ended seconds after closing, so let the checks catch up first.
    await vi.waitFor(() => expect(read("real.jsonl")).toContain("image/png"), { timeout: 60_000 });
  } finally {
    await client.close();
  }

  const lines = read("real.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const sent = lines.filter((line) => line.from === "client").map((line) => line.message.method);
  expect(sent).toEqual(["initialize", "notifications/initialized", "tools/list", "tools/call", "tools/call"]);
  expect(String(await stderr)).toContain(`using revision ${OLD}`);
  expect(String(await stderr)).toContain(`No problems in ${lines.length} messages`);
  expect(report(["lint"], read("real.jsonl"))).toMatchObject({ status: 0, found: [] });
});

test("any bytes pass both ways unchanged", async () => {
  const noise = Buffer.from(Array.from({ length: 300_000 }, (_, index) => (index * 7919) % 251));
  const bytes = Buffer.concat([Buffer.from('\ufeff{ "a" : 1 }\r\n\n'), noise, Buffer.alloc(5e6, "x")]);
  const tap = start("--revision", OLD, ...ECHO);
  tap.stdin.end(bytes);
  const [stdout, stderr, [status]] = await Promise.all([all(tap.stdout), all(tap.stderr), once(tap, "close")]);
  expect([status, stdout.equals(bytes)]).toEqual([0, true]);
  expect(String(stderr)).not.toMatch(/[^\P{Cc}\n]/u);
});

test("the transcript keeps each message as it was written", () => {
  const text = '{"jsonrpc": "2.0", "method":"x", "params":{"n":18446744073709551615,"f":1.0}}';
  run(["tap", "--out", "kept.jsonl", ...node("process.stdin.resume()")], `${text}\r\n\n${text}`);
  expect(read("kept.jsonl")).toBe(`{"from":"client","message":${text}}\n`.repeat(2));
});

test("a log line on stdout is reported while the server runs, and again from the transcript", async () => {
  const tap = start(
    "--out",
    "stray.jsonl",
    "--format",
    "json",
    ...node("console.log('Ready'); process.stdin.resume()"),
  );
  const [first] = await once(tap.stderr, "data");
  tap.stdin.end();
  await once(tap, "exit");
  expect(JSON.parse(first)).toMatchObject({
    file: "stray.jsonl",
    line: 1,
    rule: "stdio-only-messages",
    from: "server",
  });
  expect(report(["lint", "--revision", OLD], read("stray.jsonl")).found).toEqual(["1 stdio-only-messages"]);
});

test("the exit status and stderr are the server's, whatever is found", () => {
  const { status, stdout, stderr } = run([
    "tap",
    ...node("console.log('x'); console.error('log'); process.exitCode = 7"),
  ]);
  expect([status, stdout]).toEqual([7, "x\n"]);
  expect(stderr).toMatch(/^log$/m);
  expect(run(["tap", ...node("console.log('x')")]).status).toBe(0);
});

test("arguments reach the server as they are, with no shell", () => {
  const args = ["$HOME; echo *", "--out", "--help", ""];
  const { stdout } = run(["tap", ...node("console.log(JSON.stringify(process.argv.slice(1)))"), "--", ...args]);
  expect(JSON.parse(stdout)).toEqual(args);
});

test("a server that cannot start is a wrong call, and costs no earlier transcript", () => {
  expect(run(["tap", "--out", "never.jsonl", "--", "no-such-server --flag"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no shell"),
  });
  expect(existsSync(join(folder, "never.jsonl"))).toBe(false);
});

test.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)(
  "%s reaches the server, and a death by it is passed back",
  async (signal) => {
    const endings = [`process.on("${signal}", () => process.exit(42));`, ""].map(async (handler) => {
      const tap = start(...node(`${handler} console.log("{}"); setInterval(() => {}, 1000)`));
      await once(tap.stdout, "data");
      tap.kill(signal);
      return once(tap, "exit");
    });
    expect(await Promise.all(endings)).toEqual([
      [42, null],
      [null, signal],
    ]);
  },
);

test("it ends with the server, though the host's input and a leftover process stay open", async () => {
  const leftover =
    "require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 2e5)'], { stdio: 'inherit' })";
  const tap = start(...node(`console.log(${leftover}.pid); process.exit(3)`));
  const [pid, [status]] = await Promise.all([all(tap.stdout), once(tap, "exit")]);
  process.kill(Number(pid));
  expect(status).toBe(3);
});

test("a server that closes its output and lives on is seen to", async () => {
  const tap = start(...node("require('fs').closeSync(1); process.stdin.resume()"));
  await all(tap.stdout);
  expect(tap.exitCode).toBe(null);
  tap.stdin.end();
  expect(await once(tap, "exit")).toEqual([0, null]);
});

test.each([
  ["a transcript that cannot be opened", ["--out", "no/such/folder.jsonl"], OLD, "unrecorded"],
  ["an unsupported version", ["--out", "older.jsonl"], "2024-11-05", "--revision"],
])("%s is told and does not interrupt the traffic", (_name, args, version, text) => {
  const input = jsonl(...handshake(version).map((line) => line.message), request(1, "ping"));
  expect(run(["tap", ...args, ...ECHO], input)).toEqual({
    status: 0,
    stdout: input,
    stderr: expect.stringContaining(text),
  });
});

test.each(["closes", "never reads"])("a host that %s stderr does not interrupt the traffic", async (habit) => {
  const input = "not JSON\n".repeat(5000);
  const tap = start("--format", "json", ...ECHO);
  if (habit === "closes") tap.stderr.destroy();
  tap.stdin.end(input);
  const [stdout, [status]] = await Promise.all([all(tap.stdout), once(tap, "exit")]);
  expect([status, String(stdout)]).toEqual([0, input]);
});

test("a slow reader holds the writer back", async () => {
  let produced = 0;
  const chunk = Buffer.alloc(2 ** 16);
  const source = new Readable({
    read() {
      this.push(++produced <= 100 ? chunk : null);
    },
  });
  const sink = new PassThrough();
  const relay = new Relay(source, sink, async () => {});
  for (let count = 0; count < 200; count++) await turn();
  expect(produced).toBeLessThan(6);
  void relay.done.then(() => sink.end());
  expect(await all(sink)).toHaveLength(100 * chunk.length);
});

test.each([
  ["crashes", "throw new Error('broken')", "broken"],
  ["hangs", "for (;;);", "no progress"],
])("a checking thread that %s is given up, and the traffic has room again", async (habit, script, reason) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const log = vi.fn();
  const setup = { options: { format: "text" }, style: { color: false, width: 80 } } as const;
  const observer = new Observer(new URL(`data:text/javascript,${script}`), setup, log);
  const room = observer.observe("server", new Uint8Array(65 * 2 ** 20));
  if (habit === "hangs") vi.runAllTimers();
  await room;
  await observer.end();
  expect(log.mock.calls).toEqual([[expect.stringContaining(reason)]]);
});
