import { isObject } from "@mcp-schema/core/internal";
import { SIDES } from "../../line.js";
import { asConnection, malformedFields } from "../../transcript-line.js";
import type { TranscriptLine } from "../../types.js";
import { partsOf } from "../text/source.js";
import { CUT_OFF } from "../text/syntax.js";
import { type Piece, valueIn } from "../text/values.js";
import { type ConnectionName, type Item, TRANSCRIPT_RULE } from "./item.js";
import { cutItems, jsonProblem } from "./payload.js";

/** A broken line counts as a gap only if it may have been a message. Stray text must not silence later findings. */
const HOLDS_MESSAGE = /"(method|result|error)"/;
/** How `tap` and `proxy` start a line, with 0 for each digit. Only a full disk or a machine that stops tears one. */
const RECORDED_STARTS = SIDES.flatMap((from) =>
  ["", "host ", "server "].map((side) => `{"from":"${from}","connection":"${side}0000-00-00T`),
);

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

/** Any object starts with `{"`, so that much shows nothing. */
function isRecorded(text: string): boolean {
  const head = text.slice(0, 64).trimEnd().replace(/\d/g, "0");
  return head.length > 2 && RECORDED_STARTS.some((start) => head.startsWith(start) || start.startsWith(head));
}

function lineItems(piece: Piece): Item[] {
  const { source } = piece;
  const gaps = (connection?: ConnectionName): Item[] =>
    HOLDS_MESSAGE.test(source.text) ? [{ gap: { connection } }] : [];
  if (piece.fault?.message === CUT_OFF && isRecorded(source.text)) {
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
