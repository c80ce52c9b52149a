import { stringify } from "@mcp-schema/core";
import { type Connection, type Receiver, receivedPacket, sentPacket } from "./connection.js";
import { FrameSplitter } from "./frames.js";
import { Pump, write } from "./pump.js";
import { describeEnding, Subprocess } from "./subprocess.js";
import type { Program } from "./target.js";
import { isJson } from "./transcript.js";
import { waitAtMost } from "./wait.js";

export interface StdioSettings {
  /** Takes the server's standard error. */
  readonly log?: (bytes: Buffer) => void;
  /** How long the server gets to end after its input is closed, and again after SIGTERM. */
  readonly graceMs: number;
}

export class StdioConnection implements Connection {
  receiver: Receiver;
  /** Rejects with a `UsageError` if the program cannot be started. */
  readonly started: Promise<void>;
  readonly #server: Subprocess;
  readonly #settings: StdioSettings;
  readonly #splitter = new FrameSplitter("server");
  readonly #output: Pump;
  readonly #log: Pump;
  #stopped: Promise<void> | undefined;
  #isClosing = false;

  constructor({ command, args }: Program, receiver: Receiver, settings: StdioSettings) {
    this.receiver = receiver;
    this.#settings = settings;
    this.#server = new Subprocess(command, args);
    this.started = this.#server.started;
    this.#log = new Pump(this.#server.stderr, async (chunk) => settings.log?.(chunk));
    this.#output = new Pump(this.#server.stdout, async (chunk) => {
      for (const frame of this.#splitter.push(chunk)) {
        if (this.receiver.isFull) return;
        await this.receiver.received(receivedPacket(frame));
      }
    });
    void this.#awaitEnd();
  }

  async send(message: object): Promise<void> {
    const line = Buffer.from(`${stringify(message)}\n`);
    this.receiver.sent(sentPacket(message, line.subarray(0, -1)));
    // A server that no longer reads is reported when it ends.
    await write(this.#server.stdin, line).catch(() => {});
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    await this.#stop();
  }

  async #awaitEnd(): Promise<void> {
    await Promise.race([this.#server.ended, this.#output.done]);
    const ownEnding = await waitAtMost(this.#settings.graceMs, this.#server.ended);
    await this.#stop();
    const what = ownEnding ? describeEnding(ownEnding) : "closed its output";
    if (!this.#isClosing) this.receiver.closed({ reason: `the server ${what}` });
  }

  #stop(): Promise<void> {
    this.#stopped ??= this.#finish();
    return this.#stopped;
  }

  async #finish(): Promise<void> {
    await this.#server.stop(this.#settings.graceMs);
    await Promise.all([this.#output.drain(), this.#log.drain()]);
    this.#server.stdout.destroy();
    this.#server.stderr.destroy();
    const last = this.#splitter.end();
    // Half a line is no fault of a server that was told to stop.
    if (last && (!this.#isClosing || isJson(last.bytes))) await this.receiver.received(receivedPacket(last));
  }
}
