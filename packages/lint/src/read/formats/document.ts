import { type Piece, valueIn } from "../text/values.js";
import { claudeCodeItems, isClaudeCodeLog } from "./claude-code.js";
import { harEntries, harItems } from "./har.js";
import { inspectorItems, isInspectorExport } from "./inspector.js";
import { type Item, looksLikeMessage } from "./item.js";
import { listItems } from "./transcript.js";

/** The items of a value that holds a whole conversation: an HTTP archive, a log, an Inspector export or a saved list. */
export function documentItems(piece: Piece): Item[] | undefined {
  const value = valueIn(piece);
  const entries = harEntries(value);
  if (entries) return harItems(piece.source, entries);
  if (isClaudeCodeLog(value)) return claudeCodeItems(piece.source, value);
  if (isInspectorExport(value)) return inspectorItems(piece.source, value);
  return Array.isArray(value) && looksLikeMessage(value) ? listItems(piece, value) : undefined;
}
