import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { close } from "node:fs";
import { constants } from "node:os";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { quote } from "@mcp-schema/core";
import { reasonOf, UsageError } from "../errors.js";
import { styleOf } from "../output/text.js";
import { Observer } from "../tap/observer.js";
import type { TapOptions } from "../tap/protocol.js";
import { Relay } from "../tap/relay.js";

const SIGNALS: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2"];
/** How long to wait for a stream that another process may hold open for ever. */
const GRACE_MS = 500;
/** Past this, a host is evidently not reading standard error, and must not be made to. */
const MAX_UNREAD_LOG_BYTES = 16 * 2 ** 20;

/** Runs a server between this process's standard streams, and ends this process as the server ends. */
export async function tap(command: string, args: readonly string[], options: TapOptions, entry: URL): Promise<never> {
  const { server, exited } = await start(command, args);
  process.stderr.on("error", () => {});
  server.stderr.on("data", log);

  const observer = new Observer(entry, { options, style: styleOf(process.stderr) }, log);
  const input = new Relay(process.stdin, server.stdin, (bytes) => observer.observe("client", bytes));
  const output = new Relay(server.stdout, process.stdout, (bytes) => observer.observe("server", bytes));
  void input.done.then(() => server.stdin.end());
  // A server may close its output and live on. Node never closes descriptor 1 of its own accord.
  void output.done.then(() => sleep(GRACE_MS)).then(() => isRunning(server) && close(1, () => {}));

  const [status, signal] = await exited;
  await drain(output);
  await Promise.race([finished(server.stderr).catch(() => {}), sleep(GRACE_MS)]);
  await observer.end();
  await flushLog();
  if (signal) die(signal);
  process.exit(status);
}

interface Started {
  readonly server: ChildProcessWithoutNullStreams;
  readonly exited: Promise<[status: number | null, signal: NodeJS.Signals | null]>;
}

async function start(command: string, args: readonly string[]): Promise<Started> {
  try {
    let server: ChildProcessWithoutNullStreams;
    // Listening comes first: a signal between the two would leave the server an orphan.
    for (const signal of SIGNALS) process.on(signal, () => (isRunning(server) ? server.kill(signal) : die(signal)));
    server = spawn(command, args);
    const exited: Started["exited"] = new Promise((resolve) => server.on("exit", (...ending) => resolve(ending)));
    await once(server, "spawn");
    server.on("error", () => {});
    return { server, exited };
  } catch (error) {
    const hint = /\s/.test(command) ? "; no shell is used, so give each word as an argument of its own" : "";
    throw new UsageError(`cannot start ${quote(command)}: ${reasonOf(error)}${hint}`);
  }
}

function isRunning(server: ChildProcessWithoutNullStreams): boolean {
  return server.exitCode === null && server.signalCode === null;
}

/** Waits for the last of the output, but not for a process that the server left behind with the pipe in hand. */
async function drain(output: Relay): Promise<void> {
  const ended = output.done.then(() => true);
  while (!(await Promise.race([ended, sleep(GRACE_MS, false)])) && !output.wasIdle());
}

function log(text: string | Uint8Array): void {
  if (process.stderr.writableLength < MAX_UNREAD_LOG_BYTES) process.stderr.write(text);
}

/** Gives the host a moment to read the last findings. */
async function flushLog(): Promise<void> {
  const written = new Promise((resolve) => process.stderr.write("", resolve));
  await Promise.race([written, sleep(4 * GRACE_MS)]);
}

function die(signal: NodeJS.Signals): never {
  process.removeAllListeners(signal);
  // Node would open its debugger on SIGUSR1. It ignores SIGPIPE; both end with the status that a shell gives them.
  if (signal !== "SIGUSR1") process.kill(process.pid, signal);
  process.exit(128 + constants.signals[signal]);
}
