import { outlineOf } from "@mcp-schema/core/internal";
import type { Gap, Side, TranscriptLine } from "../../types.js";
import type { Source, Span } from "../text/source.js";
import { CUT_OFF, type SyntaxFault } from "../text/syntax.js";
import type { Piece } from "../text/values.js";
import type { Item } from "./item.js";
import { type ConnectionName, CUT_RULE, JSON_RULE, type Problem } from "./item.js";

/** What the text around a message says about it. */
export interface Route extends Pick<TranscriptLine, "headers" | "status" | "replyStatus"> {
  readonly from?: Side | undefined;
  readonly connection?: ConnectionName;
}

/** The items for a piece that stands where a message is due. */
export function payloadItems(piece: Piece, route: Route): Item[] {
  const { source } = piece;
  const { from, connection, ...http } = route;
  if (!piece.fault) return [{ source, message: piece.value, connection, envelope: from && { from, ...http } }];
  if (isCut(source, piece.fault)) return cutItems(source, piece.fault, "this message is cut short", route);
  return [{ ...jsonProblem(source, piece.fault), from }, { gap: gapOf(source.text, route) }];
}

/** The items for a message that was whole on the wire, and that its recorder did not keep whole. */
export function cutItems(source: Source, at: Span, cause: string, route: Route): Item[] {
  const message = `${cause}, so it was not checked; \`mcp-schema tap\` records whole messages`;
  return [
    { rule: CUT_RULE, level: "should", message, from: route.from, source, at },
    { gap: gapOf(source.text, route) },
  ];
}

export function jsonProblem(source: Source, fault: SyntaxFault): Problem {
  return { rule: JSON_RULE, level: "must", message: fault.message, source, at: fault };
}

/** Whether the text stops early, or its writer put dots for a part. */
function isCut({ text }: Source, { message, offset }: SyntaxFault): boolean {
  return message === CUT_OFF || /^(?:(?:\/[/*]|[<[(])\s*)?(?:\.\.\.|…)/.test(text.slice(offset, offset + 10));
}

/** Names the exchange only where the remains leave no doubt: a request without its id would pass for a notification. */
function gapOf(text: string, { from, connection }: Route): Gap {
  const outline = from && outlineOf(text);
  return outline?.id === undefined
    ? { from, connection }
    : { from, connection, id: outline.id, method: outline.method };
}
