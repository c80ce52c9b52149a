import type { Traits } from "@mcp-schema/core";
import type { Fault, Field } from "./field.js";
import type { ErrorName, Line } from "./line.js";
import type { Connection } from "./state/connection.js";
import type { Level, Position } from "./types.js";

export const maxFindingsPerRuleAndLine = 100;

/** Falsy entries mean "nothing wrong", so that a check can be one condition. */
export type Faults = Fault | false | undefined | readonly Faults[];

/** `connection` is the state before `line`. */
export type Check = (field: Field, line: Line, connection: Connection) => Faults;

export interface Rule {
  readonly id: string;
  readonly level: Level;
  readonly summary: string;
  /** A URL, or "page#heading" of the specification where it stood first; `protocol.movedSections` follows it from there. */
  readonly source: string | ((traits: Traits) => string);
  /** It applies only to revisions with this trait. */
  readonly needs?: keyof Traits;
  /** It applies only to revisions without this trait. */
  readonly unless?: keyof Traits;
  /**
   * Checks by topic, which decides the field that a check is given:
   * - "message": every message.
   * - "request", "notification": its `params`. "result", "error": that member. "response": the message.
   *   Each can be narrowed by a method, as in "result tools/list".
   * - A definition's name, or "_meta": each such value, at any depth.
   */
  readonly on: Readonly<Record<string, Check>>;
  /** It explains why the message does not decode, and stands in for the decoder's own complaint. */
  readonly explainsInvalid?: true;
  /** More general rules, whose findings on a line give way to its own. */
  readonly replaces?: readonly string[];
  /** The error that a request earns by breaking it. */
  readonly earns?: ErrorName;
  /** Its latest fault waits for the end of the connection, and is dropped if a line like this comes first. */
  readonly withdrawnBy?: (line: Line) => boolean;
  /** Faults that only the end of the connection shows. */
  readonly atEnd?: (connection: Connection) => readonly (Fault & { readonly position: Position })[];
}

export function appliesTo({ needs, unless }: Rule, traits: Traits): boolean {
  return (!needs || traits[needs]) && !(unless && traits[unless]);
}

/** One check for several topics. */
export function each(topics: readonly string[], check: Check): Record<string, Check> {
  return Object.fromEntries(topics.map((topic) => [topic, check]));
}
