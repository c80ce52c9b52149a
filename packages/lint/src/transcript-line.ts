import { copyJson, JsonError } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/internal";
import { Field, show } from "./field.js";
import { asId, type Id } from "./id.js";
import { bytesOf, hasMoreValuesThan } from "./size.js";
import type { Gap, Side } from "./types.js";

const maxValues = 2_000_000;

/** A transcript line in a private copy that rules can trust. */
export interface Recorded {
  readonly from: Side;
  /** An object, or the list of a batch. */
  readonly message: Field;
  /** The bytes that the line takes. */
  readonly weight: number;
  /** By lower-case name. */
  readonly headers: ReadonlyMap<string, string> | undefined;
  readonly status: number | undefined;
  readonly replyStatus: number | undefined;
  readonly inResponseTo: string | undefined;
}

export interface Reading {
  readonly connection?: Id | undefined;
  readonly recorded?: Recorded;
  /** Where nothing is recorded: the message that the line may have stood for. Stray text stands for none. */
  readonly gap?: Gap | undefined;
  readonly problems: readonly string[];
  /** Why a line that may well be sound is passed over. */
  readonly passedOver?: string;
}

export function readTranscriptLine(line: unknown): Reading {
  if (!isObject(line)) return { gap: {}, problems: [`a transcript line is an object, not ${show(line)}`] };
  const problems: string[] = [];
  const optional = <T>(key: string, expected: string, read: (value: unknown) => T | undefined): T | undefined => {
    // Recorders in other languages write an unset field as null.
    if (line[key] === undefined || line[key] === null) return undefined;
    const value = read(line[key]);
    if (value === undefined) problems.push(`the line's "${key}" must be ${expected}`);
    return value;
  };
  const connection = optional("connection", "a string or a number", asConnection);
  const from = asSide(line.from);
  const unreadable = (problem: string, gap: Gap | undefined): Reading => ({ connection, gap, problems: [problem] });
  // Nobody knows which connection it is missing from.
  if (problems.length > 0) return { gap: {}, problems };

  let message: unknown;
  try {
    if (hasMoreValuesThan(maxValues, line.message)) {
      const passedOver = `the message is not checked: it has more than ${maxValues.toLocaleString("en")} values`;
      return { connection, gap: gapFor(from, new Field(line.message)), problems, passedOver };
    }
    message = line.message === undefined ? undefined : copyJson(line.message);
  } catch (error) {
    return unreadable(error instanceof JsonError ? error.message : "the message cannot be read", { from });
  }
  const field = new Field(message);
  const gap = gapFor(from, field);
  if (!from) return unreadable(`the line's "from" is ${show(line.from)}; it must be "client" or "server"`, gap);
  if (message === undefined) return unreadable('the line has no "message"', gap);
  if (typeof message !== "object" || message === null) {
    const isJsonText = /^[\s[]*\{/.test(field.string ?? "");
    return unreadable(`a message is an object, not ${show(message)}`, isJsonText ? gap : undefined);
  }

  const headers = optional("headers", "an object of strings", readHeaders);
  const recorded: Recorded = {
    from,
    message: field,
    weight: field.weight + (headers ? bytesOf([...headers]) : 0),
    headers,
    status: optional("status", "an integer", readStatus),
    replyStatus: optional("replyStatus", "an integer", readStatus),
    inResponseTo: optional("inResponseTo", "a string", (value) => new Field(value).string),
  };
  return { connection, recorded, problems };
}

function gapFor(from: Side | undefined, message: Field): Gap {
  return { from, id: asId(message.get("id").value), method: message.get("method").string };
}

export function asSide(value: unknown): Side | undefined {
  return value === "client" || value === "server" ? value : undefined;
}

export function asConnection(value: unknown): Id | undefined {
  return typeof value === "string" || typeof value === "number" ? value : undefined;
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
