import { isObject } from "@mcp-schema/core/internal";
import { asConnection, malformedFields } from "../../transcript-line.js";
import type { TranscriptLine } from "../../types.js";
import { partsOf } from "../text/source.js";
import { CUT_OFF } from "../text/syntax.js";
import { type Piece, valueIn } from "../text/values.js";
import { type ConnectionName, type Item, TRANSCRIPT_RULE } from "./item.js";
import { cutItems, jsonProblem } from "./payload.js";

/** Stray text hides no message, so it excuses nothing that follows. */
const HOLDS_MESSAGE = /"(method|result|error)"/;
/** How `tap` and `proxy` start a line. Each writes whole lines unless the disk fills up or the machine stops. */
const RECORDED_LINE = /^\{"from":"\w+","connection":"(?:host |server )?\d{4}-\d\d-\d\dT/;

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
  if (piece.fault?.message === CUT_OFF && RECORDED_LINE.test(source.text)) {
    return cutItems(source, piece.fault, "the run that recorded this line ended within it", {});
  }
  if (piece.fault) return [jsonProblem(source, piece.fault), ...gaps()];

  const { value } = piece;
  if (!isTranscriptLine(value)) return [{ source, message: value }];
  const connection = asConnection(value.connection);
  const [malformed] = malformedFields(value, ["from", "message"]);
  if (malformed) {
    const { key, message } = malformed;
    return [{ rule: TRANSCRIPT_RULE, level: "must", message, source, at: `/${key}` }, ...gaps(connection)];
  }
  const { message, from, headers, status, replyStatus, inResponseTo } = value as unknown as TranscriptLine;
  return [
    { source, message, root: "/message", connection, envelope: { from, headers, status, replyStatus, inResponseTo } },
  ];
}
