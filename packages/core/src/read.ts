// What generated readers are built from. A reader returns its hydrated value, or undefined for a value that it refuses.
// It may freeze its input but never changes it, since a union's next member and the explanation read it again.
// The hottest helpers spell out their type tests: each nested call uses up what V8 is willing to inline.
import { JsonError } from "./errors.js";
import { isUnsafe } from "./json/digits.js";
import { type Container, owns } from "./json/value.js";
import { type Known, learnMembers } from "./known.js";
import { tooDeep, UNLIMITED } from "./options.js";

/** Shared by installed copies of core, so that one can run the readers of an extension that brings another. */
export const BUILD: unique symbol = Symbol.for("mcp-schema.build");

export interface Pass {
  /** Set when the input is plain JSON of our own, to freeze and hydrate. Unset when the caller's value is only checked. */
  readonly build: typeof BUILD | undefined;
  /** An unsafe integer was seen, so there may be digits to keep. */
  unsafe: boolean;
  /** How many more values a check may visit: shared references could make it endless. */
  budget: number;
  /** Set when parts of the input come from records. Their depth has been checked. */
  readonly known: Known | undefined;
}

/** `room` is how many more containers may nest, this value included. */
export type Reader = (input: unknown, room: number, pass: Pass) => unknown;

/** A record class as its reader sees it. */
export type Builder = new (source: Container, pass: Pass) => Container;

export function newPass(build: Pass["build"], budget: number, known?: Known): Pass {
  return { build, unsafe: false, budget, known };
}

/** The record of this class that the input already is the source of, if there is one. */
export function reuse(input: unknown, Class: object, pass: Pass): unknown {
  const record = pass.known?.get(input as object);
  return record?.constructor === Class ? record : undefined;
}

/** Whether the input is an object that a reader may go through. */
export function enter(input: unknown, room: number, pass: Pass): input is Container {
  if (typeof input !== "object" || input === null || Array.isArray(input)) return false;
  if (room < 1) tooDeep();
  if (pass.known) learnMembers(pass.known, input as Container);
  return pass.build !== undefined || (--pass.budget > 0 && Object.getPrototypeOf(input) === Object.prototype);
}

export function readNumber(input: unknown, _room: number, pass: Pass): unknown {
  if (typeof input !== "number") return;
  if (isUnsafe(input)) {
    if (!Number.isFinite(input)) throw new JsonError("not_json", "a number is too large to represent");
    pass.unsafe = true;
  }
  return input;
}

export function readString(input: unknown): unknown {
  return typeof input === "string" ? input : undefined;
}

/** Any JSON value. */
export function readAny(input: unknown, room: number, pass: Pass): unknown {
  if (typeof input === "string" || typeof input === "boolean" || input === null) return input;
  if (typeof input !== "object") return readNumber(input, room, pass);
  return pass.build ? freezeDeep(input as Container, room, pass) : checkDeep(input as Container, room, pass);
}

/** Any JSON object. */
export function readObject(input: unknown, room: number, pass: Pass): unknown {
  if (typeof input !== "object" || input === null || Array.isArray(input)) return;
  return pass.build ? freezeDeep(input as Container, room, pass) : checkDeep(input as Container, room, pass);
}

function freezeDeep(input: Container, room: number, pass: Pass): Container {
  // Readers freeze a container only once all of it is checked and frozen.
  if (pass.known && Object.isFrozen(input)) return input;
  if (room < 1) tooDeep();
  if (Array.isArray(input)) {
    for (let index = 0; index < input.length; index++) {
      const value: unknown = input[index];
      if (typeof value === "number") readNumber(value, room, pass);
      else if (typeof value === "object" && value !== null) freezeDeep(value as Container, room - 1, pass);
    }
  } else {
    for (const key in input) {
      const value = input[key];
      if (typeof value === "number") readNumber(value, room, pass);
      else if (typeof value === "object" && value !== null && owns(input, key)) {
        freezeDeep(value as Container, room - 1, pass);
      }
    }
  }
  return Object.freeze(input);
}

function checkDeep(input: Container, room: number, pass: Pass): unknown {
  if (Array.isArray(input)) return readList(input, room, pass, readAny);
  if (!enter(input, room, pass)) return;
  for (const key in input) {
    const value = input[key];
    pass.budget--;
    if (typeof value !== "string" && owns(input, key) && readAny(value, room - 1, pass) === undefined) return;
  }
  return input;
}

/** Throws the `JsonError`, if any, that parsed text deserves whatever its definition. */
export function checkParsed(parsed: unknown, maxDepth: number): Pass {
  const pass = newPass(undefined, UNLIMITED);
  readAny(parsed, maxDepth, pass);
  return pass;
}

/** Reads a key that the definition does not declare, and keeps it on the record unless it would shadow a member. */
export function readUnknown(
  record: Container | undefined,
  key: string,
  value: unknown,
  room: number,
  pass: Pass,
): boolean {
  if (record && !(key in record)) record[key] = value;
  return --pass.budget > 0 && readAny(value, room, pass) !== undefined;
}

export function readList(input: unknown, room: number, pass: Pass, readItem: Reader): unknown {
  if (!Array.isArray(input)) return;
  if (room < 1) tooDeep();
  const { length } = input;
  pass.budget -= length;
  if (pass.budget < 0) return;
  if (pass.known) learnMembers(pass.known, input as never);
  let list: unknown[] = input;
  for (let index = 0; index < length; index++) {
    const item: unknown = input[index];
    const hydrated = readItem(item, room - 1, pass);
    if (hydrated === undefined) return;
    if (pass.build && hydrated !== item) {
      if (list === input) list = input.slice();
      list[index] = hydrated;
    }
  }
  return pass.build ? Object.freeze(list) : list;
}

export function readMap(input: unknown, room: number, pass: Pass, readValue: Reader): unknown {
  if (!enter(input, room, pass)) return;
  let map = input;
  for (const key in input) {
    if (!owns(input, key)) continue;
    const value = input[key];
    const hydrated = readValue(value, room - 1, pass);
    if (hydrated === undefined || --pass.budget < 0) return;
    if (pass.build && hydrated !== value) {
      if (map === input) map = { ...input };
      map[key] = hydrated;
    }
  }
  return pass.build ? Object.freeze(map) : map;
}
