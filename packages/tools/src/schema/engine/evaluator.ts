import type { Patterns } from "../../pattern/pattern.js";
import type { Budget } from "../budget.js";
import type { Assertions, SchemaNode } from "../node.js";
import { assertionCheck } from "./assertions.js";
import { type Check, memberPasses, newCheck, passes, typeCheck } from "./check.js";
import { allOf, anyOfCheck, conditionCheck, notCheck, oneOfCheck } from "./combinators.js";
import type { Evaluation } from "./evaluation.js";
import { ANY, CONTAINER, typeOf, typeOfExact } from "./json-types.js";
import { containsCheck, itemsCheck, unevaluatedItemsCheck } from "./lists.js";
import {
  dependentSchemasCheck,
  patternPropertiesCheck,
  propertiesCheck,
  propertyNamesCheck,
  unevaluatedPropertiesCheck,
} from "./objects.js";
import { Run } from "./run.js";

/** In the order in which they run. The last two take it that the others have passed. */
const applicators = [
  propertiesCheck,
  patternPropertiesCheck,
  propertyNamesCheck,
  itemsCheck,
  containsCheck,
  dependentSchemasCheck,
  anyOfCheck,
  oneOfCheck,
  notCheck,
  conditionCheck,
  unevaluatedPropertiesCheck,
  unevaluatedItemsCheck,
];

/** Compiles each node, when a value first reaches it, into a check made of small closures. */
export class Evaluator implements Evaluation {
  readonly run: Run = new Run();
  readonly #checks = new Map<SchemaNode, Check>();
  readonly #memberChecks = new Map<SchemaNode, Check>();
  readonly #assertionChecks = new Map<SchemaNode, Record<string, Check | undefined>>();
  readonly #anyJson = this.run.entering(typeCheck(ANY));

  constructor(readonly patterns: Patterns) {}

  /**
   * The quick way, for any value: true if it is plain JSON that certainly passes a `memberCheck`. Otherwise it takes
   * a copy and an `attempt` to know more.
   */
  confirms(check: Check, value: unknown, budget: Budget): boolean {
    this.run.start(budget, false);
    try {
      return passes(check, value, typeOf(value)) && this.run.guesses === 0;
    } catch {
      // The steps or the call stack ran out, or a getter threw. The copy or the attempt meets that again, and names it.
      return false;
    } finally {
      this.run.end();
    }
  }

  /** Does all the work on one value, which is plain JSON. Undefined if the steps or the call stack run out. */
  attempt<T>(budget: Budget, work: () => T): T | undefined {
    this.run.start(budget, true);
    try {
      return work();
    } catch (error) {
      // Firefox's name for a call stack that runs out.
      if (error instanceof RangeError || (error as Error).name === "InternalError") return undefined;
      throw error;
    } finally {
      this.run.end();
    }
  }

  accepts(node: SchemaNode, value: unknown): boolean {
    this.run.budget.spend(1);
    return passes(this.checkOf(node), value, typeOfExact(value));
  }

  acceptsMember(node: SchemaNode, container: object, key: string | number): boolean {
    this.run.budget.spend(1);
    return memberPasses(this.checkOf(node), container[key as never], container, key);
  }

  verdict(node: SchemaNode, value: unknown): boolean | undefined {
    const { guesses } = this.run;
    const accepted = this.accepts(node, value);
    return guesses === this.run.guesses ? accepted : undefined;
  }

  /** Whether a value meets one of a node's assertions. */
  meets(node: SchemaNode, keyword: keyof Assertions, value: unknown): boolean {
    this.run.budget.spend(1);
    const checks = this.#assertionChecks.get(node) ?? {};
    this.#assertionChecks.set(node, checks);
    checks[keyword] ??= assertionCheck(node, keyword, this);
    const check = checks[keyword];
    return !check || passes(check, value, typeOfExact(value));
  }

  schemasFor(node: SchemaNode, key: string): SchemaNode[] | undefined {
    const declared = node.properties.get(key);
    const found = declared ? [declared] : [];
    let mayMatch = false;
    for (const [source, child] of node.patternProperties) {
      const matches = this.run.matches(this.patterns.get(source), key);
      if (matches) found.push(child);
      mayMatch ||= matches === undefined;
    }
    return found.length > 0 || mayMatch ? found : node.additionalProperties && [node.additionalProperties];
  }

  checkOf(node: SchemaNode): Check {
    let check = this.#checks.get(node);
    if (!check) {
      check = this.#compile(node);
      this.#checks.set(node, check);
    }
    return check;
  }

  memberCheck(node: SchemaNode | undefined): Check {
    if (!node) return this.#anyJson;
    const known = this.#memberChecks.get(node);
    if (known) return known;
    // It replaces itself on first use, so cycles need no care, and what no value reaches is never compiled.
    const check = newCheck(ANY, 0, CONTAINER, (value, type) =>
      passes(Object.assign(check, this.run.entering(this.checkOf(node))), value, type),
    );
    this.#memberChecks.set(node, check);
    return check;
  }

  #compile(node: SchemaNode): Check {
    if (node.never) return typeCheck(0);
    const checks: Check[] = [];
    for (const keyword of Object.keys(node.assertions) as (keyof Assertions)[]) {
      const check = assertionCheck(node, keyword, this);
      if (check) checks.push(check);
    }
    for (const part of node.allOf) checks.push(this.checkOf(part));
    for (const applicator of applicators) {
      const check = applicator(node, this);
      if (check) checks.push(check);
    }
    return allOf(checks, this.run);
  }
}
