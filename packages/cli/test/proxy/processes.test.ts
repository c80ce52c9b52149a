import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { NEW, OLD } from "../helpers.js";
import { expectGone, PATIENT } from "../processes.js";
import { scriptedCommand, sdkCommand } from "../servers/index.js";
import { start, startProcess, sumOf, transcript } from "./host.js";

const TELL_PID = `console.error("pid " + process.pid)`;
const scripted = (version, overrides?) => ["--", ...scriptedCommand(version, overrides)];
const serverPid = (host) => vi.waitFor(() => [...host.stderr.matchAll(/pid (\d+)/g)].at(-1)[1], PATIENT);

test.each([OLD, NEW])("a %s host is served in its own revision by an official server of both", async (revision) => {
  const host = start(["--out", `dual-${revision}.jsonl`, "--", ...sdkCommand("dual")]);
  expect(await host.open(revision)).toHaveProperty("result.capabilities.tools");
  expect(sumOf(await host.add(revision, 1))).toBe(2);
  expect([await host.end(), host.others]).toEqual([0, []]);
  const lines = transcript(`dual-${revision}.jsonl`);
  const on = (side) => lines.filter(({ connection }) => connection.startsWith(side)).map(({ message }) => message);
  expect(on("server")).toEqual(on("host"));
});

test.each([
  ["crashes at start", ["--", process.execPath, "-e", "throw Error('no database')"], 1, /exited with status 1/],
  ["does not exist", ["--", "no-such-program"], 2, /cannot start "no-such-program"/],
])("the first request is told why, if the server %s", async (_, args, status, reason) => {
  const host = start(args);
  expect((await host.open(OLD)).error.message).toMatch(reason);
  expect([await host.ended, host.stderr]).toEqual([status, expect.stringMatching(reason)]);
});

test.concurrent("a host that reads late gets its last answer whole", async ({ onTestFinished }) => {
  const large = `{ "tools/call": () => ({ result: { content: [{ type: "text", text: "x".repeat(2e6) }] } }) }`;
  const host = startProcess(scripted(OLD, `(${TELL_PID}, ${large})`), onTestFinished);
  await host.open(OLD);
  host.child.stdout.pause();
  const answer = host.add(OLD, 1);
  const ended = host.end();
  await expectGone(await serverPid(host));
  await sleep(3000);
  host.child.stdout.resume();
  expect([await ended, (await answer).result.content[0].text.length]).toEqual([0, 2e6]);
});

const STUBBORN = `(${TELL_PID}, process.on("SIGTERM", () => {}), setInterval(() => {}, 1000), { "tools/call"() {} })`;

test.concurrent.for([
  ["closes stdin", (child) => child.stdin.end(), 0],
  ["sends SIGTERM", (child) => child.kill("SIGTERM"), "SIGTERM"],
  ["sends SIGKILL", (child) => child.kill("SIGKILL"), "SIGKILL"],
])("a server that ignores all is gone when the host %s", async ([, leave, ending], { onTestFinished }) => {
  const host = startProcess(scripted(NEW, STUBBORN), onTestFinished);
  await host.open(OLD);
  if (ending !== 0) void host.add(OLD, 1);
  const pid = await serverPid(host);
  leave(host.child);
  expect(await host.ended).toBe(ending);
  await expectGone(pid);
});

test("a server that has not answered yet is ended too", async () => {
  const host = start(["--", process.execPath, "-e", `${TELL_PID}; setInterval(() => {}, 1000)`]);
  const pid = await serverPid(host);
  expect(await host.end()).toBe(0);
  await expectGone(pid);
});

test("a crashed server's last words are passed on with credentials masked", async () => {
  const host = start(["--", "sh", "-c", "printf 'starting\\nAPI_KEY=Zq7xWv9k' >&2; exit 1"]);
  await host.open(OLD);
  await host.ended;
  expect(host.stderr).toMatch(/starting\n.*API_KEY=\*{8}/s);
  expect(host.stderr).not.toContain("Zq7");
});
