import { valueAt } from "@mcp-schema/core/internal";
import type { Gap, Level, Side, TranscriptLine } from "../../types.js";
import type { Line } from "../text/lines.js";
import type { Source, Span } from "../text/source.js";

/** The rules that are about a file and not about the protocol. */
export const JSON_RULE = "json";
export const TRANSCRIPT_RULE = "transcript";
export const CUT_RULE = "message-cut";

/** Tells the connections of one input apart. */
export type ConnectionName = TranscriptLine["connection"];

/** What is wrong with the way a message was sent. A transcript does not keep it, so only a live connection shows it. */
export type Flaw = "byte-order-mark" | "no-newline";

/** A message of the input, with what the input says about it. */
export interface Entry {
  readonly source: Source;
  readonly message: unknown;
  /** Its sender and how it travelled. Absent for a bare message. */
  readonly envelope?: Omit<TranscriptLine, "message" | "connection"> | undefined;
  /** The pointer to the message in its source, if it is not the whole of it. */
  readonly root?: string | undefined;
  readonly connection?: ConnectionName;
  readonly flaw?: Flaw | undefined;
}

/** A finding that has no line and column yet. */
export interface Problem {
  readonly rule: string;
  readonly level: Level;
  readonly message: string;
  /** Into the message or value; absent where there is none to point into. */
  readonly pointer?: string | undefined;
  readonly from?: Side | undefined;
  readonly link?: string | undefined;
  readonly source: Source;
  /** Where in the source: a JSON Pointer, or a span of text that is not JSON. */
  readonly at: string | Span;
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

/** Reads one format. Every reader yields the same items, so that the checks never learn which it was. */
export interface Reader {
  push(line: Line): Iterable<Item>;
  end(): Iterable<Item>;
  /** Why a file of this format may hold no message. */
  readonly whyNothing?: string | undefined;
}

export function isEntry(item: Item): item is Entry {
  return "source" in item && !isProblem(item);
}

export function isProblem(item: Item): item is Problem {
  return "rule" in item;
}

/** Whether a value is meant as a JSON-RPC message or a batch of them, however faulty. */
export function looksLikeMessage(value: unknown): boolean {
  return [value].flat().some((item) => {
    const has = (key: string): boolean => valueAt(item, [key]) !== undefined;
    return has("jsonrpc") || (has("id") && ["method", "result", "error"].some(has));
  });
}
