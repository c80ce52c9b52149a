import type { Line } from "../text/lines.js";
import { after, type Fragment } from "../text/source.js";
import type { Piece } from "../text/values.js";
import { CurlExchanges, STATUS_LINE } from "./curl.js";
import { CURL_COMMAND, CurlCommand } from "./curl-command.js";
import { documentItems } from "./document.js";
import type { Reader } from "./item.js";
import { type Item, looksLikeMessage } from "./item.js";
import { EmbeddedValue, FENCE, startOfValue } from "./prose.js";
import { carriesMessage, SSE_FIELD, type SseEvent, SseReader } from "./sse.js";
import { isTranscriptLine, transcriptItems } from "./transcript.js";
import { UnreadText } from "./unread-text.js";

/** curl draws its meter without a line break, so output may follow it on the line. */
const PROGRESS_METER = /^(?:[\r\d .kMG]{1,80}(?:[-\d]{1,2}:[-\d]{2}:[-\d]{2} +){3}[\d.]+[kMG]?)+/;
const QUOTATION = /^(?:> ?){1,8}/;
/** In a shell command or a program, JSON inside a line is no traffic. */
const CODE_FENCE = /^\s*(?:```|~~~)\s*(?!json|te?xt|log|http|plain)\w/i;
const NAMES_JSONRPC = /["“]jsonrpc["”]/;

/** Reads what people paste into a report: curl commands and their output, event streams, and JSON between prose. */
export class PasteReader implements Reader {
  readonly #exchanges = new CurlExchanges();
  readonly #stream = new SseReader();
  readonly #unreadText: UnreadText;
  #command: CurlCommand | undefined;
  #value: EmbeddedValue | undefined;
  #isValueInLine = false;
  #isInCode = false;

  constructor(unreadText = new UnreadText()) {
    this.#unreadText = unreadText;
  }

  get whyNothing(): string | undefined {
    const status = this.#exchanges.lastStatus ?? 0;
    return status >= 300 ? `the reply has HTTP status ${status}, and holds no JSON-RPC message` : undefined;
  }

  *push({ text, number, fault }: Line): Generator<Item> {
    let rest: Fragment | undefined = { text, line: number, fault };
    // A body without a last line break shares its line with what the terminal shows next.
    while (rest) rest = yield* this.#take(rest);
  }

  *end(): Generator<Item> {
    yield* this.#endCommand();
    yield* this.#endValue();
    yield* this.#events(this.#stream.end());
    yield* this.#exchanges.close();
    yield* this.#unreadText.end();
  }

  /** Reads the start of a fragment, and gives what is left to read. */
  *#take(whole: Fragment): Generator<Item, Fragment | undefined> {
    const fragment = after(whole, (PROGRESS_METER.exec(whole.text) ?? QUOTATION.exec(whole.text))?.[0].length ?? 0);
    const { text } = fragment;
    if (this.#command && !FENCE.test(text) && !STATUS_LINE.test(text)) {
      if (!this.#command.push(fragment)) yield* this.#endCommand();
      return undefined;
    }
    yield* this.#endCommand();
    if (this.#value) {
      const rest = this.#value.push(fragment);
      if (rest) yield* this.#endValue();
      return rest?.text.trim() ? rest : undefined;
    }
    if (!STATUS_LINE.test(text) && !FENCE.test(text)) {
      const items = this.#exchanges.push(text);
      if (items) return void (yield* items);
      if (SSE_FIELD.test(text) || /^\s*(?::|$)/.test(text))
        return void (yield* this.#events(this.#stream.push(fragment)));
    }
    yield* this.#events(this.#stream.end());
    return yield* this.#begin(fragment);
  }

  /** Reads a line that continues nothing. */
  *#begin(fragment: Fragment): Generator<Item, Fragment | undefined> {
    const { text } = fragment;
    if (STATUS_LINE.test(text)) return void (yield* this.#exchanges.push(text) ?? []);
    if (FENCE.test(text)) {
      this.#isInCode = CODE_FENCE.test(text);
      if (this.#exchanges.isInReply) yield* this.#exchanges.close();
    }
    const prompt = CURL_COMMAND.exec(text)?.[0];
    if (prompt !== undefined) {
      const start = after(fragment, prompt.length);
      this.#command = new CurlCommand(start);
      return start;
    }
    const offset = startOfValue(text, !this.#isInCode && !/^\s*\$ /.test(text));
    this.#unreadText.see(text.slice(0, offset), fragment.line);
    if (offset === undefined) return undefined;
    const margin = text.search(/\S/);
    const start = after(fragment, offset);
    this.#value = new EmbeddedValue(start, margin);
    this.#isValueInLine = offset > margin;
    return start;
  }

  *#endCommand(): Generator<Item> {
    if (!this.#command) return;
    const { text, line } = this.#command.source;
    const request = this.#command.read(this.#exchanges.server);
    if (typeof request.body !== "object") this.#unreadText.see(text, line);
    yield* this.#exchanges.command(request);
    this.#command = undefined;
  }

  *#endValue(): Generator<Item> {
    if (this.#value) yield* this.#itemsOf(this.#value.read());
    this.#value = undefined;
  }

  #itemsOf(piece: Piece): Item[] {
    const { text, line } = piece.source;
    const isExpected = !this.#isValueInLine && this.#exchanges.expectsMessage();
    if (!piece.fault && !this.#exchanges.isInReply) {
      const document = documentItems(piece);
      if (document) return document;
      if (isTranscriptLine(piece.value) && "from" in piece.value && "message" in piece.value)
        return transcriptItems(piece);
    }
    if (isExpected || (piece.fault ? NAMES_JSONRPC.test(text) : looksLikeMessage(piece.value))) {
      return this.#exchanges.message(piece, false);
    }
    this.#unreadText.see(text, line);
    return [];
  }

  *#events(events: readonly SseEvent[]): Generator<Item> {
    for (const event of events) {
      const { text, line } = event.piece.source;
      // A line of prose may start with "data:" too.
      const isMeant = event.type !== undefined || /^\s*[{[]/.test(text);
      if (isMeant && carriesMessage(event)) yield* this.#exchanges.message(event.piece, true);
      else this.#unreadText.see(text, line);
    }
  }
}
