import type { Side } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/internal";
import type { Gap, TranscriptLine } from "@mcp-schema/lint";
import type { Source } from "../input/source.js";
import type { ConnectionName, Problem, Sighting } from "../problem.js";

export type { Side };
export const SIDES: readonly Side[] = ["client", "server"];

/** A message of the input, with what the input says about it. */
export interface Entry {
  readonly source: Source;
  readonly message: unknown;
  /** Its sender and how it travelled, as a transcript line would say it. Absent for a bare message. */
  readonly envelope?: TranscriptLine | undefined;
  /** The pointer to the message in its source. By default, the source of an envelope is a transcript line. */
  readonly root?: string | undefined;
  /** By default, the envelope's. */
  readonly connection?: ConnectionName;
}

/** What a reader finds in an input. */
export type Item =
  | Entry
  | Problem
  | { readonly gap: Gap }
  | { readonly closes: ConnectionName }
  /** Headers that no entry may carry, and whose credentials a later message may repeat. */
  | { readonly headers: object }
  | { readonly note: string; readonly unread?: number };

export function isEntry(item: Item): item is Entry {
  return "source" in item && !isProblem(item);
}

export function isProblem(item: Item): item is Problem {
  return "rule" in item;
}

export function connectionOf(entry: Entry): ConnectionName {
  return entry.connection ?? entry.envelope?.connection;
}

/** The parts of a problem that place it at `pointer` in an entry's message. */
export function within(entry: Entry, pointer: string): Pick<Problem, "source" | "pointer" | "at"> {
  return { source: entry.source, pointer, at: (entry.root ?? (entry.envelope ? "/message" : "")) + pointer };
}

export function sightingOf(entry: Entry, from?: Side, answers?: string): Sighting {
  const { headers, status, replyStatus, inResponseTo } = entry.envelope ?? {};
  return {
    source: entry.source,
    message: entry.message,
    from,
    answers: answers ?? inResponseTo,
    connection: connectionOf(entry) === "" ? undefined : connectionOf(entry),
    headers,
    status: status ?? replyStatus,
  };
}

/** What lies at a path in a value that nothing has validated. */
export function dig(value: unknown, ...path: string[]): unknown {
  return path.reduce((step, key) => (isObject(step) ? step[key] : undefined), value);
}

/** Whether a value is meant as a JSON-RPC message or a batch of them, however faulty. */
export function looksLikeMessage(value: unknown): boolean {
  return [value].flat().some((item) => {
    const has = (key: string): boolean => dig(item, key) !== undefined;
    return has("jsonrpc") || (has("id") && ["method", "result", "error"].some(has));
  });
}

export function opposite(side: Side): Side {
  return side === "client" ? "server" : "client";
}
