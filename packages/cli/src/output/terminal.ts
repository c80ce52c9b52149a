import { basename } from "node:path";
import { EXIT, reasonOf } from "../errors.js";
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
  readonly style = styleOf(process.stdout);
  #pending = "";
  #nextProgress = performance.now() + PROGRESS_DELAY_MS;
  #showsProgress = false;

  constructor() {
    process.stderr.on("error", () => {});
    process.stdout.on("error", (error: NodeJS.ErrnoException) => {
      // A reader that has seen enough, such as `head`, still gets the true exit status.
      if (error.code === "EPIPE") return;
      this.remark("error", `cannot write the output: ${reasonOf(error)}`);
      process.exit(EXIT.unusable);
    });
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
    return new Promise((resolve) => process.stdout.write(text, () => resolve()));
  }

  remark(kind: "note" | "error", text: string): void {
    void this.flush();
    this.clearProgress();
    process.stderr.write(remark(styleOf(process.stderr), kind, text));
  }

  progress(file: string, fraction: number | undefined, checked: number, noun: string): void {
    if (!process.stderr.isTTY || process.env.TERM === "dumb" || performance.now() < this.#nextProgress) return;
    this.#nextProgress = performance.now() + PROGRESS_INTERVAL_MS;
    this.#showsProgress = true;
    const percent = fraction === undefined ? "" : `${Math.floor(fraction * 100)}%, `;
    const text = `Checking: ${percent}${counted(checked, noun)} of ${printable(basename(file))}`;
    process.stderr.write(ERASE_LINE + WRAP_OFF + text + WRAP_ON);
  }

  clearProgress(): void {
    if (this.#showsProgress) process.stderr.write(ERASE_LINE);
    this.#showsProgress = false;
  }
}
