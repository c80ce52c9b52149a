import type { Revision } from "@mcp-schema/all";
import type { Fault, Field } from "./field.js";
import type { Line } from "./line.js";
import type { Connection } from "./state/connection.js";
import type { Level } from "./types.js";

/** Falsy entries mean "nothing wrong", so that a check can be one condition. */
export type Faults = Fault | false | undefined | readonly Faults[];

/** `connection` is the state before `line`. */
export type Check = (field: Field, line: Line, connection: Connection) => Faults;

/** The page and heading of the specification, for each revision that has the rule. */
type Sources = Readonly<Partial<Record<Revision, string>>>;

export interface Rule {
  readonly id: string;
  readonly level: Level;
  readonly summary: string;
  readonly sources: Sources;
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
  /** The error code that a request earns by breaking it. */
  readonly earns?: number;
}

export function in2025(source: string): Sources {
  return { "2025-11-25": source };
}

export function in2026(source: string): Sources {
  return { "2026-07-28": source };
}

export function inBoth(source2025: string, source2026: string = source2025): Sources {
  return { ...in2025(source2025), ...in2026(source2026) };
}

/** One check for several topics. */
export function each(topics: readonly string[], check: Check): Record<string, Check> {
  return Object.fromEntries(topics.map((topic) => [topic, check]));
}
