import { Worker } from "node:worker_threads";
import { reasonOf } from "../errors.js";
import { remark } from "../output/terminal.js";
import type { Side } from "../traffic/entry.js";
import type { Observation, Receipt, Setup } from "./protocol.js";

/** How far the checks may fall behind before the traffic waits for them. */
const MAX_BACKLOG_BYTES = 64 * 2 ** 20;
/** How long anything waits for checks that make no progress. */
const PATIENCE_MS = 15_000;

/** Hands traffic to a checking thread, so that a slow, hung or crashed check cannot take the connection with it. */
export class Observer {
  readonly #setup: Setup;
  readonly #log: (text: string) => void;
  #worker: Worker | undefined;
  #backlog = 0;
  #waiting: (() => void)[] = [];

  /** `entry` is a module that calls `inspect` when it is loaded in a worker. */
  constructor(entry: URL, setup: Setup, log: (text: string) => void) {
    this.#setup = setup;
    this.#log = log;
    try {
      // With its own stdout and stderr, nothing that the thread prints can enter the traffic.
      this.#worker = new Worker(entry, { workerData: setup, stdout: true, stderr: true })
        .on("message", (receipt: Receipt) => this.#receive(receipt))
        .on("error", (error) => this.#giveUp(reasonOf(error)));
    } catch (error) {
      this.#giveUp(reasonOf(error));
    }
  }

  /** Resolves when there is room for more. */
  async observe(from: Side, bytes: Uint8Array): Promise<void> {
    this.#worker?.postMessage({ from, bytes } satisfies Observation);
    this.#backlog += bytes.length;
    while (this.#worker && this.#backlog > MAX_BACKLOG_BYTES) await this.#progress();
  }

  /** Resolves when all is recorded and reported. */
  async end(): Promise<void> {
    this.#worker?.postMessage("end" satisfies Observation);
    while (this.#worker) await this.#progress();
  }

  async #progress(): Promise<void> {
    const timer = setTimeout(() => this.#giveUp(`no progress in ${PATIENCE_MS / 1000} seconds`), PATIENCE_MS);
    await new Promise<void>((resolve) => this.#waiting.push(resolve));
    clearTimeout(timer);
  }

  #receive({ text, byteCount, isLast }: Receipt): void {
    if (text) this.#log(text);
    this.#backlog -= byteCount;
    if (isLast) this.#stop();
    this.#wake();
  }

  #giveUp(reason: string): void {
    this.#log(remark(this.#setup.style, "error", `checking and recording have stopped: ${reason}`));
    this.#stop();
    this.#wake();
  }

  #stop(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }

  #wake(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
