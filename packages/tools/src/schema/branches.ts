// Finds the subschemas that apply to a value, and to its members.
import type { Budget } from "./budget.js";

import type { SchemaNode } from "./node.js";
import type { Validator } from "./validator.js";

/** Subschemas that all apply to one value. */
export type Nodes = readonly SchemaNode[];

const KINDS = ["string", "number", "boolean", "object", "array", "null"] as const;

/** The type of a JSON value. An integer is a number. */
export type Kind = (typeof KINDS)[number];

const MAX_BRANCHES = 256;

const knownBranches = new WeakMap<SchemaNode, readonly Nodes[]>();

/**
 * Each way through the references, `allOf` and unions of `nodes`, with outer nodes first. A union that would give too
 * many ways is not entered, so its branches accept more than the schema does, and never less.
 */
export function branchesOf(nodes: Nodes, budget: Budget): readonly Nodes[] {
  return nodes.reduce<readonly Nodes[]>(
    (branches, node) =>
      combine(branches, branchesOfNode(node, budget), budget) ?? branches.map((each) => [...each, node]),
    [[]],
  );
}

function branchesOfNode(node: SchemaNode, budget: Budget): readonly Nodes[] {
  if (node.allOf.length + node.anyOf.length + node.oneOf.length === 0) return node.never ? [] : [[node]];
  const known = knownBranches.get(node);
  if (known) return known;
  let branches: readonly Nodes[] = branchesOf(node.allOf, budget).map((each) => [node, ...each]);
  for (const union of [node.anyOf, node.oneOf]) {
    const members = union.flatMap((member) => branchesOfNode(member, budget));
    budget.spend(members.length / 8);
    if (union.length > 0 && members.length <= MAX_BRANCHES + 4 * union.length) {
      branches = combine(branches, members, budget) ?? branches;
    }
  }
  knownBranches.set(node, branches);
  return branches;
}

function combine(firsts: readonly Nodes[], seconds: readonly Nodes[], budget: Budget): readonly Nodes[] | undefined {
  if (firsts.length === 1 && firsts[0]?.length === 0) return seconds;
  if (firsts.length > 1 && seconds.length > 1 && firsts.length * seconds.length > MAX_BRANCHES) return undefined;
  return firsts.flatMap((first) =>
    seconds.map((second) => {
      budget.spend((first.length + second.length) / 8);
      return [...new Set([...first, ...second])];
    }),
  );
}

export function kindOf(value: unknown): Kind {
  if (typeof value === "bigint") return "number";
  return value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as Kind);
}

/** The kinds that each `type` of a branch allows, in the order of the innermost. */
export function kindsOf(branch: Nodes): readonly Kind[] {
  return branch.reduce<readonly Kind[]>((kinds, { assertions: { type } }) => {
    if (type === undefined) return kinds;
    const named = (typeof type === "string" ? [type] : type).map(
      (name) => (name === "integer" ? "number" : name) as Kind,
    );
    return named.filter((kind, index) => kinds.includes(kind) && named.indexOf(kind) === index);
  }, KINDS);
}

/** The nodes with all that they may apply to the same value: in any branch, under any condition, or negated. */
export function reachOf(nodes: Nodes, budget: Budget): Nodes {
  const reached = new Set(nodes);
  for (const node of reached) {
    budget.spend(1 / 4);
    for (const next of [...node.allOf, ...node.anyOf, ...node.oneOf, ...conditionsOf(node)]) reached.add(next);
  }
  return [...reached];
}

export function conditionsOf({ not, condition, dependentSchemas }: SchemaNode): Nodes {
  const nodes = [not, condition?.test, condition?.whenTrue, condition?.whenFalse, ...dependentSchemas.values()];
  return nodes.filter((node) => node !== undefined);
}

/** What a branch holds the property `key` to. */
export function propertyNodes(branch: Nodes, key: string, validator: Validator, budget: Budget): Nodes {
  const evaluating = ({ properties, patternProperties, additionalProperties }: SchemaNode): Nodes => {
    budget.spend((1 + patternProperties.size) / 8);
    const declared = properties.get(key);
    const found = declared ? [declared] : [];
    for (const [source, node] of patternProperties) {
      if (validator.patterns.get(source).test(key, budget) !== false) found.push(node);
    }
    return found.length === 0 && additionalProperties ? [additionalProperties] : found;
  };
  const nodes: SchemaNode[] = [];
  for (const node of branch) nodes.push(...evaluating(node));
  return [...nodes, ...unevaluated(branch, "unevaluatedProperties", evaluating, budget)];
}

/** What a branch holds the item at `index` to. */
export function itemNodes(branch: Nodes, index: number, budget: Budget): Nodes {
  const evaluating = (node: SchemaNode): Nodes => [node.prefixItems[index] ?? node.items ?? []].flat();
  const mayEvaluate = (node: SchemaNode): Nodes => (node.contains ? [node.contains] : evaluating(node));
  return [...branch.flatMap(evaluating), ...unevaluated(branch, "unevaluatedItems", mayEvaluate, budget)];
}

/** The subschemas under `keyword` that are sure to apply to a member, since nothing in their reach evaluates it. */
export function unevaluated(
  branch: Nodes,
  keyword: "unevaluatedProperties" | "unevaluatedItems",
  evaluating: (node: SchemaNode) => Nodes,
  budget: Budget,
): Nodes {
  return branch
    .filter((owner) => owner[keyword])
    .flatMap((owner) => {
      const evaluates = (node: SchemaNode): boolean =>
        evaluating(node).length > 0 || (node !== owner && !!node[keyword]);
      return reachOf([owner], budget).some(evaluates) ? [] : [owner[keyword] as SchemaNode];
    });
}
