import { type Issue, JsonError, type JsonObject, type SafeResult, stringify, ValidationError } from "@mcp-schema/core";
import { invalidArgument, isObject } from "@mcp-schema/core/internal";
import { type SchemaFault, UnusableSchemaError } from "./errors.js";
import { type Repaired, repair } from "./repair/repair.js";
import { type CompileOptions, jsonIssue, type Unchecked, Validator } from "./schema/validator.js";
import type { ToolLike } from "./tool.js";
import type { ToolResult } from "./tool-result.js";

export type Checked<Value> = SafeResult<Value, ValidationError>;

export const CONTENT_PATH: readonly string[] = ["structuredContent"];

export interface ToolContract<Arguments = JsonObject, Output = unknown> {
  /** Holds a call's arguments to `inputSchema`. Absent arguments are `{}`. */
  checkArguments(args?: unknown): Checked<Arguments>;
  /** `checkArguments`, after mending JSON sent as text, and a `null` or `""` for an optional property that refuses it. */
  repairArguments(args?: unknown): Repaired<Arguments>;
  /** Holds a result's `structuredContent` to `outputSchema`. An error, or a result that is not the last, is exempt. */
  checkResult<Result>(result: Result): Checked<Result>;
  /** A result with this `structuredContent` and its text copy. Throws `ValidationError` if `outputSchema` refuses it. */
  toResult<Content extends Output>(structuredContent: Content): ToolResult<Content>;
  /** The patterns that are not run, and so let every text pass. Pointers start at the tool. */
  readonly unchecked: readonly Unchecked[];
}

/** Prepares a tool's schemas for checking values. Throws `UnusableSchemaError` if one is not valid or is past a limit. */
export function compileTool<Tool extends ToolLike>(tool: Tool, options?: CompileOptions): ToolContract {
  if (!isObject(tool)) throw invalidArgument("compileTool takes a tool: an object with an inputSchema");
  const faults: SchemaFault[] = [];
  const compile = (key: "inputSchema" | "outputSchema"): Validator | undefined => {
    try {
      return new Validator(tool[key], options, `/${key}`);
    } catch (error) {
      if (!(error instanceof UnusableSchemaError)) throw error;
      faults.push(...error.faults);
      return undefined;
    }
  };
  const input = compile("inputSchema");
  const output = tool.outputSchema === undefined ? undefined : compile("outputSchema");
  if (!input || faults.length > 0) throw new UnusableSchemaError(faults);

  const checkResult: ToolContract["checkResult"] = (result) => outcome(result, resultIssues(output, result));
  return {
    unchecked: [...input.unchecked, ...(output?.unchecked ?? [])],
    checkArguments: (args = {}) => outcome(args as JsonObject, input.check(args).issues),
    repairArguments: (args = {}) => repair(input, args, (each) => input.check(each).issues),
    checkResult,
    toResult: (structuredContent) => toCheckedResult(structuredContent, checkResult),
  };
}

export function toCheckedResult<Content>(content: Content, check: ToolContract["checkResult"]): ToolResult<Content> {
  const { error } = check({ structuredContent: content });
  if (error) throw error;
  try {
    return { content: [{ type: "text", text: stringify(content) }], structuredContent: content };
  } catch (cause) {
    // Without an `outputSchema`, nothing has looked at the content yet.
    throw cause instanceof JsonError ? new ValidationError([jsonIssue(cause, CONTENT_PATH)]) : cause;
  }
}

export function outcome<Value>(value: Value, issues: readonly Issue[]): Checked<Value> {
  return issues.length === 0 ? { ok: true, value } : { ok: false, error: new ValidationError(issues) };
}

/** Whether `outputSchema` applies: the result is no error, and is the last of its call. */
export function isFinalSuccess({ isError, resultType = "complete" }: Readonly<Record<string, unknown>>): boolean {
  return isError !== true && resultType === "complete";
}

function resultIssues(output: Validator | undefined, result: unknown): readonly Issue[] {
  if (!isObject(result)) return [{ pointer: "", code: "wrong_type", message: "expected a tool's result, an object" }];
  if (!output || !isFinalSuccess(result)) return [];
  const { structuredContent } = result;
  if (structuredContent !== undefined) return output.check(structuredContent, CONTENT_PATH).issues;
  const message = 'required property "structuredContent" is missing, as the tool has an "outputSchema"';
  return [{ pointer: "/structuredContent", code: "missing", message }];
}
