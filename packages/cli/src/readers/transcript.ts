import { isObject } from "@mcp-schema/core/internal";
import type { TranscriptLine } from "@mcp-schema/lint";
import { partsOf } from "../input/source.js";
import { type Piece, valueIn } from "../input/values.js";
import { type ConnectionName, TRANSCRIPT_RULE } from "../problem.js";
import { type Item, SIDES, type Side } from "../traffic/entry.js";
import { jsonProblem } from "./payload.js";

const FIELDS: readonly (readonly [key: string, due: string, holds: (value: unknown) => boolean])[] = [
  ["from", '"client" or "server"', (value) => SIDES.includes(value as Side)],
  ["message", "the JSON-RPC message", (value) => value !== undefined],
  ["headers", "an object", (value) => value == null || isObject(value)],
  ["status", "an integer", (value) => value == null || Number.isInteger(value)],
  ["replyStatus", "an integer", (value) => value == null || Number.isInteger(value)],
  ["inResponseTo", "the name of a method", (value) => value == null || typeof value === "string"],
  ["connection", "a string or a number", (value) => value == null || isName(value)],
];

/** Stray text hides no message, so it excuses nothing that follows. */
const HOLDS_MESSAGE = /"(method|result|error)"/;

/** Takes a piece as a transcript line or a list of them, or else as a bare message. Any other list is a batch. */
export function transcriptItems(piece: Piece): Item[] {
  const list = valueIn(piece);
  return Array.isArray(list) && isTranscriptLine(list[0]) ? listItems(piece, list) : lineItems(piece);
}

/** Takes each member of a list as a transcript line or a bare message. */
export function listItems({ source }: Piece, list: readonly unknown[]): Item[] {
  const pointers = list.map((_, index) => `/${index}`);
  return partsOf(source, pointers).flatMap((part, index) => lineItems({ source: part, value: list[index] }));
}

export function isTranscriptLine(value: unknown): value is Record<string, unknown> {
  if (!isObject(value) || "jsonrpc" in value || "method" in value) return false;
  return "from" in value || isObject(value.message);
}

function lineItems(piece: Piece): Item[] {
  const { source } = piece;
  const gaps = (connection?: ConnectionName): Item[] =>
    HOLDS_MESSAGE.test(source.text) ? [{ gap: { connection } }] : [];
  if (piece.fault) return [jsonProblem(source, piece.fault), ...gaps()];

  const { value } = piece;
  if (!isTranscriptLine(value)) return [{ source, message: value }];
  for (const [key, due, holds] of FIELDS) {
    if (!holds(value[key])) {
      const message = `"${key}" of a transcript line must be ${due}`;
      const connection = isName(value.connection) ? value.connection : undefined;
      return [{ rule: TRANSCRIPT_RULE, level: "must", message, source, at: `/${key}` }, ...gaps(connection)];
    }
    // Recorders in other languages write null for what they do not have.
    if (value[key] === null && key !== "message") delete value[key];
  }
  return [{ source, message: value.message, envelope: value as unknown as TranscriptLine }];
}

function isName(value: unknown): value is string | number {
  return typeof value === "string" || typeof value === "number";
}
