import { type Issue, quote } from "@mcp-schema/core";
import { invalidArgument, isObject, pointerTo } from "@mcp-schema/core/internal";
import { type Checked, outcome } from "./compile-tool.js";
import { UnusableSchemaError } from "./errors.js";
import { MAX_ISSUES } from "./schema/explain.js";
import { show } from "./schema/wording.js";

/** A prompt of any revision, as a record or as plain data. */
export interface PromptLike {
  readonly name: string;
  readonly arguments?: readonly { readonly name: string; readonly required?: boolean | undefined }[] | undefined;
}

export interface PromptContract {
  /** Checks that the required arguments are there, and that all are strings. Absent arguments are `{}`. */
  checkArguments(args?: unknown): Checked<Readonly<Record<string, string>>>;
}

/** Prepares a prompt for checking `prompts/get`. Throws `UnusableSchemaError` if its `arguments` are malformed. */
export function compilePrompt<Prompt extends PromptLike>(prompt: Prompt): PromptContract {
  if (!isObject(prompt)) throw invalidArgument("compilePrompt takes a prompt: an object with a name");
  const required = requiredNames(prompt.arguments ?? []);
  return { checkArguments: (args = {}) => outcome(args as Record<string, string>, argumentIssues(required, args)) };
}

function requiredNames(declared: unknown): Set<string> {
  const invalid = (pointer: string, message: string): Error =>
    new UnusableSchemaError([{ pointer: `/arguments${pointer}`, kind: "invalid", message }]);
  if (!Array.isArray(declared)) throw invalid("", `expected an array, got ${show(declared)}`);
  const names = new Set<string>();
  for (const [index, argument] of declared.entries()) {
    if (!isObject(argument)) throw invalid(`/${index}`, `expected an object, got ${show(argument)}`);
    const { name, required } = argument;
    if (typeof name !== "string") throw invalid(`/${index}/name`, `expected string, got ${show(name)}`);
    if (typeof (required ?? false) !== "boolean") {
      throw invalid(`/${index}/required`, `expected boolean, got ${show(required)}`);
    }
    if (required) names.add(name);
  }
  return names;
}

function argumentIssues(required: ReadonlySet<string>, args: unknown): Issue[] {
  if (!isObject(args)) return [{ pointer: "", code: "wrong_type", message: `expected object, got ${show(args)}` }];
  const issues: Issue[] = [];
  for (const name of required) {
    if (Object.hasOwn(args, name) && args[name] !== undefined) continue;
    issues.push({
      pointer: pointerTo([name]),
      code: "missing",
      message: `the required argument ${quote(name)} is missing`,
    });
    if (issues.length === MAX_ISSUES) return issues;
  }
  for (const [name, value] of Object.entries(args)) {
    if (value === undefined || typeof value === "string") continue;
    issues.push({ pointer: pointerTo([name]), code: "wrong_type", message: `expected string, got ${show(value)}` });
    if (issues.length === MAX_ISSUES) return issues;
  }
  return issues;
}
