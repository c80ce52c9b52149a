import { quote } from "@mcp-schema/core";
import { keysOf, valueAt } from "@mcp-schema/core/internal";
import type { TextFinding } from "../read/types.js";

/** The members that hold a word of the protocol, which says nothing of a server's data. */
const PROTOCOL_WORD = /^(type|role|level|mode|format|mimeType|resultType|cacheScope|progressToken)$/;

/** A finding's text without the string of `message` that it points at. The place and the fault are enough to mend it. */
export function withoutContents({ message: text, pointer = "" }: TextFinding, message: unknown): string {
  const keys = keysOf(pointer);
  if (PROTOCOL_WORD.test(keys.at(-1) ?? "") && !keys.includes("structuredContent")) return text;
  const value = valueAt(message, keys);
  if (typeof value !== "string") return text;
  const quoted = quote(value);
  // The masker may have put stars in place of some characters.
  const isQuotedAt = (start: number): boolean =>
    quoted.split("").every((char, index) => [char, "*"].includes(text.charAt(start + index)));
  const start = [...text.matchAll(/"/g)].findLast(({ index }) => isQuotedAt(index))?.index;
  return start === undefined ? text : `${text.slice(0, start)}a string (not shown)${text.slice(start + quoted.length)}`;
}
