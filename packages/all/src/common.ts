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
export { isRevision, REVISIONS, type Revision, type SchemaFor } from "./revisions.js";
