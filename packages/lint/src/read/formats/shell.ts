import { split } from "shlex";

const CONTINUES = /(?:\\|\s[\^`])$/;
/** An escape, or a mark that opens or closes a quotation. `'"'"'` is one way to put a quote between single quotes. */
const MARK = /\\.|'"'"'|\$?'|"/g;
/** A browser's "Copy as cURL (cmd)" has a caret before each special character. */
const CARET_QUOTED = /^\S+ \^"/;

/** A command as a shell shows it, gathered line by line. */
export class ShellCommand {
  readonly #lines: string[] = [];
  #hasCarets = false;
  /** The mark that opened the quotation in which the last line ended. */
  #quote = "";

  get text(): string {
    return this.#lines.join("\n");
  }

  /** Takes the next line, the first included, and says whether the command goes on. */
  push(text: string, indent: number): boolean {
    const isFirst = this.#lines.length === 0;
    if (isFirst) this.#hasCarets = CARET_QUOTED.test(text);
    // The shell's second prompt is no part of the command.
    const typed = isFirst ? text : " ".repeat(indent) + text.replace(/^> /, "  ");
    const plain = this.#hasCarets ? typed.trimEnd().replace(/\^(.)/g, "$1") : typed.trimEnd();
    const line = plain.replace(MARK, (mark) => this.#pass(mark));
    const continues = this.#quote === "" && CONTINUES.test(line.slice(-2));
    this.#lines.push(continues ? line.slice(0, -1) : line);
    return continues || this.#quote !== "";
  }

  /** Its words up to a pipe or the next command. A quotation that is still open ends with the text. */
  words(): string[] {
    const words = split(`${this.text} ${this.#quote.slice(-1)}`);
    const end = words.findIndex((word) => /^(?:\||&&|;)/.test(word));
    return end < 0 ? words : words.slice(0, end);
  }

  /** Follows the quotations, and respells the two forms that shlex reads differently from a shell. */
  #pass(mark: string): string {
    if (mark === `'"'"'`)
      return this.#quote === "'" ? String.raw`'\''` : mark.replace(/./g, (each) => this.#pass(each));
    const isEscape = mark.startsWith("\\");
    if (isEscape && this.#quote === '"' && /[$`]/.test(mark)) return mark.slice(1);
    // Between plain single quotes, a backslash escapes nothing.
    if (isEscape && this.#quote !== "'") return mark;
    if (this.#quote === "") this.#quote = mark;
    else if (mark.slice(-1) === this.#quote.slice(-1)) this.#quote = "";
    return mark;
  }
}
