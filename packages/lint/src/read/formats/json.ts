import { toolsIn } from "../../tool-file.js";
import type { Line } from "../text/lines.js";
import { type Piece, ValueReader, valueIn } from "../text/values.js";
import { claudeCode, isClaudeCodeLog } from "./claude-code.js";
import { documentItems } from "./document.js";
import { harEntries } from "./har.js";
import type { Reader } from "./item.js";
import { type Item, looksLikeMessage } from "./item.js";
import { transcriptItems } from "./transcript.js";

/** Reads a file that is nothing but JSON: a transcript, bare messages or one document. */
export class JsonReader implements Reader {
  whyNothing: string | undefined;
  readonly #values = new ValueReader();
  /** A list of messages is a saved conversation if it is the whole file, and a batch if it is one value of several. */
  #loneList: Piece | undefined;
  #isFirst = true;

  *push(line: Line): Generator<Item> {
    for (const piece of this.#values.push(line)) yield* this.#itemsOf(piece);
  }

  *end(): Generator<Item> {
    for (const piece of this.#values.end()) yield* this.#itemsOf(piece);
    if (this.#loneList) yield* documentItems(this.#loneList) ?? [];
  }

  *#itemsOf(piece: Piece): Generator<Item> {
    if (this.#loneList) yield* transcriptItems(this.#loneList);
    const value = valueIn(piece);
    const isList = Array.isArray(value) && looksLikeMessage(value.filter((item) => !item?.direction));
    this.#loneList = isList && this.#isFirst ? piece : undefined;
    if (this.#isFirst && toolsIn(value)?.length)
      this.whyNothing = "it holds tools and no messages, and `mcp-schema validate` checks those";
    if (harEntries(value)) this.whyNothing = "no request in this HTTP archive carries an MCP message";
    if (this.#isFirst && isClaudeCodeLog(value)) this.whyNothing = claudeCode.whyNothing;
    this.#isFirst = false;
    if (!this.#loneList) yield* (isList ? undefined : documentItems(piece)) ?? transcriptItems(piece);
  }
}
