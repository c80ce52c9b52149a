import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { onTestFinished } from "vitest";
import { ENV, execute, folder, handshake, jsonl, MAIN, meta, NEW, OLD, request } from "../helpers.js";

/** A host that speaks by script. Reading a line that is not JSON fails the test. */
function hostOn({ stdin, stdout, stderr }, ended) {
  const waiting = new Map();
  const host = {
    stdin,
    stdout,
    stderr: "",
    /** The messages that answer nothing that was sent with `ask`. */
    others: [],
    ended,
    send: (message) => stdin.write(jsonl(message)),
    ask(message) {
      host.send(message);
      return new Promise((resolve) => waiting.set(message.id, resolve));
    },
    async open(revision, asked = revision) {
      if (revision === NEW) return host.ask(request(0, "server/discover", meta()));
      const [initialize, , initialized] = handshake(asked);
      const answer = await host.ask(initialize.message);
      host.send(initialized.message);
      return answer;
    },
    request: (revision, id, method, params = {}) =>
      host.ask(request(id, method, { ...(revision === NEW && meta()), ...params })),
    add: (revision, id, a = id) => host.request(revision, id, "tools/call", { name: "add", arguments: { a } }),
    end() {
      stdin.end();
      return ended;
    },
  };
  stdin.on("error", () => {});
  stderr.on("data", (chunk) => (host.stderr += chunk));
  createInterface({ input: stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    const resolve = message.method === undefined && waiting.get(message.id);
    if (!resolve) return void host.others.push(message);
    waiting.delete(message.id);
    resolve(message);
  });
  return host;
}

/** Runs the proxy in this process. */
export function start(args: string[]) {
  const io = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
  onTestFinished(() => void io.stdin.end());
  return hostOn(
    io,
    execute(["proxy", ...args], "", io).then(({ status }) => status),
  );
}

export function startProcess(args: string[], whenDone = onTestFinished) {
  const child = spawn(process.execPath, [MAIN, "proxy", ...args], { cwd: folder, env: ENV });
  whenDone(() => void child.kill("SIGKILL"));
  return Object.assign(
    hostOn(
      child,
      once(child, "close").then(([status, signal]) => status ?? signal),
    ),
    { child },
  );
}

/** What a pipeline writes at once, without waiting for an answer. */
export const PIPELINE = jsonl(...[0, 2].map((index) => handshake()[index].message), request(1, "tools/list"));
export const sumOf = (answer) => answer.result?.structuredContent?.sum ?? answer;
export const transcript = (name) =>
  readFileSync(join(folder, name), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** A host that has opened the connection to a `fakeServer`. */
export async function opened(revision, server, ...options) {
  const host = start([...options, ...server.args]);
  await host.open(revision);
  return host;
}

export const PAIRS = [OLD, NEW].flatMap((host) => [OLD, NEW].map((server) => [host, server]));
