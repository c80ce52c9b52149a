import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { setTimeout as sleep, setImmediate as turn } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Pump, write } from "../src/connection/pump.js";
import { Checker } from "../src/tap/checker.js";
import { ENV, folder, handshake, jsonl, MAIN, notification, OLD, report, request, save } from "./helpers.js";
import { expectGone, isAlive, PATIENT } from "./processes.js";

const node = (script: string) => ["--", process.execPath, "-e", script];
const shell = (script: string) => ["--", "sh", "-c", script];
const ECHO = ["--", "cat"];
const readNamed = (name: string) => readFileSync(join(folder, name), "utf8");
/** A recording without the name of its run, which differs each time. */
const read = (name: string) => readNamed(name).replace(/^(\{"from":"\w+",)"connection":"[^"]+",/gm, "$1");
const start = (...args: string[]) => spawn(process.execPath, [MAIN, "tap", ...args], { cwd: folder, env: ENV });
const all = async (stream: Readable) => Buffer.concat(await stream.toArray());
async function finished(args: string[], input = "", env = {}) {
  const tap = spawn(process.execPath, [MAIN, "tap", ...args], { cwd: folder, env: { ...ENV, ...env } });
  tap.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([all(tap.stdout), all(tap.stderr), once(tap, "close")]);
  return { status, stdout: String(stdout), stderr: String(stderr) };
}
const NOTICE = JSON.stringify(notification("notifications/tools/list_changed"));
const UNKNOWN_VERSION = jsonl(...handshake("1999-01-01").map((line) => line.message));
const findingsIn = (stderr: unknown) =>
  String(stderr)
    .split("\n")
    .filter((line) => line.includes('"rule":'))
    .map((line) => JSON.parse(line));

/** A launcher that stays in between and passes on no signal. */
const launched = (script: string) => ["--", "sh", "-c", '"$0" -e "$1"; true', process.execPath, script];
const LAUNCHES = [
  ["directly", node],
  ["by a launcher", launched],
] as const;
const IDLE = "console.log(process.pid); setInterval(() => {}, 1000)";

afterEach(() => vi.useRealTimers());

// Most of these wait for a process or a time limit, so they run side by side.
describe.concurrent("the built command", () => {
  test("the official client talks to server-everything through it", async () => {
    const everything = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");
    const args = [MAIN, "tap", "--out", "real.jsonl", "--", process.execPath, everything, "stdio"];
    const transport = new StdioClientTransport({ command: process.execPath, args, cwd: folder, stderr: "pipe" });
    let log = "";
    transport.stderr.on("data", (chunk) => (log += chunk));
    const client = new Client({ name: "tap-test", version: "1.0.0" });
    await client.connect(transport);
    try {
      expect((await client.listTools()).tools.map((tool) => tool.name)).toContain("echo");
      const echoed = await client.callTool({ name: "echo", arguments: { message: "こんにちは" } });
      expect(echoed.content).toEqual([{ type: "text", text: "Echo: こんにちは" }]);
      expect((await client.callTool({ name: "get-tiny-image", arguments: {} })).content).toContainEqual(
        expect.objectContaining({ type: "image" }),
      );
      // The client ends what has not ended seconds after closing, so let the checks start first.
      await vi.waitFor(() => expect(log).toContain(`using revision ${OLD}`), PATIENT);
    } finally {
      await client.close();
    }

    const lines = read("real.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const sent = lines.filter((line) => line.from === "client").map((line) => line.message.method);
    expect(sent).toEqual(["initialize", "notifications/initialized", "tools/list", "tools/call", "tools/call"]);
    await vi.waitFor(() => expect(log).toContain(` in ${lines.length} messages`), PATIENT);
    expect(log).not.toContain("error");
    expect(await report(["lint"], read("real.jsonl"))).toMatchObject({ status: 0, summary: { checked: lines.length } });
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

  test("a second run appends to the transcript, as a connection of its own", async () => {
    const input = jsonl(request(1, "ping"));
    for (const _ of [1, 2]) await finished(["--out", "twice.jsonl", ...shell("cat >/dev/null")], input);
    expect(await report(["lint"], readNamed("twice.jsonl"))).toMatchObject({ found: [], summary: { checked: 2 } });
  });

  test("two taps share a file that ends in a torn line: it lints whole, and each finding has its own line", async () => {
    save("shared.jsonl", '{"from":"client","connection":"2026-05-01T10:00:00Z-0","message":{"jsonrpc":"2.0","id":');
    const taps = [0, 1].map(() => start("--out", "shared.jsonl", "-r", OLD, "--format", "json", ...ECHO));
    const logs = taps.map((tap) => all(tap.stderr));
    for (const round of [0, 1, 2]) {
      for (const tap of taps) {
        tap.stdin.write(jsonl(notification("notifications/cancelled", { requestId: [round] })));
        await once(tap.stdout, "data");
      }
    }
    for (const tap of taps) tap.stdin.end();
    const linesOf = (findings) => findings.filter(({ rule }) => rule === "schema").map(({ line }) => line);
    const live = (await Promise.all(logs)).map((log) => linesOf(findingsIn(log)));
    expect(live).toEqual([2, 4].map((first) => [0, 1, 4, 5, 8, 9].map((step) => first + step)));
    const { findings, summary } = await report(["lint", "-r", OLD], readNamed("shared.jsonl"));
    expect([summary.checked, summary.cut, summary.errors]).toEqual([12, 1, 12]);
    expect(linesOf(findings)).toEqual(live.flat().sort((a, b) => a - b));
  });

  test("a log line on stdout is reported while the server runs, and again from the transcript", async () => {
    const tap = start("--out", "stray.jsonl", "--format", "json", ...shell("echo Ready; cat"));
    const [first] = await once(tap.stderr, "data");
    tap.stdin.end();
    await once(tap, "exit");
    expect(JSON.parse(first)).toMatchObject({
      file: "stray.jsonl",
      line: 1,
      rule: "stdio-only-messages",
      from: "server",
    });
    expect((await report(["lint", "--revision", OLD], read("stray.jsonl"))).found).toEqual(["1 stdio-only-messages"]);
  });

  test("the server gets its arguments with no shell, and the status and the log are its own, whatever is found", async () => {
    const args = ["$HOME; echo *", "--out", "--help", ""];
    const script = `printf '%s\\n' "$@"; echo log >&2; echo API_KEY=Zq7xWv9k >&2; printf 'last words' >&2; exit 7`;
    const { status, stdout, stderr } = await finished(["--", "sh", "-c", script, "sh", ...args]);
    expect([status, stdout]).toEqual([7, `${args.join("\n")}\n`]);
    expect(stderr).toMatch(/^log\nAPI_KEY=\*{8}$/m);
    expect(stderr).toContain("last words");
  });

  test("a server that cannot start is a wrong call, and costs no earlier transcript", async () => {
    expect(await finished(["--out", "never.jsonl", "--", "no-such-server --flag"])).toMatchObject({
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
    const tap = start(...shell("exec cat >/dev/null"));
    await all(tap.stdout);
    expect(tap.exitCode).toBe(null);
    tap.stdin.end();
    expect(await once(tap, "exit")).toEqual([0, null]);
  });

  test.each([
    ["a transcript that cannot be opened", ["--out", "no/such/folder.jsonl"], OLD, "unrecorded"],
    ...(existsSync("/dev/full") ? [["a full disk", ["--out", "/dev/full"], OLD, "no space left"]] : []),
    ["an unsupported version", ["--out", "older.jsonl"], "1999-01-01", "--revision"],
  ])("%s is told and does not interrupt the traffic", async (_name, args, version, text) => {
    const input = jsonl(...handshake(version).map((line) => line.message), request(1, "ping"));
    expect(await finished([...args, ...ECHO], input)).toEqual({
      status: 0,
      stdout: input,
      stderr: expect.stringContaining(text),
    });
  });

  test.each(["closes", "never reads"])("a host that %s stderr does not interrupt the traffic", async (habit) => {
    // The findings fill a pipe several times over.
    const input = "not JSON\n".repeat(1500);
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
    const relay = new Pump(source, (bytes) => write(sink, bytes));
    for (let count = 0; count < 200; count++) await turn();
    expect(produced).toBeLessThan(6);
    void relay.done.then(() => sink.end());
    expect(await all(sink)).toHaveLength(100 * chunk.length);
  });

  test.each([
    ["an error", "echo x", ["--revision", OLD], 1],
    ["an error and a failed server", "echo x; exit 7", ["--revision", OLD], 1],
    ["a failed server", "exit 7", ["--revision", OLD], 7],
    ["clean traffic", `echo '${NOTICE}'`, ["--revision", OLD], 0],
    ["traffic that cannot be checked", `printf %s '${UNKNOWN_VERSION}'`, [], 2],
  ])("--fail after %s", async (_name, script, args, status) => {
    expect((await finished(["--fail", ...args, ...shell(script)])).status).toBe(status);
  });

  test.for(LAUNCHES)(
    "a stubborn server that was started %s does not outlive a killed tap",
    async ([, launch], { onTestFinished }) => {
      const tap = start(...launch(`process.on("SIGTERM", () => console.log("no")); ${IDLE}`));
      const [pid] = await once(tap.stdout, "data");
      onTestFinished(() => void (isAlive(pid) && process.kill(Number(pid), "SIGKILL")));
      tap.kill("SIGTERM");
      await once(tap.stdout, "data");
      tap.kill("SIGKILL");
      await expectGone(pid);
    },
  );

  test.each(LAUNCHES)("a server that was started %s may take its time to shut down", async (_how, launch) => {
    const slowly = `setTimeout(() => { require("fs").writeSync(1, "clean"); process.exit() }, 3000)`;
    const tap = start(...launch(`process.once("SIGTERM", () => ${slowly}); ${IDLE}`));
    await once(tap.stdout, "data");
    tap.kill("SIGTERM");
    expect(String(await all(tap.stdout))).toBe("clean");
  });

  test.each(LAUNCHES)("one Ctrl-C reaches a server that was started %s once", async (_how, launch) => {
    const script = `process.on("SIGINT", () => console.log("SIGINT")); process.stdin.on("end", process.exit).resume();`;
    const tap = spawn(process.execPath, [MAIN, "tap", ...launch(script + IDLE)], { env: ENV, detached: true });
    const [pid] = await once(tap.stdout, "data");
    // A terminal signals its whole foreground group. With the tap stopped, two signals could not merge into one.
    tap.kill("SIGSTOP");
    process.kill(-Number(tap.pid), "SIGINT");
    const output = all(tap.stdout);
    await sleep(200);
    tap.kill("SIGCONT");
    await sleep(200);
    await vi.waitFor(() => expect(tap.stdout.bytesRead).toBeGreaterThan(pid.length), PATIENT);
    tap.stdin.end();
    expect(String(await output)).toBe("SIGINT\n");
  });

  test("the recording holds all that has passed, even if the tap is killed at once", async () => {
    const count = 3000;
    const tap = start("--out", "whole.jsonl", "--revision", OLD, ...ECHO);
    const input = `${NOTICE}\n`.repeat(count);
    tap.stdin.write(input);
    let received = 0;
    for await (const chunk of tap.stdout) {
      received += chunk.length;
      if (received === input.length) tap.kill("SIGKILL");
    }
    expect(read("whole.jsonl").split("\n")).toHaveLength(2 * count + 1);
  });

  test("a line that the host's leaving cut short is not the server's fault", async () => {
    const message = `JSON.stringify({ jsonrpc: "2.0", method: "x/y", params: { text: "x".repeat(2e6) } })`;
    const server = node(`process.stdout.on("error", () => process.exit()); console.log(${message})`);
    const tap = start("--fail", "--out", "cut.jsonl", "--revision", OLD, "--format", "json", ...server);
    await once(tap.stdout, "data");
    tap.stdout.destroy();
    const [stderr, [status]] = await Promise.all([all(tap.stderr), once(tap, "exit")]);
    expect([status, findingsIn(stderr), read("cut.jsonl")]).toEqual([0, [], ""]);
    expect(String(stderr)).toContain("ended within a line");
  });

  test.each(["comes late", "never comes"])("a reader of the recording that %s holds nothing up", async (habit) => {
    const pipe = join(folder, habit);
    execFileSync("mkfifo", [pipe]);
    const input = `${JSON.stringify(notification("x/y", { text: "x".repeat(500_000) }))}\n`;
    const tap = start("--out", pipe, "--revision", OLD, ...ECHO);
    tap.stdout.resume();
    tap.stdin.write(input);
    await vi.waitFor(() => expect(tap.stdout.bytesRead).toBe(input.length), PATIENT);
    const reader = habit === "comes late" ? createReadStream(pipe) : undefined;
    if (reader) await once(reader, "readable");
    tap.stdin.end();
    const [recorded, stderr, [status]] = await Promise.all([reader && all(reader), all(tap.stderr), once(tap, "exit")]);
    expect(status).toBe(0);
    if (recorded) expect(String(recorded).split("\n")).toHaveLength(3);
    else expect(String(stderr)).toContain("nothing reads it");
  });

  test("a line past the limit passes whole and is told of, and the next one is recorded and checked", async () => {
    const size = 2 ** 27 + 1;
    const server = node(`process.stdout.write(Buffer.alloc(${size}, "x")); console.log("\\nReady")`);
    const tap = start("--out", "long.jsonl", "--revision", OLD, "--format", "json", ...server);
    const [stderr, [status]] = await Promise.all([all(tap.stderr), once(tap, "close"), tap.stdout.resume()]);
    expect([status, tap.stdout.bytesRead]).toEqual([0, size + "\nReady\n".length]);
    expect(String(stderr)).toContain("passed unrecorded and unchecked");
    expect(read("long.jsonl")).toBe(jsonl({ from: "server", message: "Ready" }));
    expect(findingsIn(stderr)).toMatchObject([{ line: 1, rule: "stdio-only-messages" }]);
  });

  test("checks that run out of memory cost neither the traffic nor the recording", async () => {
    const rows = Array(500_000).fill('{"a":[{}]}').join();
    const input = jsonl(notification("x/y", { rows: [] }), request(1, "ping")).replace("[]", `[${rows}]`);
    const args = ["--out", "large.jsonl", "--revision", OLD, ...ECHO];
    const { status, stdout, stderr } = await finished(args, input, { NODE_OPTIONS: "--max-old-space-size=48" });
    expect([status, stdout === input, read("large.jsonl").split("\n").length]).toEqual([0, true, 5]);
    expect(stderr).toContain("ran out of memory");
  });
});

test.each([
  ["crashes", "process.exit(9)", "exited with status 9"],
  ["hangs", "setInterval(() => {}, 1000)", "no progress"],
])("a checking process that %s is given up", async (habit, script, reason) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const log = vi.fn();
  const setup = { options: { format: "text" }, style: { color: false, width: 80 } } as const;
  const checker = new Checker(pathToFileURL(join(folder, save(`${habit}.js`, script))), setup, log);
  checker.push(Buffer.alloc(2 ** 20));
  const ended = checker.end();
  if (habit === "hangs") vi.runAllTimers();
  await ended;
  expect([checker.isComplete, log.mock.calls]).toEqual([false, [[expect.stringContaining(reason)]]]);
});
