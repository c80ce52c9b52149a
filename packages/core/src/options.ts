import { JsonError, McpSchemaError } from "./errors.js";

export interface ParseOptions {
  /** How many objects and lists may nest. Default 512. */
  readonly maxDepth?: number | undefined;
  /** The size of text or bytes, as UTF-8. Default 128 MiB. */
  readonly maxBytes?: number | undefined;
  /** What a repeated key in JSON text means. Default `"last"`, as for `JSON.parse`. */
  readonly duplicateKeys?: "last" | "reject" | undefined;
}

export type Limits = { readonly [Key in keyof ParseOptions]-?: ParseOptions[Key] & {} };

/** More than any input can reach, yet a small integer: Infinity would turn the readers' counters into floats. */
export const UNLIMITED = 0x3fff_ffff;

const DEFAULTS: Limits = { maxDepth: 512, maxBytes: 134_217_728, duplicateKeys: "last" };

export function limitsOf(options?: ParseOptions): Limits {
  if (!options) return DEFAULTS;
  const { maxDepth = DEFAULTS.maxDepth, maxBytes = DEFAULTS.maxBytes, duplicateKeys = "last" } = options;
  if (!(maxDepth >= 0 && maxBytes >= 0 && (duplicateKeys === "last" || duplicateKeys === "reject"))) {
    throw invalidArgument('maxDepth and maxBytes take a number from 0, duplicateKeys "last" or "reject"');
  }
  return { maxDepth, maxBytes, duplicateKeys };
}

export function invalidArgument(message: string): McpSchemaError {
  return new McpSchemaError("invalid_argument", message);
}

export function tooDeep(): never {
  throw new JsonError("too_deep", "nested deeper than maxDepth");
}
