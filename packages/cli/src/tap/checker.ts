import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { describeEnding, Subprocess } from "../connection/subprocess.js";
import { waitAtMost } from "../connection/wait.js";
import { reasonOf } from "../errors.js";
import { type Notice, type Progress, SETUP_VARIABLE, type Setup, tapRemark } from "./setup.js";

/** How far the checks may fall behind before messages pass unchecked. */
const MAX_BACKLOG_BYTES = 256 * 2 ** 20;
/** How long the end waits for checks that make no progress. */
const STALL_MS = 15_000;

/**
 * Hands the transcript to a checking process, and never waits for it while traffic flows. A thread would not do: one
 * that runs out of memory can abort the whole process.
 */
export class Checker {
  errors = 0;
  readonly #done: Promise<void>;
  #process: Subprocess | undefined;
  #isChecked = false;
  #hasSkipped = false;
  #hasProgressed = false;

  /** `entry` is a module that calls `checkTranscript` when it finds the setup in its environment. */
  constructor(
    entry: URL,
    private readonly setup: Setup,
    private readonly log: (text: string) => void,
  ) {
    this.#done = this.#run(entry).catch((error) => this.giveUp(reasonOf(error)));
  }

  /** Whether every message was checked. */
  get isComplete(): boolean {
    return this.#isChecked && !this.#hasSkipped;
  }

  /** Takes whole lines of the transcript. */
  push(lines: Buffer): void {
    const input = this.#process?.stdin;
    if (!input) return;
    if (input.writableLength < MAX_BACKLOG_BYTES) {
      input.write(lines);
      return;
    }
    if (!this.#hasSkipped) this.tell("note", "the checks are 256 MiB behind, so messages pass unchecked");
    this.announce("unchecked");
  }

  announce(notice: Notice): void {
    this.#hasSkipped ||= notice === "unchecked";
    this.#process?.stdin.write(`${notice}\n`);
  }

  /** Resolves when all is reported, or given up. */
  async end(): Promise<void> {
    this.#process?.stdin.end();
    while (this.#process) {
      this.#hasProgressed = false;
      await waitAtMost(STALL_MS, this.#done);
      if (!this.#hasProgressed) this.giveUp(`no progress in ${STALL_MS / 1000} seconds`);
    }
    await this.#done;
  }

  giveUp(reason: string): void {
    if (!this.#process) return;
    this.#process.signalAll("SIGKILL");
    this.#process = undefined;
    this.tell("error", `the checks have stopped, and the rest of the traffic is unchecked: ${reason}`);
  }

  async #run(entry: URL): Promise<void> {
    const env = { ...process.env, [SETUP_VARIABLE]: JSON.stringify(this.setup) };
    const limits = process.execArgv.filter((flag) => flag.startsWith("--max"));
    const checks = new Subprocess(process.execPath, [...limits, fileURLToPath(entry)], env);
    this.#process = checks;
    let ranOutOfMemory = false;
    checks.stderr.on("data", (chunk: Buffer) => {
      ranOutOfMemory ||= chunk.includes("out of memory");
    });
    createInterface({ input: checks.stdout }).on("line", (line) => this.#receive(line));
    await checks.started;
    await checks.closed;
    this.giveUp(`their process ${ranOutOfMemory ? "ran out of memory" : describeEnding(await checks.ended)}`);
    await checks.release();
  }

  #receive(line: string): void {
    let progress: Progress;
    try {
      progress = JSON.parse(line);
    } catch {
      // The process died within a line, or a module that Node preloads has printed something.
      return;
    }
    this.#hasProgressed = true;
    this.errors = progress.errors ?? this.errors;
    if (progress.text) this.log(progress.text);
    if (progress.isChecked === undefined) return;
    this.#isChecked = progress.isChecked;
    this.#process = undefined;
  }

  tell(kind: "note" | "error", text: string): void {
    this.log(tapRemark(process, this.setup, kind, text));
  }
}
