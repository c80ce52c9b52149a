import type { Finding, Format, Message, Outcome } from "../format.js";
import { Digest } from "./digest.js";
import { page } from "./page.js";

/** One self-contained page. Its summary comes first, so nothing is written until the end. */
export class HtmlFormat implements Format {
  readonly #digest = new Digest();

  message(message: Message): void {
    this.#digest.message(message);
  }

  note(file: string, text: string): void {
    this.#digest.note(file, text);
  }

  finding(finding: Finding): string {
    this.#digest.finding(finding);
    return "";
  }

  endOfFile(): string {
    this.#digest.endOfFile();
    return "";
  }

  summary(outcomes: readonly Outcome[]): string {
    this.#digest.endOfFile();
    return page(this.#digest, outcomes).markup;
  }
}
