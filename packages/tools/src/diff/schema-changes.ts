import { copyJson, type JsonObject, type JsonValue } from "@mcp-schema/core";
import { keysOf, valueAt } from "@mcp-schema/core/internal";
import { type SchemaFault, UnusableSchemaError } from "../errors.js";
import { type CompileOptions, Validator } from "../schema/validator.js";
import { ARGUMENTS } from "./callers.js";
import type { Change } from "./change.js";
import { Comparison } from "./comparison.js";
import { IN_SOME_CASES } from "./conditions.js";
import { withDigits } from "./digits.js";
import { Effort, GiveUp } from "./effort.js";
import type { Gap } from "./gap.js";
import { Judge } from "./judge.js";

export type Field = "inputSchema" | "outputSchema";

type Judged = Change & { readonly doubt?: string | undefined };

/** For each direction of one schema's comparison, and for all its witnesses. */
const STEPS = 1_000_000;
const STEPS_OF_WITNESS = 300_000;

const VALUE_NAMES = { inputSchema: "arguments", outputSchema: "structuredContent" } as const;

/** The changes between two versions of one schema of a tool. */
export function schemaChanges(
  field: Field,
  before: unknown,
  after: unknown,
  options: CompileOptions | undefined,
): Change[] {
  const validators: Validator[] = [];
  try {
    for (const schema of [before, after]) validators.push(new Validator(schema, options, `/${field}`));
    return new SchemaChanges(field, validators as [Validator, Validator], options).list();
  } catch (error) {
    if (error instanceof GiveUp) {
      return [{ pointer: `/${field}`, verdict: "unknown", message: `${field} cannot be compared: ${error.message}` }];
    }
    if (!(error instanceof UnusableSchemaError)) throw error;
    const message = `the ${validators.length === 0 ? "earlier" : "later"} ${field} cannot be used: ${error.message}`;
    const isBroken = validators.length === 1 && error.faults.some((fault) => failsEverywhere(fault, after));
    return [{ pointer: error.pointer, verdict: isBroken ? "breaking" : "unknown", message }];
  }
}

/** A schema that is past our limits, or that refers to another document, may work for other peers. */
function failsEverywhere({ kind, pointer }: SchemaFault, schema: unknown): boolean {
  const written = valueAt(schema, keysOf(pointer).slice(1));
  return kind === "invalid" || (kind === "unresolved" && typeof written === "string" && written.startsWith("#"));
}

class SchemaChanges {
  readonly #field: Field;
  /** Nothing breaks if the target accepts all that the source does: earlier arguments, and later results. */
  readonly #source: Validator;
  readonly #target: Validator;
  readonly #effort = new Effort(0);
  readonly #comparison: Comparison;
  #stepsForWitnesses = STEPS;

  constructor(field: Field, [before, after]: [Validator, Validator], options: CompileOptions | undefined) {
    this.#field = field;
    [this.#source, this.#target] = field === "inputSchema" ? [before, after] : [after, before];
    this.#comparison = new Comparison(new Judge(this.#effort, options));
  }

  list(): Change[] {
    const isInput = this.#field === "inputSchema";
    const given = isInput ? [ARGUMENTS] : [];
    const source = [this.#source.root, ...given];
    const target = [this.#target.root, ...given];
    this.#effort.steps = STEPS;
    const losses = this.#comparison.compare(source, target, isInput ? "declared" : "all");
    const changes = losses.map((gap) => this.#judged(gap, this.#placed(gap, isInput)));

    const gains = this.#attempt(STEPS, () => this.#comparison.compare(target, source, "all"));
    for (const gap of gains ?? []) changes.push({ ...this.#placed(gap, !isInput), verdict: "compatible" });
    if (!gains) {
      const message = `${this.#field} may have changed in ways that break nothing`;
      changes.push({ pointer: `/${this.#field}`, verdict: "compatible", message });
    }
    return merged(changes).map(({ doubt, ...change }) =>
      change.verdict === "unknown" ? { ...change, message: `${change.message} (${doubt ?? this.#doubt()})` } : change,
    );
  }

  #placed(
    { path, narrowed, widened, source, target }: Gap,
    isSourceEarlier: boolean,
  ): Pick<Change, "pointer" | "message"> {
    const [words, pointer] = isSourceEarlier ? [narrowed, target ?? source] : [widened, source ?? target];
    return { pointer: pointer || `/${this.#field}`, message: `${VALUE_NAMES[this.#field]}${path}: ${words}` };
  }

  #judged(gap: Gap, { pointer, message }: Pick<Change, "pointer" | "message">): Judged {
    if (gap.weight !== "suspect")
      return { pointer, verdict: gap.weight === "remark" ? "compatible" : "breaking", message };
    const value = this.#confirmedExample(gap);
    if (value === undefined) return { pointer, verdict: "unknown", message, doubt: gap.doubt };
    const witness =
      this.#field === "inputSchema" ? { arguments: value as JsonObject } : withDigits({ structuredContent: value });
    return { pointer, verdict: "breaking", message, witness };
  }

  #doubt(): string {
    const unchecked = this.#target.unchecked[0] ?? this.#source.unchecked[0];
    const doubt = "no value was found that shows a break";
    return unchecked ? `${doubt}; the pattern at ${unchecked.pointer} is not run` : doubt;
  }

  #confirmedExample(gap: Gap): JsonValue | undefined {
    const steps = Math.min(STEPS_OF_WITNESS, this.#stepsForWitnesses);
    const example = this.#attempt(steps, () => {
      for (const value of gap.examples()) {
        const [isInSource, isInTarget] = [this.#source, this.#target].map((side) =>
          side.test(value, side.root, this.#effort),
        );
        if (isInSource === true && isInTarget === false) return typeof value === "object" ? copyJson(value) : value;
      }
      return undefined;
    });
    this.#stepsForWitnesses -= steps - Math.max(this.#effort.steps, 0);
    return example;
  }

  #attempt<T>(steps: number, work: () => T): T | undefined {
    this.#effort.steps = steps;
    try {
      return work();
    } catch (error) {
      if (error instanceof GiveUp) return undefined;
      throw error;
    }
  }
}

/** Both directions often see one edit. It is told once, with its gravest verdict and its witness. */
function merged(changes: readonly Judged[]): Judged[] {
  const rank = ({ verdict, witness }: Change): number =>
    ["compatible", "unknown", "breaking"].indexOf(verdict) + (witness ? 1 : 0);
  const byEdit = new Map<string, Judged>();
  for (const change of changes) {
    const key = `${change.pointer} ${change.message.replace(IN_SOME_CASES, "")}`;
    const twin = byEdit.get(key);
    if (!twin || rank(change) > rank(twin)) byEdit.set(key, change);
  }
  return [...byEdit.values()];
}
