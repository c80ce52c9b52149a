export { createLinter } from "./linter.js";
export { rules } from "./rules/index.js";
export type { Finding, Linter, LinterOptions, RuleInfo, TranscriptLine } from "./types.js";
