// Splits what a schema accepts into cases, each of one kind of value and without a union.
import { canonicalAt, isContainer } from "@mcp-schema/core/internal";
import { branchesOf, conditionsOf, type Kind, kindOf, kindsOf, type Nodes, reachOf } from "../schema/branches.js";
import { type Budget, ValueBudget } from "../schema/budget.js";
import type { SchemaNode } from "../schema/node.js";
import type { Validator } from "../schema/validator.js";
import { exactAt } from "../schema/values.js";

/** The subschemas that bear on one value. */
export interface Rules {
  /** These all apply. */
  readonly nodes: Nodes;
  /** These may apply, as a `then` does. They cannot narrow the value, but what they look at must not be lost. */
  readonly maybe: Nodes;
  /** Whether no part of the value may be lost, since an `enum`, a `const` or a `oneOf` may turn on any part. */
  readonly keepsAll: boolean;
}

export interface Case extends Rules {
  readonly kind: Kind;
  /** What each `enum` and `const` lists of this kind. */
  readonly values: readonly unknown[] | undefined;
}

/** What may stand at one place in the arguments. */
export interface Position {
  readonly nodes: Nodes;
  readonly cases: readonly Case[];
}

/** The keywords without a subschema that are about values of one kind. */
export const constraintsOf: Readonly<Record<Kind, readonly string[]>> = {
  string: ["minLength", "maxLength", "pattern", "format", "contentEncoding", "contentMediaType"],
  number: ["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "format"],
  boolean: [],
  null: [],
  array: ["minItems", "maxItems", "uniqueItems"],
  object: ["minProperties", "maxProperties"],
};

export function positionOf(rules: Rules, budget: Budget): Position {
  const cases: Case[] = [];
  for (const nodes of branchesOf(rules.nodes, budget)) {
    budget.spend(nodes.length);
    if (nodes.some(refusesAll)) continue;
    const maybe = undecidedIn(nodes, rules.maybe, budget);
    const keepsAll = rules.keepsAll || nodes.some(listsContainers) || maybe.some(listsContainers);
    const listed = listedBy(nodes, budget);
    for (const kind of kindsOf(nodes)) {
      const values = listed?.filter((value) => kindOf(value) === kind);
      if (values?.length !== 0) cases.push({ kind, nodes, maybe, keepsAll, values });
    }
  }
  return { nodes: rules.nodes, cases };
}

/** Whether it is more than `true` or `{}`. */
export function saysSomething({ source }: SchemaNode): boolean {
  return source === false || Object.keys(source).length > 0;
}

/** Zod writes `{ "not": {} }` for `never`, and for the `undefined` in a union. */
function refusesAll({ not }: SchemaNode): boolean {
  return !!not && !saysSomething(not);
}

/** What may apply beside a branch: its conditions, and the members of each union that it has not entered. */
function undecidedIn(branch: Nodes, given: Nodes, budget: Budget): Nodes {
  const nodes = [...given];
  for (const node of branch) {
    nodes.push(...conditionsOf(node));
    for (const union of [node.anyOf, node.oneOf])
      if (!union.some((member) => branch.includes(member))) nodes.push(...union);
  }
  return nodes.length > 0 ? reachOf(nodes, budget) : nodes;
}

function listsContainers({ assertions }: SchemaNode): boolean {
  return isContainer(assertions.const) || !!assertions.enum?.some(isContainer);
}

function listedBy(branch: Nodes, budget: Budget): unknown[] | undefined {
  let listed: Map<string, unknown> | undefined;
  const narrow = (container: object, keys: readonly (string | number)[]): void => {
    budget.spend(keys.length);
    const entries = keys.map((key) => [canonicalAt(container, key), exactAt(container, key)] as const);
    listed = new Map(entries.filter(([text]) => listed?.has(text) ?? true));
  };
  for (const { assertions, source } of branch) {
    if (assertions.enum) narrow(assertions.enum, [...assertions.enum.keys()]);
    if ("const" in assertions) narrow(source as object, ["const"]);
  }
  return listed && [...listed.values()];
}

/** Whether a node says anything about values of this kind, leaving its unions and conditions aside. */
export function shapes(node: SchemaNode, kind: Kind): boolean {
  const { assertions } = node;
  if (assertions.type || assertions.enum || "const" in assertions) return true;
  if (constraintsOf[kind].some((keyword) => keyword in assertions)) return true;
  if (kind === "array") return node.prefixItems.length > 0 || !!(node.items ?? node.unevaluatedItems ?? node.contains);
  return (
    kind === "object" &&
    (node.properties.size + node.patternProperties.size > 0 ||
      !!(node.additionalProperties ?? node.unevaluatedProperties ?? node.propertyNames) ||
      !!(assertions.required ?? assertions.dependentRequired))
  );
}

/** Whether it takes any value of its kind, and only because the schema names no type. */
export function isFree({ nodes, kind }: Case): boolean {
  return !nodes.some((node) => shapes(node, kind));
}

export function isAnything(cases: readonly Case[]): boolean {
  return cases.length > 0 && cases.every(isFree);
}

export function isScalar({ kind }: Case): boolean {
  return kind !== "object" && kind !== "array";
}

/** The nodes that all the cases have. */
export function commonNodes(cases: readonly Rules[]): Nodes {
  return cases[0]?.nodes.filter((node) => cases.every(({ nodes }) => nodes.includes(node))) ?? [];
}

/** The place in the tool that best stands for the cases. */
export function pointerOf(cases: readonly Rules[]): string {
  return (commonNodes(cases).at(-1) ?? cases[0]?.nodes[0])?.pointer ?? "/inputSchema";
}

export function accepts(validator: Validator, nodes: Nodes, value: unknown): boolean {
  const budget = new ValueBudget(validator.nodes.length);
  budget.reset(value);
  // Inner nodes come first here: they are the ones that tell a union's members apart.
  return nodes.findLast((node) => validator.test(value, node, budget) === false) === undefined;
}
