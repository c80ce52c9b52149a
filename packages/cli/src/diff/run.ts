import { forVersion, type Revision } from "@mcp-schema/all";
import { compareRevisions } from "@mcp-schema/bridge/internal";
import { type CompileOptions, diffTools } from "@mcp-schema/tools";
import { EXIT, UsageError } from "../errors.js";
import { STDIN } from "../input/file.js";
import type { Io } from "../io.js";
import { unknownName } from "../names.js";
import type { FormatName } from "../output/format.js";
import { Terminal } from "../output/terminal.js";
import { colorsOf } from "../output/text.js";
import { describeDifference } from "./revision-changes.js";
import { countVerdicts, describeToolChanges, describeUndecided, maskable } from "./tool-changes.js";
import { readToolList } from "./tool-list.js";

export async function diffRevisions(
  from: Revision,
  to: Revision,
  only: string | undefined,
  format: FormatName,
  io: Io,
): Promise<number> {
  const [before, after] = [forVersion(from), forVersion(to)];
  const names: string[] = [...before.definitionNames, ...after.definitionNames];
  if (only !== undefined && !names.includes(only)) throw unknownName("neither revision has a definition", only, names);
  const difference = compareRevisions(before, after, only);
  const terminal = new Terminal(io);
  if (format === "json") terminal.printJson(difference, 2);
  else terminal.print(describeDifference(difference, only, colorsOf(terminal.style)));
  await terminal.end();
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
  const lists = [await readToolList(from, io), await readToolList(to, io)] as const;
  const terminal = new Terminal(io);
  terminal.secrets.read(lists);
  const found = diffTools(...lists, options).map((change) => ({ ...change, message: maskable(change.message) }));
  const changes = terminal.secrets.maskJson(found);
  const summary = countVerdicts(changes);
  if (format === "json") terminal.printJson({ from, to, changes, summary });
  else terminal.print(describeToolChanges(changes, colorsOf(terminal.style)));
  await terminal.end();
  if (summary.breaking > 0) return EXIT.faulty;
  if (summary.unknown > 0) throw new UsageError(describeUndecided(summary.unknown));
  return EXIT.clean;
}
