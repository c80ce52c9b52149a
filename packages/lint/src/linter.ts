import type { Revision } from "@mcp-schema/all";
import { checkedRule } from "./rules/decoding.js";
import { Secrets } from "./secrets/secrets.js";
import { assertOptions } from "./settings.js";
import { findingAt } from "./traffic/connection-linter.js";
import { Connections } from "./traffic/connections.js";
import { readTranscriptLine } from "./transcript-line.js";
import type { Finding, Linter, LinterOptions } from "./types.js";

/** Starts linting traffic. Without `revision`, each connection's is found from its messages. */
export function createLinter<Mark = unknown>(revision?: Revision, options?: LinterOptions): Linter<Mark>;
export function createLinter<Mark = unknown>(options: LinterOptions): Linter<Mark>;
export function createLinter<Mark>(first?: Revision | LinterOptions, second: LinterOptions = {}): Linter<Mark> {
  const [revision, options] = typeof first === "object" && first ? [undefined, first] : [first, second];
  assertOptions(revision, options);
  const secrets = new Secrets();
  const revealed: Finding[] = [];
  const reveal = (findings: readonly Finding[]): void => {
    for (const finding of findings) {
      revealed.push({ ...finding, pointer: secrets.mask(finding.pointer), message: secrets.mask(finding.message) });
    }
  };
  const take = (): Finding<Mark>[] => revealed.splice(0) as Finding<Mark>[];
  const connections = new Connections(
    { ...options, revision },
    {
      ended: reveal,
      refused(cause, position) {
        const message = `the connection is not checked: ${cause}`;
        if (!options.off?.includes(checkedRule.id))
          reveal([findingAt(position, checkedRule, { pointer: "", message })]);
      },
    },
  );
  let count = 0;

  return {
    push(line, mark) {
      const reading = readTranscriptLine(line);
      const position = { index: count++, mark };
      secrets.learn(reading.recorded?.headers ?? []);
      secrets.read(reading.recorded?.message.value);
      connections.push({ reading, position, line: position.index }, (linter) =>
        reveal(linter.push(reading, position).findings),
      );
      return take();
    },
    skip: (gap = {}) => connections.skip(gap),
    end() {
      connections.end();
      return take().sort((a, b) => a.index - b.index);
    },
  };
}
