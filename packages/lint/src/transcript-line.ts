import { copyJson, JsonError } from "@mcp-schema/core";
import { isContainer, isObject } from "@mcp-schema/core/internal";
import { Field, show } from "./field.js";
import { asId, type Id } from "./id.js";
import { bytesOf, hasMoreValuesThan } from "./size.js";
import type { Gap, Side } from "./types.js";
import { formatNumber } from "./words.js";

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
  readonly from?: Side | undefined;
  readonly recorded?: Omit<Recorded, "from">;
  /** Where nothing is recorded: the message that the line may have stood for. Stray text stands for none. */
  readonly gap?: Gap | undefined;
  readonly problems: readonly string[];
  /** Why a line that may well be sound is passed over. */
  readonly passedOver?: string;
}

const FIELDS: readonly (readonly [key: string, expected: string, read: (value: unknown) => unknown])[] = [
  ["connection", "a string or a number", asConnection],
  ["from", '"client" or "server"', asSide],
  ["message", "the JSON-RPC message", (value) => value],
  ["headers", "an object", (value) => (isObject(value) ? value : undefined)],
  ["status", "an integer", readStatus],
  ["replyStatus", "an integer", readStatus],
  ["inResponseTo", "the name of a method", (value) => new Field(value).string],
];

/** What is wrong with a line's own fields. Recorders in other languages write an unset field as null. */
export function malformedFields(
  line: Readonly<Record<string, unknown>>,
  required: readonly string[],
): { key: string; message: string }[] {
  return FIELDS.filter(
    ([key, , read]) => (line[key] != null || required.includes(key)) && read(line[key]) === undefined,
  ).map(([key, expected]) => ({ key, message: `"${key}" of a transcript line must be ${expected}` }));
}

export function readTranscriptLine(line: unknown): Reading {
  if (!isObject(line)) return { gap: {}, problems: [`a transcript line is an object, not ${show(line)}`] };
  const malformed = malformedFields(line, ["message"]);
  const problems = malformed.map(({ message }) => message);
  const isMalformed = (name: string): boolean => malformed.some(({ key }) => key === name);
  // Nobody knows which connection it is missing from.
  if (isMalformed("connection")) return { gap: {}, problems };
  const connection = asConnection(line.connection);
  const from = asSide(line.from);
  const unreadable = (problem: string, gap: Gap | undefined): Reading => ({ connection, gap, problems: [problem] });

  let message: Field;
  try {
    if (hasMoreValuesThan(maxValues, line.message)) {
      const passedOver = `the message is not checked: it has more than ${formatNumber(maxValues)} values`;
      return { connection, gap: gapFor(from, new Field(line.message)), problems, passedOver };
    }
    message = new Field(line.message === undefined ? undefined : copyJson(line.message));
  } catch (error) {
    return unreadable(error instanceof JsonError ? error.message : "the message cannot be read", { from });
  }
  const gap = gapFor(from, message);
  if (isMalformed("from") || isMalformed("message")) return { connection, gap, problems };
  if (!isContainer(message.value)) {
    const isJsonText = /^[\s[]*\{/.test(message.string ?? "");
    return unreadable(`a message is an object, not ${message.shown}`, isJsonText ? gap : undefined);
  }

  const headers = readHeaders(line.headers);
  if (!headers && isObject(line.headers)) problems.push('"headers" of a transcript line must be an object of strings');
  const recorded = {
    message,
    weight: message.weight + (headers ? bytesOf([...headers]) : 0),
    headers,
    status: readStatus(line.status),
    replyStatus: readStatus(line.replyStatus),
    inResponseTo: new Field(line.inResponseTo).string,
  };
  return { connection, from, recorded, problems };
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
