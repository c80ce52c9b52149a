import { copyJson, JsonError } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/codegen";
import { Field, show } from "./field.js";
import type { Side } from "./types.js";

/** A transcript line in a private copy that rules can trust. */
export interface Recorded {
  readonly from: Side;
  readonly message: Field;
  /** By lower-case name. */
  readonly headers: ReadonlyMap<string, string> | undefined;
  readonly status: number | undefined;
  readonly replyStatus: number | undefined;
  readonly inResponseTo: string | undefined;
}

export interface Reading {
  readonly recorded?: Recorded;
  readonly problems: readonly string[];
}

export function readTranscriptLine(line: unknown): Reading {
  if (!isObject(line)) return { problems: [`a transcript line is an object, not ${show(line)}`] };
  const { from } = line;
  if (from !== "client" && from !== "server") {
    return { problems: [`the line's "from" is ${show(from)}; it must be "client" or "server"`] };
  }
  if (line.message === undefined) return { problems: ['the line has no "message"'] };
  let message: unknown;
  try {
    message = copyJson(line.message);
  } catch (error) {
    return { problems: [error instanceof JsonError ? error.message : "the message cannot be read"] };
  }
  if (Array.isArray(message)) return { problems: ["a message is one object; this revision has no batches"] };
  if (!isObject(message)) return { problems: [`a message is an object, not ${show(message)}`] };

  const problems: string[] = [];
  const optional = <T>(key: string, expected: string, read: (value: unknown) => T | undefined): T | undefined => {
    if (line[key] === undefined) return undefined;
    const value = read(line[key]);
    if (value === undefined) problems.push(`the line's "${key}" must be ${expected}`);
    return value;
  };
  const recorded: Recorded = {
    from,
    message: new Field(message),
    headers: optional("headers", "an object of strings", readHeaders),
    status: optional("status", "an integer", readStatus),
    replyStatus: optional("replyStatus", "an integer", readStatus),
    inResponseTo: optional("inResponseTo", "a string", (value) => new Field(value).string),
  };
  return { recorded, problems };
}

function readStatus(value: unknown): number | undefined {
  return Number.isInteger(value) ? (value as number) : undefined;
}

function readHeaders(headers: unknown): Map<string, string> | undefined {
  if (!isObject(headers)) return undefined;
  const byName = new Map<string, string>();
  for (const [name, value] of headers instanceof Headers ? headers : Object.entries(headers)) {
    if (value === undefined) continue;
    const values: unknown[] = [byName.get(name.toLowerCase()) ?? [], value].flat();
    if (!values.every((item) => typeof item === "string")) return undefined;
    byName.set(name.toLowerCase(), values.join(", "));
  }
  return byName;
}
