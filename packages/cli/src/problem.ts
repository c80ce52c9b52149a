import type { Source } from "./input/source.js";
import type { Side } from "./traffic/entry.js";

/** One thing that is wrong in the input. */
export interface Problem {
  readonly rule: string;
  readonly level: "must" | "should";
  readonly message: string;
  /** Into the message or value; absent where there is none to point into. */
  readonly pointer?: string | undefined;
  readonly from?: Side | undefined;
  readonly link?: string | undefined;
  readonly source: Source;
  /** Where in the source: a JSON Pointer, or a span of text that is not JSON. */
  readonly at: string | Span;
}

export interface Span {
  readonly offset: number;
  readonly length: number;
}

/** Takes what a check has to say. */
export interface Listener {
  problems(problems: readonly Problem[]): void;
  note(text: string): void;
}

export function specificationLink(revision: string, page: string): string {
  return `https://modelcontextprotocol.io/specification/${revision}/${page}`;
}
