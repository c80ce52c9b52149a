import { decodeHeaderValue, encodeHeaderValue } from "@mcp-schema/2026-07-28/http";
import { REVISIONS } from "@mcp-schema/all";
import type { HeaderField } from "./credentials.js";
import type { Frame } from "./frames.js";

const MASK = "REDACTED";
/** A shorter value, such as a version number, is everywhere by chance. */
const MIN_LENGTH = 3;
/** A shorter value is hidden only where it is a word of its own. */
const MIN_INFIX_LENGTH = 8;
/** Messages are made of these, so hiding one would hide nothing and break them all. */
const SYNTAX: readonly string[] = ["true", "false", "null", "2.0", ...REVISIONS];
const WORD_START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|\\u[0-9A-Fa-f]{4}|%[0-9A-Fa-f]{2})`;
const WORD_END = "(?![A-Za-z0-9])";
/** What stands between a header's name and its value, in HTTP or in JSON. */
const AFTER_NAME = String.raw`\\{0,3}["']?: ?\\{0,3}["']?`;
const POINTER_ESCAPES: Readonly<Record<string, string>> = { "~": "|~0", "/": "|~1" };
/** The headers that rules judge by their own value, and those that must equal a part of the message. */
const JUDGED_HEADER = /^(accept|content-type|x-accel-buffering|mcp-(protocol-version|method))$/i;
const MIRRORED_HEADER = /^mcp-(name|param-.*)$/i;

/**
 * Hides the user's credentials wherever a server repeats them, escaped or not. The value of any other header of the
 * user's is hidden only as a header: inside a message, `100` or `issues` is the server's own data.
 */
export class Redactor {
  readonly #secrets: readonly string[];
  readonly #pattern: RegExp | undefined;
  readonly #headerValues: readonly string[];
  readonly #headerLine: RegExp | undefined;

  constructor(credentials: readonly string[], headers: readonly HeaderField[] = []) {
    this.#secrets = [...new Set(credentials)].filter(isHideable).sort((a, b) => b.length - a.length);
    this.#pattern = this.#secrets.length > 0 ? new RegExp(this.#secrets.map(patternOf).join("|"), "g") : undefined;
    this.#headerValues = headers.map(([, value]) => value).filter(isHideable);
    const lines = headers
      .filter(([, value]) => value !== "")
      .map(([name, value]) => `(?<=${spelled(name)}${AFTER_NAME})${spelled(value)}${WORD_END}`);
    this.#headerLine = lines.length > 0 ? new RegExp(lines.join("|"), "gi") : undefined;
  }

  /** JSON text stays JSON, even where the secret stood as a number. */
  hide(text: string): string {
    return this.#pattern ? text.replace(this.#pattern, (found) => (/^\d+$/.test(found) ? "0" : MASK)) : text;
  }

  /** For a transcript, whose own fields stay as they are. */
  hideFrame(frame: Frame): Frame {
    const hidden = Object.entries(frame.headers ?? {}).map(([name, value]) => [name, this.#hideInHeader(name, value)]);
    const text = this.#pattern ? frame.bytes.toString() : "";
    const hiddenText = this.hide(text);
    // Encoding the text again would mend bytes that are not UTF-8.
    const bytes = hiddenText === text ? frame.bytes : Buffer.from(hiddenText);
    return { ...frame, bytes, headers: frame.headers && Object.fromEntries(hidden) };
  }

  /** For a sentence that quotes the server, and may have cut a secret short with an ellipsis. */
  hideQuoted(text: string): string {
    const hidden = this.hide(text);
    const pieces = (this.#headerLine ? hidden.replace(this.#headerLine, MASK) : hidden).split("…");
    return pieces.map((piece, index) => (index < pieces.length - 1 ? this.#hideEnd(piece) : piece)).join("…");
  }

  #hideInHeader(name: string, value: string): string {
    if (JUDGED_HEADER.test(name)) return value;
    if (!MIRRORED_HEADER.test(name)) return this.#headerValues.includes(value) ? MASK : this.hide(value);
    const decoded = decodeHeaderValue(value) ?? value;
    return this.hide(decoded) === decoded ? value : encodeHeaderValue(this.hide(decoded));
  }

  #hideEnd(text: string): string {
    let longest = 0;
    for (const secret of this.#secrets) {
      for (let length = Math.min(secret.length, text.length); length > longest && length >= MIN_LENGTH; length--) {
        if (text.endsWith(secret.slice(0, length))) longest = length;
      }
    }
    return longest > 0 ? text.slice(0, -longest) + MASK : text;
  }
}

function isHideable(value: string): boolean {
  return value.length >= MIN_LENGTH && !SYNTAX.includes(value);
}

function patternOf(secret: string): string {
  // Within a longer number, digits are there by chance, and a mask would change the number.
  const isWordOnly = secret.length < MIN_INFIX_LENGTH || /^\d+$/.test(secret);
  return isWordOnly ? WORD_START + spelled(secret) + WORD_END : spelled(secret);
}

function spelled(text: string): string {
  return text.replace(/[^A-Za-z0-9]/g, spellingsOf);
}

/** A character as it is, or as JSON (perhaps within JSON), a JSON Pointer or a URL escapes it. */
function spellingsOf(character: string): string {
  const code = character.charCodeAt(0).toString(16).padStart(4, "0");
  const anyCase = code.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  const percent = anyCase.replace(/^00/, "%");
  return String.raw`(?:\\{0,3}\u${code}|\\{1,2}u${anyCase}|${percent}${POINTER_ESCAPES[character] ?? ""})`;
}
