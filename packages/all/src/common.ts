export {
  declaredVersion,
  JsonError,
  McpSchemaError,
  MessageError,
  UnavailableError,
  UnknownFieldError,
  UnsupportedRevisionError,
  ValidationError,
} from "@mcp-schema/core";
export { REVISIONS } from "./generated/revisions.js";
export { isRevision, type Revision, type SchemaFor } from "./revisions.js";
export type { RunTimeSchema } from "./run-time-schema.js";
