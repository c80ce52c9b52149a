// What the linter needs besides the public entry. Not for users: any release may change it.
export { sampleArguments } from "./diff/sample-arguments.js";
export { formatTest } from "./schema/formats.js";
export { schemeOf, uriProblem } from "./schema/uri.js";
