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
  return typeof input === "string" || ArrayBuffer.isView(input)
    ? parseJson(input as string | Uint8Array, options)
    : copyJson(input, options);
}

/** Core's test, typed for the private copies that the bridge edits. */
export function isObject(value: unknown): value is MutableJsonObject {
  return isAnyObject(value);
}

/** Never cut short, unlike core's `pointerTo`: a change names its exact place. */
export function pointerTo(parent: string, key: string | number): string {
  const isPlain = typeof key === "number" || !/[~/]/.test(key);
  return `${parent}/${isPlain ? key : key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
}
