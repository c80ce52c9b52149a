import {
  copyJson,
  type MutableJsonObject,
  type MutableJsonValue,
  type ParseOptions,
  parseJson,
} from "@mcp-schema/core";

/** A private, mutable copy of JSON text, UTF-8 bytes, a plain value or a record. Edit it in place to keep its digits. */
export function readJson(input: unknown, options: ParseOptions | undefined): MutableJsonValue {
  return typeof input === "string" || ArrayBuffer.isView(input)
    ? parseJson(input as string | Uint8Array, options)
    : copyJson(input, options);
}

export function isObject(value: unknown): value is MutableJsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function pointerTo(parent: string, key: string | number): string {
  return `${parent}/${typeof key === "number" ? key : key.replace(/[~/]/g, (char) => (char === "~" ? "~0" : "~1"))}`;
}
