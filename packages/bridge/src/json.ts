import {
  copyJson,
  type MutableJsonObject,
  type MutableJsonValue,
  type ParseOptions,
  parseJson,
} from "@mcp-schema/core";
import { isObject as isAnyObject } from "@mcp-schema/core/internal";

/** For a value that has passed the caller's limits, and that the bridge may have nested a little deeper since. */
export const ANY_DEPTH = { maxDepth: 2 ** 29 } as const;

/** A private, mutable copy of JSON text, UTF-8 bytes, a plain value or a record. Edit it in place to keep its digits. */
export function readJson(input: unknown, options: ParseOptions | undefined): MutableJsonValue {
  return isText(input) ? parseJson(input, options) : copyJson(input, options);
}

export function isText(input: unknown): input is string | Uint8Array {
  return typeof input === "string" || ArrayBuffer.isView(input);
}

/** Core's test, typed for the private copies that the bridge edits. */
export function isObject(value: unknown): value is MutableJsonObject {
  return isAnyObject(value);
}
