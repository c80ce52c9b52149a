import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { afterEach, describe, expect, test, vi } from "vitest";
import { HostLog } from "../src/output/host-log.js";
import { checkTranscript } from "../src/tap/checking-process.js";
import { Observer } from "../src/tap/observer.js";
import { collector, folder, jsonl, notification, OLD, request, save } from "./helpers.js";

// Keeps what would go to the checking process, so that the checks can run in this one.
vi.mock("../src/tap/checker.js", () => ({
  Checker: class {
    input = [];
    told = [];
    push = (lines) => this.input.push(lines);
    announce = (notice) => this.push(Buffer.from(`${notice}\n`));
    tell = (_kind, text) => this.told.push(text);
    end() {}
  },
}));

afterEach(() => vi.useRealTimers());

/** A recording without the name of its run, which differs each time. */
const read = (path) => readFileSync(path, "utf8").replace(/^(\{"from":"\w+",)"connection":"[^"]+",/gm, "$1");

async function observed(from, text, out = undefined) {
  const setup = { options: { format: "json", revision: OLD, out }, style: { color: false, width: 80 } };
  const io = { stdout: collector(), stderr: collector(), env: {} };
  const log = new HostLog(io);
  const observer = new Observer(undefined, setup, log);
  observer.observe(from, Buffer.from(text));
  observer.close(from, "ended");
  await observer.end();
  const { input, told } = observer.checker;
  await checkTranscript(setup, { ...io, stdin: Readable.from(input) });
  const parsed = (lines) => lines.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
  const findings = parsed(io.stdout.text).flatMap((progress) => parsed(progress.text));
  return { findings: findings.filter(({ rule }) => rule), told, log, stderr: io.stderr };
}

test("the transcript keeps each message as it was written", async () => {
  const text = '{"jsonrpc": "2.0", "method":"x", "params":{"n":18446744073709551615,"f":1.0,"token":"Zq7xWv9k"}}';
  const out = join(folder, "kept.jsonl");
  await observed("client", `${text}\r\n\n${text}`, out);
  expect(read(out)).toBe(`{"from":"client","message":${text}}\n`.repeat(2));
});

test("a finding has its line in the transcript, after those of an earlier run that ended within a line", async () => {
  const out = join(folder, save("later.jsonl", `${jsonl({ from: "server", message: "Ready" })}{"from":"ser`));
  expect((await observed("server", "Again\n", out)).findings).toMatchObject([{ file: out, line: 3 }]);
  expect(read(out).split("\n")[2]).toContain("Again");
});

const NOTICE = JSON.stringify(notification("notifications/tools/list_changed"));

test.each([
  ["a byte order mark", `\ufeff${NOTICE}\n`],
  ["no newline", NOTICE],
])("a message with %s is a finding", async (cause, text) => {
  expect((await observed("server", text)).findings).toMatchObject([
    { rule: "stdio-only-messages", level: "must", from: "server", message: expect.stringContaining(cause) },
  ]);
});

test.runIf(existsSync("/dev/full"))("a full disk is told once, and the checks go on", async () => {
  const { findings, told } = await observed("server", "a\nb\nc", "/dev/full");
  expect([findings.length, told]).toEqual([3, [expect.stringContaining("no space left")]]);
});

test("a transcript that version 1.0.0 recorded is recorded alike today", async () => {
  const stored = readFileSync(new URL("transcripts/format-1.jsonl", import.meta.url), "utf8");
  const fromServer = stored.split(/(?<=\n)/).filter((line) => line.startsWith('{"from":"server"'));
  const written = fromServer.map((line) => line.slice('{"from":"server","message":'.length, -2));
  const output = `${written.map((text) => (text.startsWith('"') ? JSON.parse(text) : text)).join("\n")}\n`;
  const out = join(folder, "again.jsonl");
  await observed("server", output, out);
  expect(read(out)).toBe(fromServer.join(""));
});

describe("the server's own log", () => {
  function opened(env = {}) {
    const chunks = [];
    const stderr = new Writable({
      write(chunk, _encoding, done) {
        chunks.push(chunk);
        done();
      },
    });
    return { log: new HostLog({ stderr, env }), passed: () => Buffer.concat(chunks) };
  }

  test("has credentials masked wherever a write ends, and all else as it was", async () => {
    const bytes = Buffer.from("é ready\r\npassword: Zq7xWv9k\r\nwith Zq7fromEnv9 and ghp_Zq70123456789abcdef 😀");
    for (let at = 0; at < bytes.length; at++) {
      const { log, passed } = opened({ API_KEY: "Zq7fromEnv9" });
      for (const part of [bytes.subarray(0, at), bytes.subarray(at)]) log.relay(part);
      await log.end();
      expect(String(passed())).toBe(`é ready\r\npassword: ********\r\nwith *********** and ${"*".repeat(23)} 😀`);
    }
  });

  test("has a credential of the traffic masked where it comes without its name", async () => {
    const call = request(1, "tools/call", { name: "a", arguments: { api_key: "Zq7xWv9k" } });
    const { log, stderr } = await observed("client", jsonl(call));
    log.relay(Buffer.from("refused Zq7xWv9k\n"));
    expect(stderr.text).toBe("refused ********\n");
  });

  test("keeps bytes that are no text", async () => {
    const { log, passed } = opened();
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, index) => 255 - index));
    log.relay(bytes);
    await log.end();
    expect(passed()).toEqual(bytes);
  });

  test("shows an unfinished line soon, and still masks its end", () => {
    vi.useFakeTimers();
    const { log, passed } = opened();
    log.relay(Buffer.from("Using API_KEY="));
    vi.advanceTimersByTime(100);
    expect(String(passed())).toBe("Using API_KEY=");
    log.relay(Buffer.from("Zq7xWv9k\n"));
    expect(String(passed())).toBe("Using API_KEY=********\n");
  });
});
