import { createReadStream } from "node:fs";
import {
  ByteLines,
  type Flaw,
  isEntry,
  LineSplitter,
  Report,
  readSource,
  transcriptItems,
} from "@mcp-schema/lint/internal";
import { write } from "../connection/pump.js";
import type { Io } from "../io.js";
import { type Format, listenerFor } from "../output/format.js";
import { JsonLinesFormat } from "../output/json-format.js";
import { TextFormat } from "../output/text-format.js";
import { type Notice, type Progress, type Setup, tapRemark } from "./setup.js";

/** The body of the checking process: it says what is wrong with a transcript as that is written. */
export async function checkTranscript(setup: Setup, { stdin, stdout }: Io): Promise<void> {
  const { revision, off, out: file = "<traffic>" } = setup.options;
  const format: Format =
    setup.options.format === "json" ? new JsonLinesFormat() : new TextFormat(setup.style, "message");
  let output = "";
  const print = (text: string): void => {
    output += text;
  };
  const listener = listenerFor(file, format, print, (text) => print(tapRemark(setup, "note", text)));
  const report = new Report({ revision, off, isLive: true }, listener);
  let isFailureTold = false;
  const send = (last?: Pick<Progress, "isChecked">): Promise<void> => {
    if (report.failure && !isFailureTold)
      print(tapRemark(setup, "error", `${report.failure}; the traffic passes unchecked`));
    isFailureTold = report.failure !== undefined;
    const outcome = { file, revision: report.revision, ...report.summary, failure: report.failure };
    const text = last ? output + (format.endOfFile?.() ?? "") + format.summary([outcome]) : output;
    output = "";
    return write(stdout, `${JSON.stringify({ text, errors: outcome.errors, ...last } satisfies Progress)}\n`);
  };

  const splitter = new LineSplitter();
  // A recording that cannot be read back is still checked.
  let line = await countLines(file, setup.earlierBytes ?? 0).catch(() => 0);
  let flaw: Flaw | undefined;
  for await (const chunk of stdin) {
    for (const { text, fault } of splitter.push(chunk)) {
      const notice = text.startsWith("{") ? undefined : (text as Notice);
      const items = notice ? [] : transcriptItems(readSource({ text, line: ++line }, fault));
      for (const item of items) report.add(isEntry(item) ? { ...item, flaw } : item);
      if (notice === "unchecked") report.add({ gap: {} });
      flaw = notice === "unchecked" ? undefined : notice;
    }
    await send();
  }
  report.end();
  await send({ isChecked: !report.failure });
}

async function countLines(path: string, bytes: number): Promise<number> {
  const lines = new ByteLines();
  let count = 0;
  if (bytes > 0)
    for await (const chunk of createReadStream(path, { end: bytes - 1 })) count += [...lines.push(chunk)].length;
  return lines.end() ? count + 1 : count;
}
