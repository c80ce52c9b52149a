import {
  copyJson,
  type Issue,
  JsonError,
  type JsonObject,
  type SafeResult,
  stringify,
  ValidationError,
} from "@mcp-schema/core";
import { invalidArgument, isObject, pointerTo } from "@mcp-schema/core/internal";
import { type SchemaFault, UnusableSchemaError } from "./errors.js";
import { type CompileOptions, type Unchecked, Validator } from "./schema/validator.js";
import type { ToolLike } from "./tool.js";
import type { ToolResult } from "./tool-result.js";

export type Checked<Value> = SafeResult<Value, ValidationError>;

export interface ToolContract<Arguments = JsonObject, Output = unknown> {
  /** Holds a call's arguments to `inputSchema`. Absent arguments are `{}`. */
  checkArguments(args?: unknown): Checked<Arguments>;
  /** Holds a result's `structuredContent` to `outputSchema`. An error, or a result that is not the last, is exempt. */
  checkResult<Result>(result: Result): Checked<Result>;
  /** A result with this `structuredContent` and its text copy. Throws `ValidationError` if `outputSchema` refuses it. */
  toResult<Content extends Output>(structuredContent: Content): ToolResult<Content>;
  /** What the checks cannot decide, and so let pass. Pointers start at the tool. */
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
    checkArguments: (args = {}) => outcome(args as JsonObject, issuesOf(input, args, [])),
    checkResult,
    toResult: (structuredContent) => toCheckedResult(structuredContent, checkResult),
  };
}

export function toCheckedResult<Content>(content: Content, check: ToolContract["checkResult"]): ToolResult<Content> {
  const { error } = check({ structuredContent: content });
  if (error) throw error;
  return { content: [{ type: "text", text: stringify(content) }], structuredContent: content };
}

export function outcome<Value>(value: Value, issues: readonly Issue[]): Checked<Value> {
  return issues.length === 0 ? { ok: true, value } : { ok: false, error: new ValidationError(issues) };
}

function resultIssues(output: Validator | undefined, result: unknown): readonly Issue[] {
  if (!isObject(result)) return [{ pointer: "", code: "wrong_type", message: "expected a tool's result, an object" }];
  const { isError, resultType = "complete", structuredContent } = result;
  if (!output || isError === true || resultType !== "complete") return [];
  if (structuredContent !== undefined) return issuesOf(output, structuredContent, ["structuredContent"]);
  const message = 'required property "structuredContent" is missing, as the tool has an "outputSchema"';
  return [{ pointer: "/structuredContent", code: "missing", message }];
}

/** Judges the value as it would be sent: a member that is `undefined` is absent. */
function issuesOf(validator: Validator, value: unknown, path: readonly string[]): readonly Issue[] {
  try {
    return validator.check(copyJson(value), path).issues;
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const code = error.reason.startsWith("too_") ? "out_of_range" : "wrong_type";
    // A `JsonError` has its pointer only at the head of its message.
    const [, at = "", message = ""] = /^(?:(\/.*): )?(.*)$/s.exec(error.message) ?? [];
    return [{ pointer: pointerTo(path) + at, code, message }];
  }
}
