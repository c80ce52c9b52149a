// For this project's generated code. Not for users: any release may change it.
// It includes the main entry, so that importing a revision loads one file of core.
export { define, record } from "./definition.js";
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
export { fromStandardIssues } from "./extensions/check.js";
export { bindDefineExtension, type DefineExtension } from "./extensions/define.js";
export { extendProtocol } from "./extensions/extend.js";
export type { Extension } from "./extensions/spec.js";
export type { Answer, ExtensionCalls, WithFields } from "./extensions/types.js";
export { interpretedDefinition, interpretedRecord } from "./interpret.js";
export { carryDigits } from "./json/digits.js";
export { copyJson, parseJson, peekJson, shallowCopy } from "./json/plain.js";
export { stringify } from "./json/stringify.js";
export type { JsonObject, JsonValue, MutableJsonObject, MutableJsonValue } from "./json/value.js";
export { type Container, isObject, owns } from "./json/value.js";
export { keyedBy } from "./keyed-by.js";
export { catalog, type DefinitionLookup, lookup, namesIn } from "./lookup.js";
export { bindMissingCapabilities, declaresCapability, neededCapability } from "./messages/capabilities.js";
export { resultDefinition } from "./messages/choose-result.js";
export { bindDecodeMessage, bindSafeDecodeMessage } from "./messages/decode.js";
export { detailsOf } from "./messages/envelope.js";
export { bindToErrorResponse } from "./messages/error-response.js";
export { bindCreateRequest } from "./messages/request.js";
export { bindDecodeResult } from "./messages/result.js";
export { bindToResultResponse } from "./messages/result-response.js";
export { bindToRetry } from "./messages/retry.js";
export type * from "./messages/types.js";
export { declaredVersion } from "./messages/version.js";
export type { ParseOptions } from "./options.js";
export { invalidArgument } from "./options.js";
export type { SafeResult } from "./outcome.js";
export { guarded } from "./outcome.js";
export type { JsonRpcErrorName } from "./protocol/codes.js";
export { defineProtocol } from "./protocol/define.js";
export { allows, type Method, method, type Side, type SomeDefinition } from "./protocol/method.js";
export type {
  ErrorCodes,
  GeneralDefinitions,
  MetaKeys,
  Protocol,
  ProtocolMethod,
  Table,
  Traits,
} from "./protocol/types.js";
export {
  type Builder,
  enter,
  type Pass,
  type Reader,
  readAny,
  readList,
  readMap,
  readNumber,
  readObject,
  readString,
  readUnknown,
  reuse,
} from "./read.js";
export { admit, isRecord } from "./record.js";
export { atLeast, matching } from "./shape/constraint.js";
export {
  anything,
  boolean,
  type Field,
  integer,
  list,
  literal,
  type NamedShape,
  nullValue,
  number,
  type ObjectShape,
  object,
  refined,
  type Shape,
  shapeOf,
  string,
  type UnionShape,
} from "./shape/shape.js";
export { meantMember, readBest, union } from "./shape/union.js";
export { pointerTo, printable, quote } from "./text.js";
export type {
  Definition,
  Init,
  Input,
  Json,
  McpRecord,
  OpenRecord,
  Optional,
  Patch,
  Plain,
  PlainOrOf,
  RecordDefinition,
} from "./types.js";
export { valueAt } from "./value-at.js";
export { type Varied, type VariedDefinition, variants } from "./variants.js";
