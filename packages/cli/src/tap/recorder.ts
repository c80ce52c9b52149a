import { openSync, writeFileSync } from "node:fs";
import { reasonOf } from "../errors.js";

/** Traffic holds tokens and personal data. */
const OWNER_ONLY = 0o600;

/** Writes a transcript as the traffic passes. The first failure is told and ends the recording, nothing else. */
export class Recorder {
  readonly #path: string;
  readonly #tell: (text: string) => void;
  #descriptor: number | undefined;

  constructor(path: string, tell: (text: string) => void) {
    this.#path = path;
    this.#tell = tell;
    try {
      this.#descriptor = openSync(path, "w", OWNER_ONLY);
    } catch (error) {
      this.#fail(error);
    }
  }

  write(lines: readonly string[]): void {
    if (this.#descriptor === undefined || lines.length === 0) return;
    try {
      writeFileSync(this.#descriptor, `${lines.join("\n")}\n`);
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#descriptor = undefined;
    this.#tell(`cannot write ${this.#path}: ${reasonOf(error)}; the traffic passes unrecorded`);
  }
}
