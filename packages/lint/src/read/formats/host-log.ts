import type { Side } from "../../types.js";
import type { Line } from "../text/lines.js";
import type { Source } from "../text/source.js";
import { type Piece, readSource, valueIn } from "../text/values.js";
import { complaintItems } from "./complaints.js";
import type { Item, Reader } from "./item.js";
import type { LogFormat } from "./log-format.js";
import { PasteReader } from "./paste.js";
import { cutItems, payloadItems } from "./payload.js";
import { FENCE } from "./prose.js";
import { Restarts } from "./restarts.js";
import { UnreadText } from "./unread-text.js";

const MAX_COMPLAINT_LENGTH = 2 ** 20;
const JSON_FENCE = /^\s*(?:```|~~~)\s*json/i;

/** Reads a log in which each event is one line, among other text. */
export class HostLogReader implements Reader {
  readonly whyNothing: string;
  readonly #format: LogFormat;
  readonly #restarts = new Restarts();
  readonly #unreadText = new UnreadText();
  /** A report that quotes a log may give further messages in blocks of JSON. Other JSON is a server's own logging. */
  readonly #blocks = new PasteReader(this.#unreadText);
  #isInBlock = false;
  /** A complaint whose list of issues goes on in the next lines. */
  #complaint: Source | undefined;

  constructor(format: LogFormat) {
    this.#format = format;
    this.whyNothing = format.whyNothing;
  }

  *push(line: Line): Generator<Item> {
    const open = this.#complaint;
    if (open && /^(?:\s|\]|$)/.test(line.text) && open.text.length < MAX_COMPLAINT_LENGTH) {
      this.#complaint = { ...open, text: `${open.text}\n${line.text}` };
      return;
    }
    yield* this.#endComplaint();
    yield* this.#read(line);
  }

  *end(): Generator<Item> {
    yield* this.#endComplaint();
    yield* this.#blocks.end();
  }

  #endComplaint(): Item[] {
    const items = this.#complaint ? complaintItems(this.#complaint) : [];
    this.#complaint = undefined;
    return items;
  }

  #read(line: Line): Iterable<Item> {
    // A web page gives no-break spaces to whoever copies from it.
    const event = this.#format.parse(line.text.replaceAll("\u00a0", " "));
    if (!event) return this.#otherText(line);
    if (event.kind === "status") return [];
    if (event.kind === "start") return this.#restarts.restart(event.server);

    const source: Source = { text: line.text.slice(event.start, event.end), line: line.number, indent: event.start };
    if (event.kind === "message") return this.#message(readSource(source, line.fault), event, line);
    if (event.kind === "complaint") {
      this.#complaint = { ...source, text: source.text.replaceAll("\u00a0", " ") };
      return source.text.trimEnd().endsWith("[") ? [] : this.#endComplaint();
    }
    const connection = this.#restarts.current(event.server);
    if (event.kind === "stray") return payloadItems({ source, value: event.text }, { from: "server", connection });
    return cutItems(source, { offset: 0, length: source.text.length }, event.cause, { from: event.from, connection });
  }

  #message(piece: Piece, { server, from }: { server: string; from: Side }, line: Line): Item[] {
    const closed = this.#restarts.see(server, valueIn(piece));
    const route = { from, connection: this.#restarts.current(server) };
    if (!piece.fault || line.fault === "too_large") return [...closed, ...payloadItems(piece, route)];

    // A host logs what it has parsed, so a fault of syntax or encoding came in with the copying, and no peer is to blame.
    const { source, fault } = piece;
    const start = readSource({ ...source, text: source.text.slice(0, fault.offset) });
    if (start.fault) return cutItems(source, fault, `this copy of the message is damaged (${fault.message})`, route);
    this.#unreadText.see(source.text.slice(fault.offset), line.number);
    return this.#message(start, { server, from }, line);
  }

  #otherText(line: Line): Iterable<Item> {
    const wasInBlock = this.#isInBlock;
    if (FENCE.test(line.text)) this.#isInBlock = JSON_FENCE.test(line.text);
    if (wasInBlock) return this.#blocks.push(line);
    this.#unreadText.see(line.text, line.number);
    return [];
  }
}
