import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { FAKE_COMMAND } from "./fake-process.js";
import { ENV, execute, folder, MAIN } from "./helpers.js";

vi.mock("../src/connection/subprocess.js", async (original) =>
  (await import("./fake-process.js")).withFakeProcesses(await original()),
);

/** A scripted server on stdio, which runs in this process. */
export const stdio = (version: string, overrides = "{}") => ["--", FAKE_COMMAND, version, overrides];
export const read = (name: string) => readFileSync(join(folder, name), "utf8");
export const messagesIn = (name: string) =>
  read(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).message);

export function start(...args: string[]) {
  return spawn(process.execPath, [MAIN, ...args], { cwd: folder, env: ENV });
}

export const cli = (...args: string[]) =>
  args.includes(FAKE_COMMAND) ? onFastClock(() => execute(args)) : execute(args);

/** Jumps to the next timer whenever nothing else is left to do. */
export async function onFastClock<T>(work: () => Promise<T>) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  let turns = 0;
  let next = setImmediate(function turn() {
    // Streams within a process take a few turns of the event loop to settle.
    if (++turns % 4 === 0) vi.advanceTimersToNextTimer();
    next = setImmediate(turn);
  });
  try {
    return await work();
  } finally {
    clearImmediate(next);
    vi.useRealTimers();
  }
}

/** Gives a command's JSON report, with each finding also as "level rule pointer". */
export async function verdict(command: string, ...args: string[]) {
  const { status, stdout, stderr } = await cli(command, "--format", "json", ...args);
  const { findings, summary, files } = JSON.parse(stdout);
  const found = findings.map(({ level, rule, pointer }) => `${level} ${rule} ${pointer ?? ""}`.trim());
  return { status, stderr, findings, found, summary, versions: files[0].versions };
}

export const check = (...args: string[]) => verdict("check", "--timeout", "100", ...args);
