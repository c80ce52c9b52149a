import type { Entry } from "./entry.js";

const GENERATION_CHARACTERS = 8 * 2 ** 20;
/** Counted for each entry besides its text, so that short ones cannot pile up. */
const OVERHEAD_CHARACTERS = 200;

/** The entries that a linter was given, by index: it may report on an earlier one. Old ones keep only their line. */
export class RecentEntries {
  readonly #lines: number[] = [];
  #young = new Map<number, Entry>();
  #old = new Map<number, Entry>();
  #characters = 0;

  add({ source, envelope }: Entry): void {
    if (this.#characters > GENERATION_CHARACTERS) {
      this.#old = this.#young;
      this.#young = new Map();
      this.#characters = 0;
    }
    const withoutMessage = { source, message: undefined, envelope: envelope && { from: envelope.from, message: null } };
    this.#young.set(this.#lines.length, withoutMessage);
    this.#lines.push(source.line);
    this.#characters += source.text.length + OVERHEAD_CHARACTERS;
  }

  at(index: number): Entry {
    const kept = this.#young.get(index) ?? this.#old.get(index);
    return kept ?? { source: { text: "", line: this.#lines[index] ?? 1 }, message: undefined };
  }
}
