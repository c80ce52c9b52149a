import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ENV, execute, folder, MAIN } from "./helpers.js";
import { scriptedCommand } from "./servers/index.js";

/** For a server that is meant not to answer. It is long enough for one that does, on a busy machine. */
export const SOON = ["--timeout", "5"];

export const stdio = (version: string, overrides?: string) => ["--", ...scriptedCommand(version, overrides)];
export const read = (name: string) => readFileSync(join(folder, name), "utf8");

export function start(...args: string[]) {
  return spawn(process.execPath, [MAIN, ...args], { cwd: folder, env: ENV });
}

export const cli = (...args: string[]) => execute(args);

/** Gives a command's JSON report, with each finding also as "level rule pointer". */
export async function verdict(command: string, ...args: string[]) {
  const { status, stdout, stderr } = await cli(command, "--format", "json", ...args);
  const { findings, summary, files } = JSON.parse(stdout);
  const found = findings.map(({ level, rule, pointer }) => `${level} ${rule} ${pointer ?? ""}`.trim());
  return { status, stderr, findings, found, summary, versions: files[0].versions };
}

export const check = (...args: string[]) => verdict("check", "--timeout", "100", ...args);
