// Stands in for src/connection/stdio.ts, so that a server needs no process and follows the test's clock.
import { afterEach, beforeEach, vi } from "vitest";
import { receivedPacket, sentPacket } from "../../src/connection/connection.js";
import { NEW, scripted } from "../servers/script.mjs";

const servers = [];

/**
 * `overrides` are those of `scripted`, and may have `startMs` and `frame`. With the version "first", each run of the
 * server keeps to the revision of its first request. `args` go to the proxy.
 */
export function fakeServer(version, overrides = {}) {
  const server = {
    version,
    overrides,
    args: ["--", `${servers.length}`],
    received: [],
    starts: 0,
    /** The latest run. */
    run: undefined,
    write: (message) => server.run.write(JSON.stringify({ jsonrpc: "2.0", ...message })),
    exit: (status) => server.run.exit(status),
    calls: () => server.received.filter(({ method }) => method === "tools/call"),
  };
  servers.push(server);
  return server;
}

export class StdioConnection {
  started = Promise.resolve();
  #isRunning = true;
  #respond;

  constructor({ command }, receiver) {
    this.receiver = receiver;
    this.server = servers[command];
    this.server.run = this;
    this.server.starts++;
    this.ready = new Promise((resolve) => setTimeout(resolve, this.server.overrides.startMs ?? 0));
  }

  async send(message) {
    const line = JSON.stringify(message);
    this.receiver.sent(sentPacket(message, Buffer.from(line)));
    void this.ready.then(() => this.#isRunning && this.#read(JSON.parse(line)));
  }

  async close() {
    this.#isRunning = false;
  }

  write(text) {
    for (const line of this.#isRunning ? text.split("\n") : []) {
      this.receiver.received(receivedPacket({ from: "server", bytes: Buffer.from(line) }));
    }
  }

  exit(status) {
    this.#isRunning = false;
    this.receiver.closed({ reason: `the server exited with status ${status}` });
  }

  #read(message) {
    const { version, overrides, received } = this.server;
    received.push(message);
    const first = message.method === "initialize" ? "2025-11-25" : NEW;
    this.#respond ??= scripted(version === "first" ? first : version, overrides);
    const response = this.#respond(message);
    if (response) this.write((overrides.frame ?? String)(JSON.stringify(response)));
  }
}

/** A clock that moves on by 100 ms whenever nothing else is left to do. */
export function useFastClock() {
  let next: NodeJS.Immediate;
  const tick = () => {
    vi.advanceTimersByTime(100);
    next = setImmediate(tick);
  };
  beforeEach(async () => {
    // Loading a module takes real time, which would count as minutes.
    await import("../../src/proxy/run.js");
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
    tick();
  });
  afterEach(() => {
    clearImmediate(next);
    vi.useRealTimers();
  });
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
