import {
  copyJson,
  type MutableJsonObject,
  type MutableJsonValue,
  type ParseOptions,
  parseJson,
} from "@mcp-schema/core";
import { isObject as isAnyObject } from "@mcp-schema/core/codegen";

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

export function pointerTo(parent: string, key: string | number): string {
  return `${parent}/${typeof key === "number" ? key : key.replace(/[~/]/g, (char) => (char === "~" ? "~0" : "~1"))}`;
}
