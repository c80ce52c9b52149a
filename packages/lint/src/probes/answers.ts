import { type Protocol, quote } from "@mcp-schema/core";
import { isObject, valueAt } from "@mcp-schema/core/internal";
import { compileSchema, UnusableSchemaError } from "@mcp-schema/tools";
import type { Level } from "../types.js";
import type { ExerciseStep } from "./exercise.js";
import type { ProbeRule } from "./rules.js";

/** The members of a response. */
export interface Answer {
  readonly result?: unknown;
  readonly error?: unknown;
}

export interface AnswerFault {
  readonly rule: ProbeRule;
  readonly level: Level;
  /** Into the response. */
  readonly pointer: string;
  readonly message: string;
}

export function describeError(error: unknown): string {
  return `error ${valueAt(error, ["code"])}, ${quote(String(valueAt(error, ["message"])))}`;
}

export function needsInput({ result }: Answer): boolean {
  return valueAt(result, ["resultType"]) === "input_required";
}

export function hasSucceeded(answer: Answer): boolean {
  return answer.result !== undefined && !needsInput(answer) && valueAt(answer.result, ["isError"]) !== true;
}

/** Why the last answer to a call that the user wrote has no output to check. */
export function judgeCall(name: string, answer: Answer, { errorCodes }: Protocol): AnswerFault | undefined {
  const { result, error } = answer;
  const fault = (level: Level, pointer: string, what: string): AnswerFault => {
    return { rule: "call-succeeds", level, pointer, message: `the tool ${quote(name)} ${what}` };
  };
  if (error !== undefined) {
    // Any other error may be due to the arguments, or to what the client lacks.
    const isServersFault = hasCode(error, [errorCodes.internal, errorCodes.methodNotFound]);
    return fault(isServersFault ? "must" : "should", "/error", `gave ${describeError(error)}`);
  }
  if (needsInput(answer)) return fault("should", "/result/resultType", "asks for input that this command cannot give");
  if (valueAt(result, ["isError"]) !== true) return undefined;
  const text = valueAt([valueAt(result, ["content"])].flat()[0], ["text"]);
  return fault("should", "/result/isError", typeof text === "string" ? `failed with ${quote(text)}` : "failed");
}

/** Whether it can be told if a result fits its tool's `outputSchema`. */
export function isOutputDecidable(tool: unknown, result: unknown): boolean {
  const schema = valueAt(tool, ["outputSchema"]);
  if (!isObject(schema)) return true;
  try {
    return compileSchema(schema).check(valueAt(result, ["structuredContent"]) ?? null).verdict !== "undecided";
  } catch (error) {
    if (error instanceof UnusableSchemaError) return false;
    throw error;
  }
}

/** What only the plan shows to be wrong. The rules judge the rest, such as the answer for an unknown prompt. */
export function judgeStep(
  { kind, subject }: ExerciseStep,
  answer: Answer,
  protocol: Protocol,
): AnswerFault | undefined {
  const { error } = answer;
  const { resourceNotFound, invalidParams, missingCapability, urlElicitationRequired } = protocol.errorCodes;
  const fault = (rule: ProbeRule, level: Level, advice: string): AnswerFault => {
    const [pointer, outcome] = error === undefined ? ["/result", "success"] : ["/error/code", describeError(error)];
    return { rule, level, pointer, message: `the server answered with ${outcome}; ${advice}` };
  };
  if (subject === "listed" && kind !== "tool") {
    if (error === undefined || hasCode(error, [missingCapability, urlElicitationRequired])) return undefined;
    return fault(`listed-${kind}-served`, "should", `serve the ${kind}, or leave it out of the list`);
  }
  if (subject !== "unknown" || needsInput(answer)) return undefined;
  if (kind === "tool" && hasSucceeded(answer))
    return fault("unknown-tool-refused", "should", `answer error ${invalidParams}`);
  // The official SDKs use the later revision's code in the earlier one too. A retired code has a rule of its own.
  if (kind !== "resource" || hasCode(error, [resourceNotFound, invalidParams, ...protocol.retiredErrorCodes]))
    return undefined;
  const level = protocol.traits.partitionedErrorCodes ? "must" : "should";
  return fault("unknown-resource-refused", level, `answer error ${resourceNotFound}`);
}

function hasCode(error: unknown, codes: readonly (number | undefined)[]): boolean {
  const code = valueAt(error, ["code"]);
  return typeof code === "number" && codes.includes(code);
}
