// Helpers for this project's other packages. Not for users: any release may change them.
export {
  bindSafeDecodeMessage,
  type CreateRequest,
  declaresCapability,
  detailsOf,
  fromStandardIssues,
  invalidArgument,
  isObject,
  isRecord,
  meantMember,
  neededCapability,
  owns,
  peekJson,
  pointerTo,
  printable,
  shallowCopy,
  type ToErrorResponse,
  type ToResultResponse,
  valueAt,
} from "./codegen.js";
export { headerReader } from "./http/header-reader.js";
export { canonical, canonicalAt, isEqual } from "./json/canonical.js";
export { digitsIn, setDigits } from "./json/digits.js";
export { childPointer, keysOf } from "./json/pointer.js";
export { isContainer } from "./json/value.js";
export { type MessageOutline, outlineOf } from "./messages/broken-text.js";
export { type ChildSchema, childSchemas } from "./subschemas.js";
