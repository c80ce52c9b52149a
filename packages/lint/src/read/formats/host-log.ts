import type { Side } from "../../types.js";
import type { Line } from "../text/lines.js";
import type { Source } from "../text/source.js";
import { type Piece, readSource, valueIn } from "../text/values.js";
import type { Item, Reader } from "./item.js";
import { PassedOver } from "./passed-over.js";
import { PasteReader } from "./paste.js";
import { cutItems, payloadItems } from "./payload.js";
import { FENCE } from "./prose.js";
import { Restarts } from "./restarts.js";

/** What a line of a host's log says about one server. `start` and `end` are offsets in the line. */
export type LogEvent = { readonly server: string } & (
  | { readonly kind: "start" }
  | { readonly kind: "status" }
  | { readonly kind: "message"; readonly from: Side; readonly start: number; readonly end: number }
  | { readonly kind: "cut"; readonly from: Side; readonly start: number; readonly end: number; readonly cause: string }
  /** The host quotes something else that the server wrote to its standard output. */
  | { readonly kind: "stray"; readonly text: string; readonly start: number; readonly end: number }
);

export interface LogFormat {
  /** Undefined for a line that is not this host's, or that says nothing about the connection. */
  parse(line: string): LogEvent | undefined;
  readonly whyNothing: string;
}

const JSON_FENCE = /^\s*(?:```|~~~)\s*json/i;

/** Reads a log in which each event is one line, among other text. */
export class HostLogReader implements Reader {
  readonly whyNothing: string;
  readonly #format: LogFormat;
  readonly #restarts = new Restarts();
  readonly #passedOver = new PassedOver();
  /** A report that quotes a log may give further messages in blocks of JSON. Other JSON is a server's own logging. */
  readonly #blocks = new PasteReader(this.#passedOver);
  #isInBlock = false;

  constructor(format: LogFormat) {
    this.#format = format;
    this.whyNothing = format.whyNothing;
  }

  push(line: Line): Iterable<Item> {
    // A web page gives no-break spaces to whoever copies from it.
    const event = this.#format.parse(line.text.replaceAll("\u00a0", " "));
    if (!event) return this.#otherText(line);
    if (event.kind === "status") return [];
    if (event.kind === "start") return this.#restarts.restart(event.server);

    const source: Source = { text: line.text.slice(event.start, event.end), line: line.number, indent: event.start };
    if (event.kind === "message") return this.#message(readSource(source, line.fault), event, line);
    const connection = this.#restarts.current(event.server);
    if (event.kind === "stray") return payloadItems({ source, value: event.text }, { from: "server", connection });
    return cutItems(source, { offset: 0, length: source.text.length }, event.cause, { from: event.from, connection });
  }

  end(): Iterable<Item> {
    return this.#blocks.end();
  }

  #message(piece: Piece, { server, from }: { server: string; from: Side }, line: Line): Item[] {
    const closed = this.#restarts.see(server, valueIn(piece));
    const route = { from, connection: this.#restarts.current(server) };
    if (!piece.fault || line.fault === "too_large") return [...closed, ...payloadItems(piece, route)];

    // A host logs what it has parsed, so a fault of syntax or encoding came in with the copying, and no peer is to blame.
    const { source, fault } = piece;
    const start = readSource({ ...source, text: source.text.slice(0, fault.offset) });
    if (start.fault) return cutItems(source, fault, `this copy of the message is damaged (${fault.message})`, route);
    this.#passedOver.see(source.text.slice(fault.offset), line.number);
    return this.#message(start, { server, from }, line);
  }

  #otherText(line: Line): Iterable<Item> {
    const wasInBlock = this.#isInBlock;
    if (FENCE.test(line.text)) this.#isInBlock = JSON_FENCE.test(line.text);
    if (wasInBlock) return this.#blocks.push(line);
    this.#passedOver.see(line.text, line.number);
    return [];
  }
}
