export { createTextLinter, lintText, type TextReport } from "./read/text-linter.js";
export type {
  CheckedMessage,
  FindingContext,
  Summary,
  TextFinding,
  TextLinter,
  TextListener,
  TextOptions,
} from "./read/types.js";
