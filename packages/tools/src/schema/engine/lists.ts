// The keywords that apply subschemas to a list's items.
import type { SchemaNode } from "../node.js";
import { unevaluatedItemTest } from "./applying.js";
import { type Check, checkOn, memberPasses, type Test } from "./check.js";
import type { Evaluation } from "./evaluation.js";
import { LIST } from "./json-types.js";

/** `prefixItems` and `items`. */
export function itemsCheck({ prefixItems, items }: SchemaNode, evaluation: Evaluation): Check | undefined {
  if (!items && prefixItems.length === 0) return undefined;
  const { run } = evaluation;
  const leading = prefixItems.map((child) => evaluation.memberCheck(child));
  const others = evaluation.memberCheck(items);
  const test: Test = (list: readonly unknown[]) => {
    let index = 0;
    for (; index < list.length; index++) {
      if (!memberPasses(index < leading.length ? (leading[index] as Check) : others, list[index], list, index)) break;
    }
    run.budget.spend(index);
    return index === list.length;
  };
  return checkOn(LIST, test, LIST);
}

export function containsCheck({ contains, assertions }: SchemaNode, evaluation: Evaluation): Check | undefined {
  if (!contains) return undefined;
  const { minContains = 1, maxContains = Number.POSITIVE_INFINITY } = assertions;
  const test: Test = (list: readonly unknown[]) => {
    let count = 0;
    for (let index = 0; index < list.length; index++) if (evaluation.acceptsMember(contains, list, index)) count++;
    return count >= minContains && count <= maxContains;
  };
  return checkOn(LIST, evaluation.run.branching(test), LIST);
}

export function unevaluatedItemsCheck(node: SchemaNode, evaluation: Evaluation): Check | undefined {
  const rest = node.unevaluatedItems;
  if (!rest) return undefined;
  const test: Test = (list: readonly unknown[]) => {
    const isUnevaluated = unevaluatedItemTest(node, list, evaluation);
    return list.every((_, index) => !isUnevaluated(index) || evaluation.acceptsMember(rest, list, index));
  };
  return checkOn(LIST, evaluation.run.branching(test), LIST);
}
