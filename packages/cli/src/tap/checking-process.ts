import { type Flaw, isEntry, LineSplitter, Report, readSource, transcriptItems } from "@mcp-schema/lint/internal";
import { write } from "../connection/pump.js";
import type { Io } from "../io.js";
import { listenerFor, printing } from "../output/format.js";
import { jsonLinesFormat } from "../output/json-format.js";
import { secretsOf } from "../output/secrets.js";
import { TextFormat } from "../output/text-format.js";
import { lineNumbersIn } from "./line-numbers.js";
import { type Notice, type Progress, type Setup, tapRemark } from "./setup.js";

/** The body of the checking process: it says what is wrong with a transcript as that is written. */
export async function checkTranscript(setup: Setup, io: Io): Promise<void> {
  const { revision, off, out, format: name } = setup.options;
  const file = out ?? "<traffic>";
  const secrets = secretsOf(io);
  let output = "";
  const print = (more: string): void => {
    output += more;
  };
  const format = printing(name === "json" ? jsonLinesFormat : new TextFormat(setup.style, "message"), secrets, print);
  const listener = listenerFor(file, format, (note) => print(tapRemark(io, setup, "note", note)));
  const report = new Report({ revision, off, secrets, isLive: true }, listener);
  let isFailureTold = false;
  const send = (last?: Pick<Progress, "isChecked">): Promise<void> => {
    const { failure, summary } = report;
    if (failure && !isFailureTold)
      print(tapRemark(io, setup, "error", `${failure}; that part of the traffic passes unchecked`));
    isFailureTold = failure !== undefined;
    if (last) {
      format.endOfFile?.();
      format.summary([{ file, revision: report.revision, ...summary, failure }]);
    }
    const progress: Progress = { text: output, errors: summary.errors, ...last };
    output = "";
    return write(io.stdout, `${JSON.stringify(progress)}\n`);
  };

  const splitter = new LineSplitter();
  const numberOf = lineNumbersIn(out);
  let flaw: Flaw | undefined;
  for await (const chunk of io.stdin) {
    for (const { text, fault } of splitter.push(chunk)) {
      const notice = text.startsWith("{") ? undefined : (text as Notice);
      const items = notice ? [] : transcriptItems(readSource({ text, line: numberOf(text) }, fault));
      for (const item of items) report.add(isEntry(item) ? { ...item, flaw } : item);
      if (notice === "unchecked") report.add({ gap: {} });
      flaw = notice === "unchecked" ? undefined : notice;
    }
    await send();
  }
  report.end();
  await send({ isChecked: !report.failure });
}
