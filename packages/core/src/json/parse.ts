import { JsonError } from "../errors.js";
import type { Limits } from "../options.js";
import { printable } from "../text.js";
import { checkDepth, scan } from "./scan.js";

export type JsonInput = string | Uint8Array;

let decoder: TextDecoder | undefined;

export function isJsonInput(input: unknown): input is JsonInput {
  // Not instanceof, which refuses bytes from another realm.
  return typeof input === "string" || ArrayBuffer.isView(input);
}

/** The input as text without a byte order mark. */
export function textOf(input: unknown, { maxBytes }: Limits): string {
  if (!isJsonInput(input)) throw new JsonError("not_json", "expected JSON as a string or a Uint8Array");
  if (isLarger(input, maxBytes)) throw new JsonError("too_large", `larger than maxBytes (${maxBytes})`);
  if (typeof input === "string") return input.charCodeAt(0) === 0xfeff ? input.slice(1) : input;
  decoder ??= new TextDecoder("utf-8", { fatal: true });
  try {
    return decoder.decode(input);
  } catch {
    throw new JsonError("encoding", "not UTF-8");
  }
}

function isLarger(input: JsonInput, maxBytes: number): boolean {
  if (typeof input !== "string") return input.byteLength > maxBytes;
  // A UTF-16 unit takes one to three bytes, so most texts need no counting.
  return input.length * 3 > maxBytes && (input.length > maxBytes || new TextEncoder().encode(input).length > maxBytes);
}

export function parseText(text: string, maxDepth: number): unknown {
  // Readers check depth for free, but only after parsing, and tens of megabytes of brackets would exhaust the heap first.
  if (text.length > 4e6) checkDepth(text, maxDepth);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new JsonError("syntax", `not JSON: ${printable((error as Error).message, 120)}`);
  }
}

export function checkDuplicates(text: string, parsed: unknown, { duplicateKeys }: Limits): void {
  if (duplicateKeys === "reject") scan(text, parsed, true);
}
