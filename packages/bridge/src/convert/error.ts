import type { Outcome } from "../change.js";
import { readJson } from "../json.js";
import { NEW, type Revision } from "../revisions.js";
import { type ConvertOptions, convert, refuse } from "./conversion.js";
import { schemaOf } from "./methods.js";
import type { RecordOf } from "./types.js";

export interface ConvertErrorOptions<From extends Revision = Revision, To extends Revision = Revision>
  extends ConvertOptions<From, To> {
  /** Down: the method that failed, so that a missing resource gets its 2025-11-25 code back. */
  readonly method?: string | undefined;
}

const RESOURCE_NOT_FOUND = -32002;
const URL_ELICITATION_REQUIRED = -32042;
const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

/** Converts a whole JSON-RPC error response. Takes a record, a plain value, JSON text or bytes. */
export function convertError<From extends Revision, To extends Revision>(
  response: unknown,
  options: ConvertErrorOptions<From, To>,
): Outcome<RecordOf<To, "JSONRPCErrorResponse">> {
  const source = schemaOf(options.from).JSONRPCErrorResponse;
  const target = schemaOf(options.to).JSONRPCErrorResponse;
  const value = readJson(response, options);
  return convert(value, source.fromValue(value, options), target, options, {
    up(root) {
      const error = root.child("error");
      const code = error?.get("code") as number;
      if (code === URL_ELICITATION_REQUIRED) refuse(NEW, "/error/code", "a URL elicitation sent as an error");
      if (code === RESOURCE_NOT_FOUND) {
        error?.set("code", INVALID_PARAMS, "2026-07-28 retired -32002 for a missing resource");
      } else if (code >= -32099 && code <= -32020) {
        error?.set("code", INTERNAL_ERROR, `2026-07-28 reserves ${code} for the specification`);
      }
    },
    down(root) {
      const error = root.child("error");
      const namesResource = typeof error?.child("data")?.get("uri") === "string";
      if (options.method === "resources/read" && error?.get("code") === INVALID_PARAMS && namesResource) {
        error.set("code", RESOURCE_NOT_FOUND, "2025-11-25 has a code of its own for a missing resource");
      }
    },
  });
}
