import type { ExtensionsOption } from "@mcp-schema/core";
import { isObject, shallowCopy } from "@mcp-schema/core/internal";
import type { Change, Outcome } from "../change.js";
import type { Revision } from "../revisions.js";
import { Conversion, type ConvertOptions } from "./conversion.js";
import type { Editor } from "./editor.js";
import type { RecordOf } from "./types.js";

export interface ConvertErrorOptions<From extends Revision = Revision, To extends Revision = Revision>
  extends ConvertOptions<From, To, ExtensionsOption> {
  /** Down: the method that failed, so that a missing resource gets its 2025-11-25 code back. */
  readonly method?: string | undefined;
}

const NULL_ID: Change = {
  pointer: "/id",
  kind: "removed",
  reason: "JSON-RPC's null stands for an id that is not known",
};

/** Converts a whole JSON-RPC error response. Takes a record, a plain value, JSON text or bytes. */
export function convertError<From extends Revision, To extends Revision>(
  response: unknown,
  options: ConvertErrorOptions<From, To>,
): Outcome<RecordOf<To, "JSONRPCErrorResponse">> {
  const conversion = new Conversion(options);
  const value = conversion.read(response);
  const hasNullId = isObject(value) && value.id === null;
  const validated = conversion.from.protocol.definitions.errorResponse.fromValue(
    hasNullId ? Object.assign(shallowCopy(value), { id: undefined }) : value,
    options,
  );
  const outcome = conversion.apply<RecordOf<To, "JSONRPCErrorResponse">>(
    validated,
    conversion.to.protocol.definitions.errorResponse,
    (root) => editCode(conversion, root.child("error") as Editor, options.method),
  );
  return hasNullId ? { value: outcome.value, changes: [NULL_ID, ...outcome.changes] } : outcome;
}

function editCode(conversion: Conversion, error: Editor, method: string | undefined): void {
  const from = conversion.from.protocol.errorCodes;
  const { errorCodes: to, reservedErrorCodes: reserved, revision } = conversion.to.protocol;
  const code = error.get("code") as number;
  if (code === from.urlElicitationRequired && code !== to.urlElicitationRequired) {
    conversion.refuse("/error/code", "a URL elicitation sent as an error");
  }
  // Where a missing resource has no code of its own, only its `data` tells it from other bad params.
  const isNotFound =
    code === from.resourceNotFound &&
    (code !== from.invalidParams || (method === "resources/read" && namesOnlyUri(error.get("data"))));
  if (isNotFound) {
    error.set("code", to.resourceNotFound, `${revision} has another code for a missing resource`);
  } else if (conversion.gains("partitionedErrorCodes") && reserved && code >= reserved.min && code <= reserved.max) {
    error.set("code", to.internal, `${revision} reserves ${code} for the specification`);
  }
}

function namesOnlyUri(data: unknown): boolean {
  return isObject(data) && typeof data.uri === "string" && Object.keys(data).length === 1;
}
