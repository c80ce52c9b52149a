import { valueAt } from "@mcp-schema/core/internal";
import stripAnsi from "strip-ansi";
import { isBlank, type Line, NOT_TEXT } from "../text/lines.js";
import { readerByHead, readerByLine } from "./choose.js";
import type { Reader } from "./item.js";
import { CUT_RULE, type Item, isEntry, isProblem, JSON_RULE, looksLikeMessage } from "./item.js";
import { JsonReader } from "./json.js";

/** How much of a file may be read to tell its format. */
const HEAD_CHARACTERS = 2 ** 20;
/** How many items are kept from before the first message. */
const MAX_EARLY_ITEMS = 10_000;
const TOO_MANY_EARLY =
  "past the first 10,000 values that are no messages, those before the first message were not reported";

/** Reads traffic in whichever format it comes. Of a file with no message at all, it gives only faults of syntax. */
export class TrafficReader implements Reader {
  #reader: Reader | undefined;
  #head: Line[] = [];
  #filledHead: Line[] = [];
  #headCharacters = 0;
  /** Undefined from the first message on. */
  #early: Item[] | undefined = [];

  get hasTraffic(): boolean {
    return this.#early === undefined;
  }

  get whyNothing(): string | undefined {
    const [first] = this.#filledHead;
    if (!first) return "it is empty";
    if (first.fault === "encoding" || first.text.includes("\0")) return `it ${NOT_TEXT}`;
    const problem = this.#early?.find(isProblem);
    const isCut = problem?.rule === CUT_RULE;
    return this.#reader?.whyNothing ?? (problem && `it holds no ${isCut ? "whole" : "well-formed"} message`);
  }

  *push(line: Line): Generator<Item> {
    if (this.#reader) return yield* this.#read(this.#reader, line);
    this.#head.push(line);
    this.#headCharacters += line.text.length + 1;
    if (!isBlank(line)) this.#filledHead.push(withoutColours(line));
    if (mayBeManyLines(line)) return;
    const reader = readerByLine(withoutColours(line), this.#filledHead.length === 1);
    if (reader || this.#headCharacters > HEAD_CHARACTERS) yield* this.#start(reader ?? readerByHead(this.#filledHead));
  }

  *end(): Generator<Item> {
    const only = this.#head.length === 1 ? this.#head[0] : undefined;
    if (only && mayBeManyLines(only)) {
      this.#head = [];
      this.#filledHead = [];
      this.#headCharacters = 0;
      for (const [index, text] of only.text.split("\r").entries()) yield* this.push({ text, number: index + 1 });
    }
    const reader = this.#reader ?? readerByHead(this.#filledHead);
    yield* this.#start(reader);
    yield* this.#admit(reader.end());
    yield* this.#early?.filter((item) => isProblem(item) && item.rule !== CUT_RULE) ?? [];
  }

  *#start(reader: Reader): Generator<Item> {
    this.#reader = reader;
    this.#filledHead.length = Math.min(this.#filledHead.length, 1);
    for (const line of this.#head.splice(0)) yield* this.#read(reader, line);
  }

  #read(reader: Reader, line: Line): Generator<Item> {
    // Among bare messages, a colour code was on the wire.
    return this.#admit(reader.push(reader instanceof JsonReader ? line : withoutColours(line)));
  }

  *#admit(items: Iterable<Item>): Generator<Item> {
    for (const item of items) {
      if (this.#early && showsTraffic(item)) {
        yield* this.#early;
        this.#early = undefined;
      }
      if (!this.#early) yield item;
      else if (this.#early.length < MAX_EARLY_ITEMS) this.#early.push(item);
      else yield isEntry(item) ? { note: TOO_MANY_EARLY } : item;
    }
  }
}

function showsTraffic(item: Item): boolean {
  // A host's complaint is of a message that it got.
  if (isProblem(item)) return item.from !== undefined && ![CUT_RULE, JSON_RULE].includes(item.rule);
  if (!isEntry(item)) return false;
  return (
    item.envelope !== undefined ||
    looksLikeMessage(item.message) ||
    typeof valueAt(item.message, ["method"]) === "string"
  );
}

/** An event stream may end its lines with CR alone, and then comes as one line. */
function mayBeManyLines({ text, number, fault }: Line): boolean {
  return number === 1 && !fault && text.includes("\r");
}

/** What was captured from a terminal has curl's bold headers and a logger's colours. */
function withoutColours(line: Line): Line {
  return line.text.includes("\x1b") ? { ...line, text: stripAnsi(line.text) } : line;
}
