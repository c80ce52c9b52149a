import type { Revision } from "@mcp-schema/all";
import { stringify } from "@mcp-schema/core";
import { type CompileOptions, diffTools } from "@mcp-schema/tools";
import { EXIT, UsageError } from "../errors.js";
import { STDIN } from "../input/file.js";
import type { Io } from "../io.js";
import type { FormatName } from "../output/format.js";
import { Terminal } from "../output/terminal.js";
import { type Colors, colorsOf, printable } from "../output/text.js";
import { describeDifference } from "./revision-changes.js";
import { compareRevisions } from "./revisions.js";
import { countVerdicts, describeToolChanges } from "./tool-changes.js";
import { readToolList } from "./tool-list.js";

export async function diffRevisions(
  from: Revision,
  to: Revision,
  only: string | undefined,
  format: FormatName,
  io: Io,
): Promise<number> {
  const difference = compareRevisions(from, to, only);
  await print(io, (colors) =>
    format === "json" ? JSON.stringify(difference, null, 2) : describeDifference(difference, only, colors),
  );
  return EXIT.clean;
}

export async function diffToolFiles(
  from: string,
  to: string,
  format: FormatName,
  options: CompileOptions,
  io: Io,
): Promise<number> {
  if (from === STDIN && to === STDIN) throw new UsageError("only one of the two lists can come from standard input");
  const changes = diffTools(await readToolList(from, io), await readToolList(to, io), options);
  const summary = countVerdicts(changes);
  await print(io, (colors) =>
    format === "json" ? printable(stringify({ from, to, changes, summary })) : describeToolChanges(changes, colors),
  );
  return summary.breaking > 0 ? EXIT.faulty : EXIT.clean;
}

function print(io: Io, textOf: (colors: Colors) => string): Promise<void> {
  const terminal = new Terminal(io);
  terminal.write(`${textOf(colorsOf(terminal.style))}\n`);
  return terminal.end();
}
