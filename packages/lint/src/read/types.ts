import type { Revision } from "@mcp-schema/all";
import type { Secrets } from "../secrets/secrets.js";
import type { Level, LinterOptions, Side } from "../types.js";
import type { Place } from "./text/source.js";

export interface TextOptions extends LinterOptions {
  /** Without it, each connection's is found from its messages. */
  readonly revision?: Revision | undefined;
  /** A masker of your own, which may know of more credentials, and learns of those in the text. */
  readonly secrets?: Secrets | undefined;
}

/** A finding at its place in a text, with credentials masked. */
export interface TextFinding {
  /** Both count from 1, columns in UTF-16 units as editors do. */
  readonly line: number;
  readonly column: number;
  readonly level: Level;
  readonly rule: string;
  /** Into the message; absent for text that is no message. */
  readonly pointer?: string;
  readonly message: string;
  /** Where the text names the sender. */
  readonly from?: Side;
  readonly link?: string;
}

export interface Summary {
  /** The whole messages or values that were checked. */
  checked: number;
  errors: number;
  warnings: number;
  /** Messages that the text has only in part. They are not among `checked`. */
  cut?: number;
  /** Places where text that may be a message was not read as one. */
  unread?: number;
  /** In a file of tools: how many the `checked` values hold. */
  tools?: number;
}

/** What it takes to show a finding beside its text. */
export interface FindingContext {
  readonly place: Place;
  /** The `index` of its message. Absent for text that is no message, and where the listener takes no messages. */
  readonly index: number | undefined;
}

/** A message that was checked, with credentials masked. */
export interface CheckedMessage {
  /** Counts the checked messages, from 0. */
  readonly index: number;
  readonly line: number;
  readonly connection: string | number | undefined;
  readonly from: Side | undefined;
  readonly kind: "request" | "notification" | "result" | "error" | undefined;
  /** Its own method or, for a response, that of its request. */
  readonly method: string | undefined;
  /** As JSON text. */
  readonly id: string | undefined;
  /** The HTTP status of the reply that carried it, or of the bodiless reply to it. */
  readonly status: number | undefined;
  /** The message as indented JSON, cut with an ellipsis past `limit` characters. */
  text(limit: number): string;
}

export interface TextListener {
  finding(finding: TextFinding, context: FindingContext): void;
  /** Takes a remark on how the text was checked, such as the revision that was found. */
  note?(text: string): void;
  /** Comes before the message's findings, some of which only a later message reveals. */
  message?(message: CheckedMessage): void;
}

/** Checks one text that comes in pieces. Both methods throw an `McpSchemaError` for a text that cannot be checked. */
export interface TextLinter {
  /** A piece may end anywhere. Bytes are UTF-8, and must not be changed afterwards. */
  write(piece: string | Uint8Array): void;
  end(): void;
  /** The counts so far. */
  readonly summary: Readonly<Summary>;
  /** Whether the text had tools to hold to the limits of `hosts`. */
  readonly hasTools: boolean;
  /** That of the first connection to have one. */
  readonly revision: Revision | undefined;
}
