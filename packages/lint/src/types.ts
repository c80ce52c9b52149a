import type { Revision } from "@mcp-schema/all";
import type { Extension, Side } from "@mcp-schema/core";

export type { Side };
export type Level = "must" | "should";

/** One message of a connection, with what is known about how it travelled. */
export interface TranscriptLine {
  /** Where it is left out, the method or the id tells the sender. */
  readonly from?: Side | undefined;
  /** The JSON-RPC message as a parsed value or a record, not as text. */
  readonly message: unknown;
  /** The HTTP headers that came with the message. Names are read in any letter case. */
  readonly headers?: Headers | Readonly<Record<string, string | readonly string[] | undefined>> | undefined;
  /** The HTTP status of the reply that carried this server message. */
  readonly status?: number | undefined;
  /** The HTTP status of the bodiless reply to this client message. */
  readonly replyStatus?: number | undefined;
  /** The method that a result answers, where its request is not in the transcript. */
  readonly inResponseTo?: string | undefined;
  /** Lines of different connections are linted apart. */
  readonly connection?: string | number | undefined;
}

/** A message that was sent but cannot be given, with whatever is known of it. The more is known, the less is in doubt. */
export interface Gap {
  readonly from?: Side | undefined;
  /** Without it, the message may be missing from any connection. */
  readonly connection?: string | number | undefined;
  /** Alone for a response, and with `method` for a request. */
  readonly id?: string | number | undefined;
  readonly method?: string | undefined;
}

/** A pushed line: its count from 0, and the caller's own mark for it. */
export interface Position {
  readonly index: number;
  readonly mark?: unknown;
}

export interface Finding<Mark = unknown> {
  /** An `id` from `rules`. */
  readonly rule: string;
  readonly level: Level;
  /** The pushed line that the finding is about, counted from 0. It can be earlier than the line that revealed it. */
  readonly index: number;
  /** A JSON Pointer into that line's `message`; empty for the whole message, its headers or its status. */
  readonly pointer: string;
  readonly message: string;
  /** What the caller pushed with that line, if anything. */
  readonly mark?: Mark;
  /** For a host's limit, which `rules` does not list: the host's own page about it. */
  readonly link?: string;
}

export interface LinterOptions {
  /** The hosts whose limits listed tools are held to, by their names in `@mcp-schema/tools`. */
  readonly hosts?: readonly string[] | undefined;
  /** The sender of the lines that name none. */
  readonly from?: Side | undefined;
  /** Ids of rules to leave unreported. An unknown id throws. */
  readonly off?: readonly string[] | undefined;
  /** Third parties' extensions, whose messages are then checked too. The official ones need no mention. */
  readonly extensions?: readonly Extension[] | undefined;
  /** The older version that the traffic speaks, such as "2025-03-26", in case it has no handshake to say so. */
  readonly version?: string | undefined;
}

/** Follows the connections of one transcript, which may have gaps. */
export interface Linter<Mark = unknown> {
  /**
   * Takes the next line in wire order and returns what it reveals. A malformed line is a finding, not an exception.
   * Each finding about this line carries `mark`, such as a line number or a time.
   */
  push(line: TranscriptLine, mark?: Mark): Finding<Mark>[];
  /** Notes that a message is missing here, so that nothing is blamed that it could explain. It takes no `index`. */
  skip(gap?: Gap): void;
  /** Returns the findings that a later line could still have excused. */
  end(): Finding<Mark>[];
}

export interface RuleInfo {
  readonly id: string;
  readonly level: Level;
  readonly summary: string;
  readonly revisions: readonly Revision[];
  /** Where the specification says so, for each of `revisions`. */
  readonly links: Readonly<Partial<Record<Revision, string>>>;
}
