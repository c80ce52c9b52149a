import type { Issue, IssueCode } from "@mcp-schema/core";
import { childPointer, pointerTo } from "@mcp-schema/core/internal";
import { Patterns } from "../pattern/pattern.js";
import { Budget, stepsToCheck } from "./budget.js";
import { Evaluator } from "./evaluator.js";
import { Explainer } from "./explain.js";
import { readSchema } from "./graph.js";
import type { SchemaNode } from "./node.js";
import { withoutPrototypes } from "./values.js";

/** Explaining a refusal checks each part again, keyword by keyword. */
const EXPLAINING_PASSES = 4;

export interface CompileOptions {
  /** Asserts the formats that `isKnownFormat` names; others pass. Default `false`. */
  readonly formats?: boolean | undefined;
  /** Lets JavaScript's own engine run the patterns that a linear-time one cannot. It may take any time. */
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
  /** `value` is plain JSON, as from `JSON.parse`. It is neither copied nor changed. */
  check(value: unknown): SchemaCheck;
}

/** `compileTool` for a schema on its own. Throws `UnusableSchemaError`. */
export function compileSchema(schema: unknown, options?: CompileOptions): CompiledSchema {
  const validator = new Validator(schema, options);
  return { unchecked: validator.unchecked, check: (value) => validator.check(value) };
}

export class Validator {
  readonly root: SchemaNode;
  readonly patterns: Patterns;
  readonly unchecked: readonly Unchecked[];
  readonly #evaluator: Evaluator;
  /** What it takes to hold one value to every subschema. */
  readonly #steps: number;
  /** TypeBox looks for a required key with `in`, which also finds what an object inherits. */
  readonly #asksForInherited: boolean;

  /** `pointer` is where the schema lies, for errors. */
  constructor(schema: unknown, options?: CompileOptions, pointer = "") {
    const { root, nodes } = readSchema(schema, pointer, options?.formats === true);
    this.root = root;
    this.patterns = new Patterns(options?.trusted === true);
    this.#evaluator = new Evaluator(this.patterns);
    this.unchecked = [...new Map(nodes.flatMap(patternsIn))].flatMap(([at, source]) => {
      const { obstacle } = this.patterns.get(source);
      return obstacle ? [{ pointer: at, reason: `the pattern is not run, since ${obstacle}` }] : [];
    });
    this.#steps = 4 * nodes.length;
    this.#asksForInherited = nodes.some(({ assertions: { required = [], dependentRequired = {} }, dependentSchemas }) =>
      [required, Object.entries(dependentRequired), [...dependentSchemas.keys()]].flat(3).some((key) => key in {}),
    );
  }

  /** A definite answer or none, without the cost of explaining. */
  test(value: unknown, node: SchemaNode, budget: Budget): boolean | undefined {
    const evaluator = this.#evaluator;
    const accepted = evaluator.run(budget, () => evaluator.accepts(node, this.#readable(value)));
    return evaluator.guesses > 0 ? undefined : accepted;
  }

  /** `path` is where the value lies, for issues. */
  check(value: unknown, path: readonly string[] = []): SchemaCheck {
    const evaluator = this.#evaluator;
    const whole = (code: IssueCode, message: string): Issue[] => [{ pointer: pointerTo(path), code, message }];
    let isRefused = false;
    const faults = evaluator.run(new Budget(0), () => {
      const steps = stepsToCheck(value, this.#steps);
      const readable = this.#readable(value);
      evaluator.budget.steps = steps;
      if (evaluator.accepts(this.root, readable)) return [];
      isRefused = evaluator.guesses === 0;
      evaluator.budget.steps = EXPLAINING_PASSES * steps;
      return new Explainer(evaluator).explain(this.root, readable, path);
    });
    if (faults && faults.length > 0) {
      const issues = faults.map(({ path: at, code, message }) => ({ pointer: pointerTo(at), code, message }));
      return { verdict: "invalid", issues };
    }
    if (isRefused) return { verdict: "invalid", issues: whole("wrong_value", "does not match the schema") };
    if (faults) return { verdict: evaluator.guesses > 0 ? "assumed" : "valid", issues: [] };
    const message = "could not be checked: against this schema it takes too many steps or is nested too deeply";
    return { verdict: "undecided", issues: whole("out_of_range", message) };
  }

  #readable(value: unknown): unknown {
    return this.#asksForInherited ? withoutPrototypes(value) : value;
  }
}

function patternsIn({ pointer, assertions, patternProperties }: SchemaNode): [pointer: string, source: string][] {
  const found = [...patternProperties.keys()].map((source): [string, string] => [
    childPointer(`${pointer}/patternProperties`, source),
    source,
  ]);
  return assertions.pattern === undefined ? found : [[`${pointer}/pattern`, assertions.pattern], ...found];
}
