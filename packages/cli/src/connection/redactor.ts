import { decodeHeaderValue, encodeHeaderValue } from "@mcp-schema/2026-07-28/http";
import { REVISIONS } from "@mcp-schema/all";
import { KnownValues, replaceRanges } from "@mcp-schema/lint/internal";
import type { HeaderField } from "./credentials.js";
import type { Frame } from "./frames.js";

const MASK = "REDACTED";
/** A shorter value, such as a version number, is everywhere by chance. */
const MIN_LENGTH = 3;
/** Messages are made of these, so hiding one would hide nothing and break them all. */
const SYNTAX: readonly string[] = ["true", "false", "null", "2.0", ...REVISIONS];
/** A header's name, in HTTP or in JSON, where the text ends before its value. */
const HEADER_NAME = /([\w-]+)\\{0,3}["']?: ?\\{0,3}["']?$/;
const MAX_NAME_LENGTH = 100;
/** The headers that rules judge by their own value, and those that must equal a part of the message. */
const JUDGED_HEADER = /^(accept|content-type|x-accel-buffering|mcp-(protocol-version|method))$/i;
const MIRRORED_HEADER = /^mcp-(name|param-.*)$/i;

/**
 * Hides the user's own credentials wherever a server repeats them, also in data, which `Secrets` never masks. Any
 * other header's value is hidden only as a header: inside a message, `100` or `issues` is the server's own data.
 */
export class Redactor {
  readonly #credentials = new KnownValues();
  readonly #headerValues = new KnownValues();
  readonly #numbers: readonly string[];
  readonly #headers: readonly HeaderField[];

  constructor(credentials: readonly string[], headers: readonly HeaderField[] = []) {
    this.#headers = headers;
    this.#numbers = credentials.filter((credential) => /^\d+$/.test(credential));
    for (const credential of credentials.filter(isHideable)) this.#credentials.add(credential);
    for (const [, value] of headers) this.#headerValues.add(value);
  }

  /** JSON text stays JSON, even where the secret stood as a number. */
  hide(text: string, mayBeCut = false): string {
    const ranges = this.#credentials.rangesIn(text, mayBeCut);
    return replaceRanges(text, ranges, (part) => (this.#numbers.includes(part) ? "0" : MASK));
  }

  /** For a transcript, whose own fields stay as they are. */
  hideFrame(frame: Frame): Frame {
    const hidden = Object.entries(frame.headers ?? {}).map(([name, value]) => [name, this.#hideInHeader(name, value)]);
    const text = this.#credentials.size > 0 ? frame.bytes.toString() : "";
    const hiddenText = this.hide(text);
    // Encoding the text again would mend bytes that are not UTF-8.
    const bytes = hiddenText === text ? frame.bytes : Buffer.from(hiddenText);
    return { ...frame, bytes, headers: frame.headers && Object.fromEntries(hidden) };
  }

  /** For a sentence that quotes the server, and may have cut a secret short with an ellipsis. */
  hideQuoted(text: string): string {
    const inHeaders = [...this.#headerValues.rangesIn(text, false)].filter(([start]) => {
      const name = HEADER_NAME.exec(text.slice(Math.max(start - MAX_NAME_LENGTH, 0), start))?.[1]?.toLowerCase();
      return this.#headers.some(([each]) => name?.endsWith(each));
    });
    const withoutHeaders = replaceRanges(text, inHeaders, () => MASK);
    return this.hide(withoutHeaders, true);
  }

  #hideInHeader(name: string, value: string): string {
    if (JUDGED_HEADER.test(name)) return value;
    const isUsers = isHideable(value) && this.#headers.some(([, each]) => each === value);
    if (!MIRRORED_HEADER.test(name)) return isUsers ? MASK : this.hide(value);
    const decoded = decodeHeaderValue(value) ?? value;
    return this.hide(decoded) === decoded ? value : encodeHeaderValue(this.hide(decoded));
  }
}

function isHideable(value: string): boolean {
  return value.length >= MIN_LENGTH && !SYNTAX.includes(value);
}
