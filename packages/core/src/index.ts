export {
  type Issue,
  type IssueCode,
  JsonError,
  type JsonErrorReason,
  McpSchemaError,
  MessageError,
  UnavailableError,
  UnknownFieldError,
  UnsupportedRevisionError,
  ValidationError,
} from "./errors.js";
export { carryDigits } from "./json/digits.js";
export { copyJson, parseJson } from "./json/plain.js";
export { stringify } from "./json/stringify.js";
export type { JsonObject, JsonValue, MutableJsonObject, MutableJsonValue } from "./json/value.js";
export type { Method, Side } from "./messages/protocol.js";
export type { ErrorResponseOptions, MessageOptions, RequestLike, ResultOptions } from "./messages/types.js";
export { declaredVersion } from "./messages/version.js";
export type { ParseOptions } from "./options.js";
export type { SafeResult } from "./outcome.js";
export { isRecord } from "./record.js";
export { quote } from "./text.js";
export type { Definition, Init, Input, Json, McpRecord, Patch, RecordDefinition } from "./types.js";
