import { isContainer, isObject } from "@mcp-schema/core/internal";
import { KnownValues, type Range, replaceRanges } from "./known-values.js";
import { isCredential, isCredentialParameter, type Secrecy, secrecyOf } from "./names.js";
import { PLACEHOLDER, writtenCredentials } from "./written.js";

/** Where the schema of a credential has a value of it. */
const VALUE_KEYS: readonly string[] = ["default", "const", "enum", "examples", "value"];
/** The token after a scheme, or a long part such as a cookie's value, unless that is a plain word. */
const PART = /(?<=^(?:[Bb]earer|[Bb]asic|[Tt]oken) )\S+|(?<![\w.~+/%-])(?![a-z]+(?![\w.~+/%-]))[\w.~+/%-]{8,}/g;
/** Hiding these wherever they stand would hide the words of a finding, and so give the credential away. */
const COMMON_WORD = /^(?:password|params|arguments|result|required|base64(?:url)?)$/;
/** A shorter value is too common to hide anywhere but between quotation marks. */
const MIN_UNQUOTED = /^(?:.{6}|\d{4})/s;
const MAX_KEPT_LENGTH = 256;
/** Once it knows this many characters, it starts a new set and forgets the one before the last. */
const MAX_KNOWN_SIZE = 50_000;
const MAX_DEPTH = 1000;

/** Hides credentials: those that are written as such, and those that it has seen before, wherever they come back. */
export class Secrets {
  #newer = new KnownValues();
  #older = new KnownValues();

  /** Takes note of the credentials in HTTP headers. */
  learn(headers: object): void {
    const isListed = Symbol.iterator in headers;
    for (const [name, value] of isListed ? (headers as Iterable<[string, unknown]>) : Object.entries(headers)) {
      if (isCredentialParameter(name)) this.hide(String(value));
    }
  }

  /** Takes note of the credentials in a text or a JSON value, so that one is known where it is quoted without its name. */
  read(value: unknown): void {
    this.#read(value, undefined, 0);
  }

  /** Takes a value for a secret, whatever it is called. */
  hide(value: string): void {
    if (PLACEHOLDER.test(value) || COMMON_WORD.test(value)) return;
    if (this.#newer.size > MAX_KNOWN_SIZE) [this.#older, this.#newer] = [this.#newer, new KnownValues()];
    for (const part of [value, ...(value.slice(0, 16 * MAX_KEPT_LENGTH).match(PART) ?? [])]) {
      this.#newer.add(MIN_UNQUOTED.test(part) ? part.slice(0, MAX_KEPT_LENGTH) : `"${part}"`);
    }
  }

  /** Keeps the length and the line breaks, so that places in the text still hold. */
  mask(text: string): string {
    const written = this.#readText(text);
    const known = [...this.#newer.rangesIn(text, true), ...this.#older.rangesIn(text, true)];
    return replaceRanges(text, merged(written.concat(known)), stars);
  }

  /** Masks each string and key of a JSON value, which stays JSON. What has no credential is not copied. */
  maskJson<Value>(value: Value): Value {
    this.read(value);
    return this.#maskParts(value) as Value;
  }

  #maskParts(value: unknown): unknown {
    if (typeof value === "string") return this.mask(value);
    if (!isContainer(value)) return value;
    const isList = Array.isArray(value);
    const entries = Object.entries(value);
    const masked = entries.map(([key, item]) => [isList ? key : this.mask(key), this.#maskParts(item)]);
    if (masked.every(([key, item], at) => key === entries[at]?.[0] && item === entries[at]?.[1])) return value;
    return isList ? masked.map(([, item]) => item) : Object.fromEntries(masked);
  }

  #read(value: unknown, secrecy: Secrecy, depth: number): void {
    if (depth > MAX_DEPTH) return;
    if (Array.isArray(value)) {
      for (const item of value) this.#read(item, secrecy, depth + 1);
    } else if (isObject(value)) {
      // As in a list of headers or of environment variables.
      const ofValue = (typeof value.name === "string" && secrecyOf(value.name)) || secrecy;
      // An object under a credential's name may be its schema, or hold a user's name beside the key.
      const ofOthers = secrecy && "possible";
      for (const key of Object.keys(value)) {
        // A pointer escapes the slashes by which a credential in an address is known.
        if (key.includes("/")) this.#readText(key);
        this.#read(value[key], secrecyOf(key) ?? (VALUE_KEYS.includes(key) ? ofValue : ofOthers), depth + 1);
      }
    } else if (
      secrecy &&
      (typeof value === "string" || typeof value === "number") &&
      isCredential(secrecy, `${value}`)
    ) {
      this.hide(`${value}`);
    } else if (typeof value === "string") {
      this.#readText(value);
    }
  }

  #readText(text: string): Range[] {
    const ranges = writtenCredentials(text);
    for (const [start, end] of ranges) {
      const value = text.slice(start, end);
      // In a sentence, what follows "token:" is as likely to be "expired".
      if (/["'=]/.test(text.charAt(start - 1)) || !/^[A-Z]?[a-z .,()]*$/.test(value)) this.hide(value);
    }
    return ranges;
  }
}

function merged(ranges: Range[]): Range[] {
  let covered = 0;
  return ranges
    .sort((a, b) => a[0] - b[0])
    .map(([start, end]) => {
      const from = Math.max(start, covered);
      covered = Math.max(end, covered);
      return [from, covered];
    });
}

function stars(text: string): string {
  return text.replace(/[^\r\n"]+/g, (part) => "*".repeat(part.length));
}
