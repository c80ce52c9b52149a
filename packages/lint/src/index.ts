export { lintTools } from "./lint-tools.js";
export { createLinter } from "./linter.js";
export { nearestRevision, olderVersions } from "./older-versions.js";
export { rules } from "./rule-list.js";
export { Secrets } from "./secrets/secrets.js";
export type { Finding, Gap, Linter, LinterOptions, RuleInfo, TranscriptLine } from "./types.js";
