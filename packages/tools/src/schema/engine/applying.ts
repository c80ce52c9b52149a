// Which subschemas apply to one value. `unevaluatedProperties`, `unevaluatedItems` and the explanations need to know.
import { isObject } from "@mcp-schema/core/internal";
import type { SchemaNode } from "../node.js";
import { exactAt } from "../values.js";
import type { Evaluation } from "./evaluation.js";

/** The other subschemas that this very value must match. */
export function requiredParts(node: SchemaNode, value: unknown, evaluation: Evaluation): SchemaNode[] {
  const { allOf, dependentSchemas, condition } = node;
  evaluation.run.budget.spend(dependentSchemas.size / 4);
  const dependents = [...dependentSchemas].filter(([key]) => isObject(value) && Object.hasOwn(value, key));
  const holds = condition && evaluation.verdict(condition.test, value);
  const branch = holds === undefined ? undefined : holds ? condition?.whenTrue : condition?.whenFalse;
  return [...allOf, ...dependents.map(([, dependent]) => dependent), ...(branch ? [branch] : [])];
}

/** A node and all that apply along with it. Where no branch of a union matches, any may have been meant. */
export function applying(node: SchemaNode, value: unknown, evaluation: Evaluation): SchemaNode[] {
  const found = new Set([node]);
  for (const next of found) {
    const test = next.condition?.test;
    const parts = [
      ...requiredParts(next, value, evaluation),
      ...(test && evaluation.verdict(test, value) ? [test] : []),
    ];
    for (const branches of [next.anyOf, next.oneOf]) {
      const matching = branches.filter((branch) => evaluation.accepts(branch, value));
      parts.push(...(matching.length > 0 ? matching : branches));
    }
    evaluation.run.budget.spend(1 + parts.length);
    for (const part of parts) found.add(part);
  }
  return [...found];
}

/** Tells the keys that are left to the node's `unevaluatedProperties`. None is, if that rests on a guess. */
export function unevaluatedKeyTest(node: SchemaNode, object: object, evaluation: Evaluation): (key: string) => boolean {
  return unevaluatedTest(node, object, evaluation, (peer, key: string) =>
    Boolean((peer !== node && peer.unevaluatedProperties) || evaluation.schemasFor(peer, key)),
  );
}

/** The same for the indices that are left to its `unevaluatedItems`. */
export function unevaluatedItemTest(
  node: SchemaNode,
  list: object,
  evaluation: Evaluation,
): (index: number) => boolean {
  return unevaluatedTest(node, list, evaluation, (peer, index: number) =>
    Boolean(
      (peer.items ?? peer.prefixItems[index] ?? (peer !== node && peer.unevaluatedItems)) ||
        (peer.contains && evaluation.verdict(peer.contains, exactAt(list, index)) !== false),
    ),
  );
}

function unevaluatedTest<Key>(
  node: SchemaNode,
  container: object,
  evaluation: Evaluation,
  evaluates: (peer: SchemaNode, key: Key) => boolean,
): (key: Key) => boolean {
  const { run } = evaluation;
  const { guesses } = run;
  const peers = applying(node, container, evaluation);
  const isCertain = guesses === run.guesses;
  return (key) => {
    run.budget.spend(peers.length);
    return isCertain && !peers.some((peer) => evaluates(peer, key));
  };
}
