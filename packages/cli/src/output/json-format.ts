import { type Finding, type Format, type Outcome, totalOf } from "./format.js";
import { printable } from "./text.js";

/** One JSON document, written as the findings come. Nothing is folded. */
export class JsonFormat implements Format {
  #isOpen = false;

  finding(finding: Finding): string {
    const lead = this.#isOpen ? "," : '{"findings":[';
    this.#isOpen = true;
    return `${lead}\n${jsonLine(fieldsOf(finding))}`;
  }

  summary(outcomes: readonly Outcome[]): string {
    const lead = this.#isOpen ? "\n" : '{"findings":[';
    return `${lead}],\n"files":${jsonLine(outcomes)},\n"summary":${jsonLine(totalOf(outcomes))}}\n`;
  }
}

/** One JSON object a line, for a stream that is shared with a server's log. */
export const jsonLinesFormat: Format = {
  finding: (finding) => `${jsonLine(fieldsOf(finding))}\n`,
  summary: (files) => `${jsonLine({ files, summary: totalOf(files) })}\n`,
};

export function jsonLine(value: unknown): string {
  return printable(JSON.stringify(value));
}

function fieldsOf({ place: _place, index: _index, ...fields }: Finding): object {
  return fields;
}
