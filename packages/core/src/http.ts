// The HTTP binding of any revision that mirrors a request into headers. A revision's own `/http` is bound to it.
export {
  bindHttp,
  type DecodeHttpMessage,
  type HeaderOptions,
  type HttpBinding,
  type HttpMessageOptions,
} from "./http/binding.js";
export { compareHeaders, type HeaderComparison, type HeaderVerdict } from "./http/compare.js";
export type { HeaderSource } from "./http/header-reader.js";
export { type HeaderParameter, type HeaderProblem, headerParametersIn } from "./http/parameters.js";
export { httpStatusOf } from "./http/status.js";
export { decodeHeaderValue, encodeHeaderValue } from "./http/value.js";
