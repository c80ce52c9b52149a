import { forVersion, type McpSchemaError, MessageError, type Revision, ValidationError } from "@mcp-schema/all";
import { pointerTo } from "@mcp-schema/core/internal";
import type { Finding, Position } from "../../types.js";
import { specificationLink } from "./check.js";

export function definitionLink(revision: Revision, name: string): string {
  return specificationLink(revision, `schema#${name.toLowerCase()}`);
}

/** A finding for each issue of a decoder's refusal. `base` points to the part of the message that was decoded. */
export function schemaFindings(
  error: McpSchemaError | undefined,
  revision: Revision,
  where: Position & Pick<Finding, "link">,
  base = "",
): Finding[] {
  if (!error) return [];
  const cause = error instanceof MessageError ? error.cause : error;
  const issues =
    cause instanceof ValidationError ? cause.issues : [{ pointer: pointerOf(error, revision), message: cause.message }];
  return issues.map(({ pointer, message }) => ({
    rule: "schema",
    level: "must",
    pointer: base + pointer,
    message,
    ...where,
  }));
}

/** Where a refusal that carries no pointer lies, by its JSON-RPC code. */
function pointerOf(error: McpSchemaError, revision: Revision): string {
  if (!(error instanceof MessageError)) return "";
  const { errorCodes, metaKeys } = forVersion(revision).protocol;
  if (error.rpcCode === errorCodes.methodNotFound) return "/method";
  return error.rpcCode === errorCodes.unsupportedVersion
    ? pointerTo(["params", "_meta", `${metaKeys.protocolVersion}`])
    : "";
}
