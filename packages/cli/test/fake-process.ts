// Stands in for src/connection/subprocess.ts, so that a scripted server needs no process and follows the test's clock.
import { PassThrough } from "node:stream";
import { serveLines } from "./servers/lines.mjs";

export const FAKE_COMMAND = "scripted-server";

/** Servers that are not scripted, by the name that stands in place of a version. Each takes the process's streams. */
export const programs = new Map();

/** Runs what servers/stdio.mjs runs, with a `process`, a `console` and a `globalThis` of its own. */
export class FakeProcess {
  stdin = new PassThrough();
  stdout = new PassThrough();
  stderr = new PassThrough();
  started = Promise.resolve();
  #onExit = [];
  #resolve;
  ended = new Promise((resolve) => {
    this.#resolve = resolve;
  });

  constructor([version, source]) {
    const write = (stream) => (text) => void (stream.writableEnded || stream.write(text));
    const [out, error] = [write(this.stdout), write(this.stderr)];
    const process = {
      stdin: this.stdin,
      stdout: { write: out },
      on: (_event, listener) => this.#onExit.push(listener),
      exit: (status = 0) => this.#exit(status),
    };
    const console = { log: (text) => out(`${text}\n`), error: (text) => error(`${text}\n`) };
    if (programs.has(version)) programs.get(version)(this);
    else serveLines(version, source, { process, console, globalThis: {} });
  }

  async stop() {
    this.#exit(0);
  }

  #exit(status: number) {
    for (const listener of this.#onExit.splice(0)) listener();
    this.stdout.end();
    this.stderr.end();
    this.#resolve({ status, signal: null });
  }
}

/** The real module, except that `FAKE_COMMAND` starts a `FakeProcess`. */
export function withFakeProcesses(real) {
  function Subprocess(command, args) {
    return command === FAKE_COMMAND ? new FakeProcess(args) : new real.Subprocess(command, args);
  }
  return { ...real, Subprocess };
}
