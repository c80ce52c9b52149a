import { type McpSchemaError, MessageError, type Revision, ValidationError } from "@mcp-schema/all";
import { pointerTo } from "@mcp-schema/core/internal";
import { type Problem, specificationLink } from "../problem.js";
import { type Entry, within } from "./entry.js";
import { protocolOf } from "./versions.js";

export function definitionLink(revision: Revision, name: string): string {
  return specificationLink(revision, `schema#${name.toLowerCase()}`);
}

/** A problem for each issue of a refusal. `base` points to the part of the entry that was decoded. */
export function schemaProblems(
  error: McpSchemaError,
  entry: Entry,
  revision: Revision,
  link: string | undefined,
  base = "",
): Problem[] {
  const cause = error instanceof MessageError ? error.cause : error;
  const issues =
    cause instanceof ValidationError ? cause.issues : [{ pointer: pointerOf(error, revision), message: cause.message }];
  return issues.map((issue) => ({
    rule: "schema",
    level: "must",
    message: issue.message,
    from: entry.envelope?.from,
    link,
    ...within(entry, base + issue.pointer),
  }));
}

/** Where a refusal that carries no pointer lies, by its JSON-RPC code. */
function pointerOf(error: McpSchemaError, revision: Revision): string {
  if (!(error instanceof MessageError)) return "";
  const { errorCodes, metaKeys } = protocolOf(revision);
  if (error.rpcCode === errorCodes.methodNotFound) return "/method";
  return error.rpcCode === errorCodes.unsupportedVersion
    ? pointerTo(["params", "_meta", `${metaKeys.protocolVersion}`])
    : "";
}
