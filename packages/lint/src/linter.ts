import type { Revision } from "@mcp-schema/all";
import { McpSchemaError } from "@mcp-schema/core";
import { invalidArgument } from "@mcp-schema/core/internal";
import { ConnectionLinter, type Settings } from "./connection-linter.js";
import { show } from "./field.js";
import { asId, type Id } from "./id.js";
import { olderVersion } from "./older-versions.js";
import { rulebookOf } from "./rulebook.js";
import { rules } from "./rules/index.js";
import { Memory } from "./state/memory.js";
import { asConnection, asSide, readTranscriptLine } from "./transcript-line.js";
import type { Finding, Gap, LinterOptions, TranscriptLine, TranscriptLinter } from "./types.js";

const unnamed = Symbol("the connection of lines that name none");

type Name = Id | typeof unnamed;

interface Followed {
  readonly name: Name;
  readonly linter: ConnectionLinter;
  /** How many of the gaps that name no connection it has been told of. */
  gapsTold: number;
}

/** Starts linting traffic of this revision. */
export function createLinter(revision: Revision, options: LinterOptions = {}): TranscriptLinter {
  const settings = settingsOf(revision, options);
  /** What was held for the end of connections that have been forgotten since. */
  const released: Finding[] = [];
  const memory = new Memory();
  const forgotten = memory.recent<Name, true>({ entries: 100_000 });
  const connections = memory.recent<Name, Followed>({
    entries: 1_000,
    bytes: 64 * 2 ** 20,
    onForget: (followed) => {
      released.push(...caughtUp(followed).end());
      forgotten.set(followed.name, true);
    },
  });
  let count = 0;
  let unplacedGaps = 0;

  /** A gap that names no connection may be in any, and each learns of it when it is next used. */
  function caughtUp(followed: Followed): ConnectionLinter {
    if (followed.gapsTold < unplacedGaps) followed.linter.skip({});
    followed.gapsTold = unplacedGaps;
    return followed.linter;
  }

  function open(name: Name): Followed {
    const linter = new ConnectionLinter(settings);
    if (forgotten.get(name)) linter.resume();
    return { name, linter, gapsTold: unplacedGaps };
  }

  function inConnection<T>(name: Id | undefined, isGap: boolean, use: (linter: ConnectionLinter) => T): T {
    const followed = connections.get(name ?? unnamed) ?? open(name ?? unnamed);
    const result = use(caughtUp(followed));
    if (isGap && name === undefined) followed.gapsTold = ++unplacedGaps;
    connections.set(name ?? unnamed, followed, followed.linter.bytes);
    return result;
  }

  function push(line: TranscriptLine): Finding[] {
    const reading = readTranscriptLine(line);
    const findings = inConnection(reading.connection, !!reading.gap, (linter) => linter.push(reading, count++));
    return [...released.splice(0), ...findings];
  }

  function skip({ connection, from, id, method }: Gap = {}): void {
    const gap = { from: asSide(from), id: asId(id), method: typeof method === "string" ? method : undefined };
    inConnection(asConnection(connection), true, (linter) => linter.skip(gap));
  }

  function end(): Finding[] {
    const findings = [...released.splice(0), ...connections.values().flatMap((followed) => caughtUp(followed).end())];
    return findings.sort((a, b) => a.index - b.index);
  }

  return { push, skip, end };
}

function settingsOf(revision: Revision, { off = [], extensions = [], version }: LinterOptions): Settings {
  if (!Array.isArray(extensions)) throw invalidArgument(`"extensions" is a list, not ${show(extensions)}`);
  const rulebook = rulebookOf(revision, extensions);
  if (version !== undefined && version !== revision && !olderVersion(rulebook.vocabulary.protocol, version))
    throw invalidArgument(`the version ${show(version)} cannot be linted as ${revision}`);
  return { rulebook, off: knownIds(off ?? []), version };
}

function knownIds(ids: readonly string[]): Set<string> {
  if (!Array.isArray(ids)) throw new McpSchemaError("unknown_rule", `"off" is a list of rule ids, not ${show(ids)}`);
  for (const id of ids) {
    if (!rules.some((rule) => rule.id === id)) throw new McpSchemaError("unknown_rule", `there is no rule ${show(id)}`);
  }
  return new Set(ids);
}
