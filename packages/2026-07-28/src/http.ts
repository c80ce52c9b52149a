export { checkHeaders, type HeaderSource, headersFor } from "./http/headers.js";
export { type HeaderParameter, type HeaderProblem, headerParameters } from "./http/parameters.js";
export { httpStatus } from "./http/status.js";
export { decodeHeaderValue, encodeHeaderValue } from "./http/value.js";
