import type { Extension, Protocol } from "@mcp-schema/core";
import type { Continuation, Line } from "./line.js";
import type { Rule } from "./rule.js";
import type { Connection, Tracker } from "./state/connection.js";

/** An extension that the linter knows with no option. */
export interface KnownExtension {
  readonly id: string;
  /** Of its rules in docs/library/rules.md. */
  readonly heading: string;
  readonly rules: readonly Rule[];
  /** Its methods and result types, which are decoded in its revision whether or not a peer declares it. */
  readonly definition?: Extension;
  /** What its rules remember of a connection; they read it with `connection.stateOf`. */
  readonly State?: Tracker;
  /** Its requests that open a stream of their own, whose notifications carry the request's id as `subscriptionId`. */
  readonly streams?: readonly string[];
  readonly continuationOf?: (line: Line, connection: Connection) => Continuation | undefined;
  readonly channel?: Channel;
}

/** A connection of another kind than MCP's own, recognised by a method that only its protocol has. */
export interface Channel {
  readonly protocol: Protocol;
  /** The request before which nothing of note is sent. */
  readonly opensWith: string;
  /** These run on it, with the extension's others and those of JSON-RPC and decoding. */
  readonly rules: readonly Rule[];
}
