import { basename } from "node:path";
import { reasonOf, UsageError } from "../errors.js";
import type { Io } from "../io.js";
import { colorsOf, counted, printable, type Style, styleOf } from "./text.js";

const PROGRESS_DELAY_MS = 500;
const PROGRESS_INTERVAL_MS = 100;
const ERASE_LINE = "\r\x1b[K";
const WRAP_OFF = "\x1b[?7l";
const WRAP_ON = "\x1b[?7h";

/** A line for standard error about the run itself. */
export function remark(style: Style, kind: "note" | "error", text: string): string {
  const { bold, cyan, red } = colorsOf(style);
  return `mcp-schema: ${bold((kind === "note" ? cyan : red)(`${kind}:`))} ${printable(text)}\n`;
}

/** Results on standard output; remarks and a progress line on standard error. */
export class Terminal {
  readonly io: Io;
  readonly style: Style;
  #pending = "";
  #nextProgress = performance.now() + PROGRESS_DELAY_MS;
  #showsProgress = false;
  #writeError: NodeJS.ErrnoException | undefined;

  constructor(io: Io) {
    this.io = io;
    this.style = styleOf(io.stdout, io.env);
    // A write's callback gets the error too.
    for (const stream of [io.stdout, io.stderr]) stream.on("error", () => {});
  }

  write(text: string): void {
    this.#pending += text;
  }

  /** Resolves once the output is taken, so that a slow reader slows the check and fills no memory. */
  flush(): Promise<void> {
    const text = this.#pending;
    if (text === "") return Promise.resolve();
    this.#pending = "";
    this.clearProgress();
    return new Promise((resolve) =>
      this.io.stdout.write(text, (error) => {
        this.#writeError ??= error ?? undefined;
        resolve();
      }),
    );
  }

  /** Writes what is left. Throws a `UsageError` if any of the output was lost. */
  async end(): Promise<void> {
    await this.flush();
    this.clearProgress();
    // A reader that has seen enough, such as `head`, still gets the true exit status.
    const error = this.#writeError;
    if (error && error.code !== "EPIPE") throw new UsageError(`cannot write the output: ${reasonOf(error)}`);
  }

  remark(kind: "note" | "error", text: string): void {
    void this.flush();
    this.clearProgress();
    this.io.stderr.write(remark(styleOf(this.io.stderr, this.io.env), kind, text));
  }

  progress(file: string, fraction: number | undefined, checked: number, noun: string): void {
    if (!this.io.stderr.isTTY || this.io.env.TERM === "dumb" || performance.now() < this.#nextProgress) return;
    this.#nextProgress = performance.now() + PROGRESS_INTERVAL_MS;
    this.#showsProgress = true;
    const percent = fraction === undefined ? "" : `${Math.floor(fraction * 100)}%, `;
    const text = `Checking: ${percent}${counted(checked, noun)} of ${printable(basename(file))}`;
    this.io.stderr.write(ERASE_LINE + WRAP_OFF + text + WRAP_ON);
  }

  clearProgress(): void {
    if (this.#showsProgress) this.io.stderr.write(ERASE_LINE);
    this.#showsProgress = false;
  }
}
