import { basename } from "node:path";
import { stringify } from "@mcp-schema/core";
import type { Secrets } from "@mcp-schema/lint";
import { reasonOf, UsageError } from "../errors.js";
import type { Io } from "../io.js";
import { type Format, type FormatName, printing } from "./format.js";
import { JsonFormat } from "./json-format.js";
import { secretsOf } from "./secrets.js";
import { colorsOf, counted, printable, type Style, styleOf } from "./text.js";
import { TextFormat } from "./text-format.js";

const PROGRESS_DELAY_MS = 500;
const PROGRESS_INTERVAL_MS = 100;
const ERASE_LINE = "\r\x1b[K";
const WRAP_OFF = "\x1b[?7l";
const WRAP_ON = "\x1b[?7h";

/** A masked line for standard error about the run itself. */
export function remark(io: Io, kind: "note" | "error", text: string, style = styleOf(io.stderr, io.env)): string {
  const { bold, cyan, red } = colorsOf(style);
  return `mcp-schema: ${bold((kind === "note" ? cyan : red)(`${kind}:`))} ${printable(secretsOf(io).mask(text))}\n`;
}

/** Results on standard output; remarks and a progress line on standard error. It masks all that it is given. */
export class Terminal {
  /** Show it what was sent, so that it knows a credential that is quoted without its name. */
  readonly secrets: Secrets;
  readonly io: Io;
  readonly style: Style;
  #pending = "";
  #nextProgress = performance.now() + PROGRESS_DELAY_MS;
  #showsProgress = false;
  #writeError: NodeJS.ErrnoException | undefined;

  constructor(io: Io) {
    this.io = io;
    this.secrets = secretsOf(io);
    this.style = styleOf(io.stdout, io.env);
    // A write's callback gets the error too.
    for (const stream of [io.stdout, io.stderr]) stream.on("error", () => {});
  }

  /** Takes lines for people, whose parts from the input are `printable`. */
  print(text: string): void {
    this.#pending += `${this.secrets.mask(text)}\n`;
  }

  printJson(value: unknown, indent?: number): void {
    const masked = this.secrets.maskJson(value);
    this.#pending += `${indent ? JSON.stringify(masked, null, indent) : printable(stringify(masked))}\n`;
  }

  /** The format for a name that `--format` takes, which prints here. `noun` is what its summary counts. */
  async open(name: FormatName, noun: string): Promise<Format> {
    const write = (text: string): void => {
      this.#pending += text;
    };
    if (name === "html") return printing(new (await import("./html/page.js")).HtmlFormat(), this.secrets, write);
    return printing(name === "json" ? new JsonFormat() : new TextFormat(this.style, noun), this.secrets, write);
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

  /** `quoted` is another program's output, which stands indented below. */
  remark(kind: "note" | "error", text: string, quoted = ""): void {
    void this.flush();
    this.clearProgress();
    this.io.stderr.write(remark(this.io, kind, text));
    for (const line of quoted ? this.secrets.mask(quoted).trimEnd().split(/\r?\n/) : []) {
      this.io.stderr.write(`  ${printable(line.replaceAll("\t", "  "))}\n`);
    }
  }

  progress(file: string, fraction: number | undefined, checked: number, noun: string): void {
    if (!this.io.stderr.isTTY || this.io.env.TERM === "dumb" || performance.now() < this.#nextProgress) return;
    this.#nextProgress = performance.now() + PROGRESS_INTERVAL_MS;
    this.#showsProgress = true;
    const percent = fraction === undefined ? "" : `${Math.floor(fraction * 100)}%, `;
    const text = `Checking: ${percent}${counted(checked, noun)} of ${printable(this.secrets.mask(basename(file)))}`;
    this.io.stderr.write(ERASE_LINE + WRAP_OFF + text + WRAP_ON);
  }

  clearProgress(): void {
    if (this.#showsProgress) this.io.stderr.write(ERASE_LINE);
    this.#showsProgress = false;
  }
}
