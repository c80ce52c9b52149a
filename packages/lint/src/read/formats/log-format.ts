import type { Side } from "../../types.js";

/** What a line of a host's log says about one server. `start` and `end` are offsets in the line. */
export type LogEvent = { readonly server: string } & (
  | { readonly kind: "start" }
  | { readonly kind: "status" }
  | { readonly kind: "message"; readonly from: Side; readonly start: number; readonly end: number }
  | { readonly kind: "cut"; readonly from: Side; readonly start: number; readonly end: number; readonly cause: string }
  /** The host quotes something else that the server wrote to its standard output. */
  | { readonly kind: "stray"; readonly text: string; readonly start: number; readonly end: number }
  /** The host says what was wrong with a message that it has not logged. */
  | { readonly kind: "complaint"; readonly start: number; readonly end: number }
);

export interface LogFormat {
  /** Undefined for a line that is not this host's, or that says nothing about the connection. */
  parse(line: string): LogEvent | undefined;
  readonly whyNothing: string;
}
