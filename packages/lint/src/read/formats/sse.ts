import { createParser } from "eventsource-parser";
import { MAX_BYTES } from "../text/lines.js";
import type { Fragment, Source } from "../text/source.js";
import { MORE_FOLLOWS } from "../text/syntax.js";
import { type Piece, readSource } from "../text/values.js";

export const SSE_FIELD = /^\s*(?:data|event|id|retry):/;

export interface SseEvent {
  /** Undefined where the event names none. */
  readonly type: string | undefined;
  readonly piece: Piece;
}

/** Gathers the lines of an event stream into events, each of which knows where its data stands. */
export class SseReader {
  readonly #events: SseEvent[] = [];
  readonly #parser = createParser({ onEvent: ({ event, data }) => this.#dispatch(event, data) });
  #start: Omit<Fragment, "text"> | undefined;
  #size = 0;

  /** A blank line ends an event. */
  push({ text, line, indent = 0, isDecoded, fault }: Fragment): SseEvent[] {
    const field = text.trimStart();
    const lead = /^\s*data: ?/.exec(text)?.[0];
    if (lead !== undefined) {
      this.#start ??= { line, indent: indent + (isDecoded ? 0 : lead.length), isDecoded };
      this.#size += text.length;
      if (fault || this.#size > MAX_BYTES) this.#start = { ...this.#start, fault: fault ?? "too_large" };
    }
    if (lead === undefined || this.#size <= MAX_BYTES) this.#parser.feed(`${field}\n`);
    if (field === "") {
      this.#start = undefined;
      this.#size = 0;
    }
    return this.#events.splice(0);
  }

  /** Whoever copies a stream often leaves out its last blank line. */
  end(): SseEvent[] {
    return this.push({ text: "", line: 0 });
  }

  #dispatch(type: string | undefined, data: string): void {
    if (!this.#start || data.trim() === "") return;
    const { line, indent = 0, isDecoded, fault } = this.#start;
    // Spaces in place of each later `data:` keep the columns.
    const text = isDecoded ? data : data.replaceAll("\n", `\n${" ".repeat(indent)}`);
    this.#events.push({ type: type?.trim(), piece: readData({ text, line, indent, isDecoded }, fault) });
  }
}

function readData(source: Source, fault: Fragment["fault"]): Piece {
  const piece = readSource(source, fault);
  if (piece.fault?.message !== MORE_FOLLOWS) return piece;
  const message = "more follows the end of the message; an event holds one, and ends at a blank line";
  return { source, fault: { ...piece.fault, message } };
}

/** Other types carry the address for posts, or keep the stream alive. */
export function carriesMessage({ type }: SseEvent): boolean {
  return type === undefined || type === "message";
}
