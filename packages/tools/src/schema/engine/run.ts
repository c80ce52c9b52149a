import { owns } from "@mcp-schema/core/internal";
import type { Pattern } from "../../pattern/pattern.js";
import { Budget } from "../budget.js";
import { type Check, newCheck, passes, type Test } from "./check.js";
import { CONTAINER, LIST, SCALAR, typeOf } from "./json-types.js";

/** A verdict that took fewer steps is cheaper to find again than to remember. */
const STEPS_WORTH_REMEMBERING = 64;

/**
 * The state of the check that is under way.
 *
 * A value is not copied, so the checks also make sure that it is plain JSON. As long as one check enters each
 * container, it does that on its way. Where several enter one, or a refusal may count as a pass, it is done first.
 */
export class Run {
  budget: Budget = new Budget(0);
  /** How often a pattern that is not run was taken to match. */
  guesses = 0;
  /** Whether the value at hand is known to be plain JSON. */
  #isKnownJson = false;
  /** Without these, the branches of a recursive union would multiply with each level of the value. */
  #verdicts: Map<Test, Map<object, boolean>> | undefined;

  start(budget: Budget, isKnownJson: boolean): void {
    this.budget = budget;
    this.guesses = 0;
    this.#isKnownJson = isKnownJson;
  }

  /** Lets go of the value. */
  end(): void {
    this.#verdicts = undefined;
  }

  /** Undefined, and counted as a guess, if the pattern is not run. */
  matches(pattern: Pattern, text: string): boolean | undefined {
    this.budget.spend(1 / 2);
    const matches = pattern.test(text, this.budget);
    if (matches === undefined) this.guesses++;
    return matches;
  }

  keysOf(object: object): string[] {
    const keys = Object.keys(object);
    this.budget.spendOnKeys(keys.length);
    return keys;
  }

  /** The same check, made to enter every container that it lets pass. */
  entering(check: Check): Check {
    const skipped = check.possible & CONTAINER & ~check.enters;
    if (skipped === 0) return check;
    const test: Test = (value, type) =>
      ((type & skipped) === 0 || this.#isJson(value, type)) && passes(check, value, type);
    return newCheck(check.possible, check.certain & ~skipped, CONTAINER, test);
  }

  /** For a test that may read a container more than once, or pass it because a check refused it. */
  branching(test: Test): Test {
    return (value, type) => {
      if ((type & CONTAINER) === 0) return test(value, type);
      const known = this.#verdicts?.get(test)?.get(value);
      if (known !== undefined) return known;
      if (!this.#isJson(value, type)) return false;
      const wasKnownJson = this.#isKnownJson;
      const { guesses } = this;
      const { steps } = this.budget;
      this.#isKnownJson = true;
      const verdict = test(value, type);
      this.#isKnownJson = wasKnownJson;
      if (steps - this.budget.steps > STEPS_WORTH_REMEMBERING && guesses === this.guesses) {
        this.#verdicts ??= new Map();
        this.#verdicts.set(test, (this.#verdicts.get(test) ?? new Map()).set(value, verdict));
      }
      return verdict;
    };
  }

  #isJson(container: object, type: number): boolean {
    return this.#isKnownJson || holdsOnlyJson(container, type, this.budget, 0);
  }
}

/** Past this depth the answer is left to core, which has the exact limit. */
const MAX_DEPTH = 256;

function holdsOnlyJson(container: object, type: number, budget: Budget, depth: number): boolean {
  if (depth > MAX_DEPTH) return false;
  if (type === LIST) {
    const list = container as readonly unknown[];
    budget.spend(list.length);
    for (let index = 0; index < list.length; index++) if (!isJson(list[index], budget, depth)) return false;
  } else {
    let keys = 0;
    for (const key in container) {
      if (!owns(container, key) || !isJson(container[key as never], budget, depth)) return false;
      keys++;
    }
    budget.spendOnKeys(keys);
  }
  return true;
}

function isJson(member: unknown, budget: Budget, depth: number): boolean {
  const type = typeOf(member);
  return (type & SCALAR) !== 0 || (type !== 0 && holdsOnlyJson(member as object, type, budget, depth + 1));
}
