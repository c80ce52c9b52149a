// Facts about a schema as a whole, which one subschema does not show.
import { conditionsOf, type Nodes } from "../schema/branches.js";
import type { SchemaNode } from "../schema/node.js";
import type { HostRules } from "./host.js";

/** How many of a node's `allOf` are the targets of its references, which come first. */
export function referenceCount({ source, allOf, pointer }: SchemaNode): number {
  const written = Object(source).allOf as unknown[] | undefined;
  // Beside a draft-07 `$ref`, an `allOf` is not read.
  const isRead = written && allOf.at(-1)?.pointer === `${pointer}/allOf/${written.length - 1}`;
  return allOf.length - (isRead ? written.length : 0);
}

export function childrenOf(node: SchemaNode): Nodes {
  const { additionalProperties, unevaluatedProperties, propertyNames, items, unevaluatedItems, contains } = node;
  return [
    ...node.allOf,
    ...node.anyOf,
    ...node.oneOf,
    ...conditionsOf(node),
    ...node.properties.values(),
    ...node.patternProperties.values(),
    ...node.prefixItems,
    ...[additionalProperties, unevaluatedProperties, propertyNames, items, unevaluatedItems, contains].filter(
      (child) => child !== undefined,
    ),
  ];
}

/** Each node that the root reaches, with those that hold it or refer to it. */
export function parentsIn(root: SchemaNode): ReadonlyMap<SchemaNode, Nodes> {
  const parents = new Map<SchemaNode, SchemaNode[]>([[root, []]]);
  for (const node of parents.keys()) {
    for (const child of childrenOf(node)) {
      if (!parents.has(child)) parents.set(child, []);
      parents.get(child)?.push(node);
    }
  }
  return parents;
}

/**
 * The nodes that a copy would give another meaning, and all that lead to one. To leave a keyword out does not always
 * widen a schema: under `not` or `oneOf` it can refuse a valid value.
 */
export function uncopyable(parents: ReadonlyMap<SchemaNode, Nodes>, host: HostRules): ReadonlySet<SchemaNode> {
  const needsItems = host.refusedIn({ type: "array" }).length > 0;
  const changes = ({ assertions, unevaluatedItems }: SchemaNode): boolean =>
    (needsItems && !!unevaluatedItems) || host.refusedIn({ ...assertions }).some((keyword) => keyword !== "");
  const nodes = new Set([...parents.keys()].filter(changes));
  for (const node of nodes) for (const parent of parents.get(node) ?? []) nodes.add(parent);
  return nodes;
}
