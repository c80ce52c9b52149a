// What the `mcp-schema` command needs besides the public entries. Not for users: any release may change it.
export { SIDES } from "./line.js";
export { markOf, within } from "./read/checks/check.js";
export { type Entry, type Flaw, isEntry, type Problem } from "./read/formats/item.js";
export { transcriptItems } from "./read/formats/transcript.js";
export { Report } from "./read/report.js";
export { type ByteLine, ByteLines, type Line, LineSplitter, MAX_BYTES, TOO_LARGE } from "./read/text/lines.js";
export { locate, type Place } from "./read/text/source.js";
export { type Piece, readSource, readValues } from "./read/text/values.js";
export { createTextValidator } from "./read/text-linter.js";
export { specificationLink } from "./rule-list.js";
export { knownProtocol } from "./rulebook.js";
export { KnownValues, replaceRanges } from "./secrets/known-values.js";
export { isCredentialParameter } from "./secrets/names.js";
export { RULE_IDS } from "./settings.js";
export { toolsIn } from "./tool-file.js";
export { HostRefusals, isHostRule } from "./traffic/host-limits.js";
export { counted, formatNumber, shorten } from "./words.js";
