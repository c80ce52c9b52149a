// For generated code and the other mcp-schema packages. Released revisions depend on it, so it follows semver.
export { define, record } from "./definition.js";
export { type Container, isObject, type JsonObject, type JsonValue, owns } from "./json/value.js";
export { type DefinitionLookup, lookup } from "./lookup.js";
export { messageDecoder, safeMessageDecoder } from "./messages/decode.js";
export { detailsOf } from "./messages/envelope.js";
export { errorResponder } from "./messages/error-response.js";
export { allows, indexMethods, type Method, method, type Protocol } from "./messages/protocol.js";
export { resultDecoder } from "./messages/result.js";
export type { DecodeMessage, DecodeResult, SafeDecodeMessage, ToErrorResponse } from "./messages/types.js";
export { guarded } from "./outcome.js";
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
} from "./read.js";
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
  type Shape,
  shapeOf,
  string,
  type UnionShape,
} from "./shape/shape.js";
export { meantMember, readBest, union } from "./shape/union.js";
export { pointerTo } from "./text.js";
export type { Definition, McpRecord, OpenRecord, Plain, RecordDefinition } from "./types.js";
