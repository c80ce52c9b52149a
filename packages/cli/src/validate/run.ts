import { forVersion, REVISIONS, type Revision } from "@mcp-schema/all";
import { checkFiles } from "../input/check-files.js";
import type { LineReader } from "../input/file.js";
import { type Piece, ValueReader } from "../input/values.js";
import { unknownName } from "../names.js";
import type { FormatName } from "../output/format.js";
import type { Listener } from "../problem.js";
import { jsonProblem } from "../readers/payload.js";
import { transcriptItems } from "../readers/transcript.js";
import { type Entry, type Item, looksLikeMessage, sightingOf } from "../traffic/entry.js";
import { isViewMessage } from "../traffic/extensions.js";
import { HostLimits } from "../traffic/host-limits.js";
import { assumeRevision } from "../traffic/revision.js";
import { keptTools, SchemaCheck, type SchemaSettings } from "../traffic/schema-check.js";
import { definitionLink, schemaProblems } from "../traffic/schema-problems.js";
import { type Check, Session } from "../traffic/session.js";

export interface ValidateOptions extends SchemaSettings {
  readonly revision?: Revision;
  readonly type?: string;
  readonly format: FormatName;
}

export function validate(paths: readonly string[], options: ValidateOptions): Promise<number> {
  const { revision, type, format, host } = options;
  if (revision && type !== undefined) assertDefinition(revision, type);
  const start = (chosen: Revision, listener: Listener): Check =>
    type === undefined ? new SchemaCheck(chosen, options, listener) : checkValues(chosen, type, host, listener);
  return checkFiles(paths, {
    revision,
    format,
    noun: type === undefined ? "message" : "value",
    newReader: () => readerOf(type === undefined ? transcriptItems : valueItems),
    newSession: (listener) =>
      new Session(revision, start, listener, type === undefined ? assumeForTools : () => undefined),
    refusal: (_reader, hasErrors) => (hasErrors ? undefined : "is empty: there is nothing to check"),
  });
}

/** A verdict on a message is one exact revision's. Tools and the messages of an app's view name none. */
function assumeForTools(entries: readonly Entry[]): Revision | undefined {
  if (entries.some(({ message }) => isViewMessage(message))) return assumeRevision(entries);
  if (!entries.some(keptTools)) return undefined;
  // The newest revision allows the most in a tool, but only a whole response shows whether it is of that one.
  return entries.some(({ message }) => looksLikeMessage(message)) ? assumeRevision(entries) : REVISIONS.at(-1);
}

function readerOf(itemsOf: (piece: Piece) => Item[]): LineReader<Item> {
  const values = new ValueReader();
  return { push: (line) => [...values.push(line)].flatMap(itemsOf), end: () => [...values.end()].flatMap(itemsOf) };
}

/** Takes a piece as a value that stands for itself. */
function valueItems(piece: Piece): Item[] {
  return [piece.fault ? jsonProblem(piece.source, piece.fault) : { source: piece.source, message: piece.value }];
}

function assertDefinition(revision: Revision, type: string): void {
  const names: readonly string[] = forVersion(revision).definitionNames;
  if (!names.includes(type)) throw unknownName(`${revision} has no definition`, type, names);
}

function checkValues(
  revision: Revision,
  type: string,
  hosts: readonly string[] | undefined,
  listener: Listener,
): Check {
  assertDefinition(revision, type);
  const definition = forVersion(revision).definition(type);
  const link = definitionLink(revision, type);
  const hostLimits = new HostLimits(hosts);
  return {
    push(entry) {
      listener.message?.(sightingOf(entry));
      const { error } = definition.safeFromJson(entry.source.text);
      const faults = error ? schemaProblems(error, entry, revision, link) : [];
      listener.problems([...faults, ...hostLimits.problemsOf(entry)]);
    },
    end() {},
  };
}
