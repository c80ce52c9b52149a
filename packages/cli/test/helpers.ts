import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { fileURLToPath, pathToFileURL } from "node:url";
import { afterAll } from "vitest";
import { run as runProgram } from "../src/program.js";

export * from "../../lint/test/read/lines.js";

export const MAIN = fileURLToPath(new URL("../dist/main.js", import.meta.url));
export const ENV = { PATH: process.env.PATH ?? "" };

export const folder = mkdtempSync(join(tmpdir(), "mcp-schema-cli-"));
const home = process.cwd();
afterAll(() => {
  process.chdir(home);
  rmSync(folder, { recursive: true, force: true });
});

export function save(name: string, content: string | Uint8Array) {
  writeFileSync(join(folder, name), content);
  return name;
}

/** A stream that keeps what is written to it in `text`. */
export function collector() {
  const stream = new Writable({
    write(chunk, _encoding, done) {
      stream.text += chunk;
      done();
    },
  });
  return Object.assign(stream, { text: "" });
}

/** Runs the command in this process, in `folder`. `io` replaces any of its streams, or its environment. */
export async function execute(args: string[], input: string | Uint8Array = "", io = {}) {
  const { stdout = collector(), stderr = collector() } = io;
  const stdin = Readable.from([Buffer.from(input)]);
  process.chdir(folder);
  const status = await runProgram(args, { stdin, env: {}, ...io, stdout, stderr }, pathToFileURL(MAIN));
  return { status, stdout: stdout.text, stderr: stderr.text };
}

/** Runs the built command in a process of its own. */
export function run(args: string[], input: string | Uint8Array = "", env = {}) {
  const options = { cwd: folder, input, env: { ...ENV, ...env }, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...args], options);
  return { status, stdout, stderr };
}

/** Runs a command on standard input, and gives its JSON report with each finding also as "line rule pointer". */
export async function report(args: string[], input: string | Uint8Array) {
  const { status, stdout, stderr } = await execute([...args, "--format", "json", "-"], input);
  const parsed = JSON.parse(stdout);
  const found = parsed.findings.map(({ line, rule, pointer }) => `${line} ${rule} ${pointer ?? ""}`.trim());
  return { status, stderr, found, ...parsed };
}
