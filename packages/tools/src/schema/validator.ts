import { copyJson, type Issue, type IssueCode, JsonError } from "@mcp-schema/core";
import { childPointer, pointerTo, printable } from "@mcp-schema/core/internal";
import { Patterns } from "../pattern/pattern.js";
import { Budget, stepsToCheck, ValueBudget } from "./budget.js";
import type { Rewrite } from "./document.js";
import type { Check } from "./engine/check.js";
import { Evaluator } from "./engine/evaluator.js";
import { Explainer } from "./explain.js";
import { readSchema } from "./graph.js";
import type { SchemaNode } from "./node.js";

/** Explaining a refusal checks each part again, keyword by keyword. */
const EXPLAINING_PASSES = 4;

export interface CompileOptions {
  /** Asserts the formats that `isKnownFormat` names; others pass. Default `false`. */
  readonly formats?: boolean | undefined;
  /** Lets JavaScript's own engine run the patterns that need backtracking, with no limit on their time. */
  readonly trusted?: boolean | undefined;
}

/** A part of a schema that is not applied. */
export interface Unchecked {
  readonly pointer: string;
  readonly reason: string;
}

export interface SchemaCheck {
  /** `"assumed"`: no fault was found, but an unchecked pattern was met. `"undecided"`: the check ran out of steps. */
  readonly verdict: "valid" | "assumed" | "invalid" | "undecided";
  /** One for each fault, ten at most; for `"undecided"`, one that says so. */
  readonly issues: readonly Issue[];
}

export interface CompiledSchema {
  readonly unchecked: readonly Unchecked[];
  /** `value` is not changed. One that is not JSON is invalid, and a member that is `undefined` is absent. */
  check(value: unknown): SchemaCheck;
}

/** `compileTool` for a schema on its own. Throws `UnusableSchemaError`. */
export function compileSchema(schema: unknown, options?: CompileOptions): CompiledSchema {
  const validator = new Validator(schema, options);
  return { unchecked: validator.unchecked, check: (value) => validator.check(value) };
}

const VALID: SchemaCheck = /* @__PURE__ */ Object.freeze({
  verdict: "valid",
  issues: /* @__PURE__ */ Object.freeze([]),
});

export class Validator {
  readonly root: SchemaNode;
  /** Every node that the root can reach. */
  readonly nodes: readonly SchemaNode[];
  readonly patterns: Patterns;
  readonly unchecked: readonly Unchecked[];
  readonly #evaluator: Evaluator;
  readonly #rootCheck: Check;
  readonly #budget: ValueBudget;

  /** `pointer` is where the schema lies, for errors. */
  constructor(schema: unknown, options?: CompileOptions, pointer = "", rewrite?: Rewrite) {
    const { root, nodes } = readSchema(schema, pointer, options?.formats === true, rewrite);
    this.root = root;
    this.nodes = nodes;
    this.patterns = new Patterns(options?.trusted === true);
    this.unchecked = [...new Map(nodes.flatMap(patternsIn))].flatMap(([at, source]) => {
      const { obstacle } = this.patterns.get(source);
      return obstacle ? [{ pointer: at, reason: `the pattern is not run, since ${obstacle}` }] : [];
    });
    this.#evaluator = new Evaluator(this.patterns);
    this.#rootCheck = this.#evaluator.memberCheck(root);
    this.#budget = new ValueBudget(4 * nodes.length);
  }

  /** A definite answer or none, without the cost of explaining. `value` is plain JSON, or a bigint from `exactAt`. */
  test(value: unknown, node: SchemaNode, budget: Budget): boolean | undefined {
    return this.#evaluator.attempt(budget, () => this.#evaluator.verdict(node, value));
  }

  /** Judges any value as it would be sent. `path` is where it lies, for issues. */
  check(value: unknown, path?: readonly string[]): SchemaCheck {
    this.#budget.reset(value);
    const isConfirmed = this.#evaluator.confirms(this.#rootCheck, value, this.#budget);
    this.#budget.reset(undefined);
    return isConfirmed ? VALID : this.#examine(value, path ?? []);
  }

  /** Works on a copy, in which records are plain and no member is `undefined`. */
  #examine(value: unknown, path: readonly string[]): SchemaCheck {
    try {
      return this.#explain(copyJson(value), path);
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      const issue = jsonIssue(error, path);
      return { verdict: issue.code === "out_of_range" ? "undecided" : "invalid", issues: [issue] };
    }
  }

  #explain(value: unknown, path: readonly string[]): SchemaCheck {
    const evaluator = this.#evaluator;
    const { run } = evaluator;
    const whole = (code: IssueCode, message: string): Issue[] => [{ pointer: pointerTo(path), code, message }];
    const steps = stepsToCheck(value, this.#budget.stepsOfSchema);
    let isRefused = false;
    const faults = evaluator.attempt(new Budget(steps), () => {
      if (evaluator.accepts(this.root, value)) return [];
      isRefused = run.guesses === 0;
      run.budget.steps = EXPLAINING_PASSES * steps;
      return new Explainer(evaluator).explain(this.root, value, path);
    });
    if (faults && faults.length > 0) {
      const issues = faults.map(({ path: at, code, message }) => ({ pointer: pointerTo(at), code, message }));
      return { verdict: "invalid", issues };
    }
    if (isRefused) return { verdict: "invalid", issues: whole("wrong_value", "does not match the schema") };
    if (faults) return { verdict: run.guesses > 0 ? "assumed" : "valid", issues: [] };
    const message = "could not be checked: against this schema it takes too many steps or is nested too deeply";
    return { verdict: "undecided", issues: whole("out_of_range", message) };
  }
}

/** The issue for a value at `path` that is not JSON, or is past a limit of core. */
export function jsonIssue({ reason, pointer, message }: JsonError, path: readonly string[] = []): Issue {
  return {
    pointer: pointerTo(path) + pointer,
    code: reason.startsWith("too_") ? "out_of_range" : "wrong_type",
    message: pointer ? message.slice(`${printable(pointer, pointer.length)}: `.length) : message,
  };
}

function patternsIn({ pointer, assertions, patternProperties }: SchemaNode): [pointer: string, source: string][] {
  const found = [...patternProperties.keys()].map((source): [string, string] => [
    childPointer(`${pointer}/patternProperties`, source),
    source,
  ]);
  return assertions.pattern === undefined ? found : [[`${pointer}/pattern`, assertions.pattern], ...found];
}
