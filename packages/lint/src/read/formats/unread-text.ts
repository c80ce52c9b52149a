import { counted } from "../../words.js";
import { NOT_TEXT } from "../text/lines.js";
import type { Item } from "./item.js";

/** How the word reads in UTF-16, which PowerShell's `>>` appends to any file. */
const WIDE_MENTION = [..."jsonrpc"].join("\0");

/** Counts text that may be a message but was not read as one, so that the summary can say so. */
export class UnreadText {
  #count = 0;
  #firstLine = 0;
  #cause = "";

  see(text: string, line: number): void {
    if (text.includes(WIDE_MENTION)) this.#cause = `; part of the file ${NOT_TEXT}`;
    else if (!text.includes("jsonrpc")) return;
    if (this.#count++ === 0) this.#firstLine = line;
  }

  end(): Item[] {
    if (this.#count === 0) return [];
    const places = counted(this.#count, "place");
    const note = `text that mentions "jsonrpc" was not read as a message in ${places}, first on line ${this.#firstLine}`;
    return [{ note: note + this.#cause, unread: this.#count }];
  }
}
