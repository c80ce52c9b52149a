import { ErrorCode } from "../protocol.js";
import { type Check, in2026, inBoth, type Rule } from "../rule.js";

const retired: readonly number[] = [ErrorCode.resourceNotFound, ErrorCode.urlElicitationRequired];
const assigned: readonly number[] = Object.values(ErrorCode);

function unassignedCode(lowest: number, highest: number, problem: string): Check {
  return (error, { errorCode = 0 }) =>
    errorCode >= lowest &&
    errorCode <= highest &&
    !assigned.includes(errorCode) &&
    error.get("code").fault(`the code ${errorCode} ${problem}`);
}

export const errorRules: readonly Rule[] = [
  {
    id: "error-code-undefined-reserved",
    level: "must",
    summary: "Only the specification gives out codes between -32099 and -32020.",
    sources: in2026("basic/index#error-codes"),
    on: { error: unassignedCode(-32099, -32020, "is reserved for the specification, which has not defined it") },
  },
  {
    id: "error-code-retired",
    level: "must",
    summary: "-32002 and -32042 belong to earlier revisions.",
    sources: in2026("basic/index#error-codes"),
    on: {
      error: (error, { errorCode = 0 }) =>
        retired.includes(errorCode) && error.get("code").fault(`the code ${errorCode} is retired in this revision`),
    },
  },
  {
    id: "error-code-legacy-range",
    level: "should",
    summary: "The legacy codes between -32019 and -32000 are left unused.",
    sources: in2026("basic/index#error-codes"),
    on: { error: unassignedCode(-32019, -32000, "is in the legacy range, -32019 to -32000") },
  },
  {
    id: "error-code-jsonrpc-reserved",
    level: "should",
    summary: "An application picks its own codes from outside -32768 to -32000.",
    sources: in2026("basic/index#error-codes"),
    on: { error: unassignedCode(-32768, -32100, "is in the range that JSON-RPC reserves") },
  },
  {
    id: "error-data-matches-code",
    level: "must",
    summary: "Errors -32042, -32021 and -32022 carry the `data` defined for them.",
    sources: inBoth("client/elicitation#url-elicitation-required-error", "basic/index#error-codes"),
    on: { error: (_, { decoded }) => decoded.bodyFaults.filter(({ pointer }) => pointer.startsWith("/error/data")) },
  },
  {
    id: "error-message-one-line",
    level: "should",
    summary: "An error's `message` has no line breaks; detail goes in `data`.",
    sources: inBoth("schema#error"),
    on: {
      error: (error) => {
        const message = error.get("message");
        return /[\n\r]/.test(message.string?.trim() ?? "") && message.fault("the message runs over several lines");
      },
    },
  },
];
