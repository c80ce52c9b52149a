import type { JsonValue } from "@mcp-schema/core";
import type { Kind } from "../schema/branches.js";
import { readSchema } from "../schema/graph.js";
import { constantsOf, type SchemaNode } from "../schema/node.js";
import { textOf } from "./digits.js";

/** The values that every one of these nodes accepts. None means any value. */
export type Schema = readonly SchemaNode[];

export const KINDS = ["string", "number", "boolean", "array", "object", "null"] as const;

/** The nodes whose keywords the `unevaluatedProperties` of `owner` sees. */
export interface Scope {
  readonly owner: SchemaNode;
  readonly nodes: Schema;
  /** False where `anyOf` or a condition may evaluate more than these nodes do. */
  readonly isExact: boolean;
}

/** One way through a schema's unions, for one kind of value. A schema accepts what any of its alternatives does. */
export interface Alternative {
  readonly kind: Kind;
  /** Their own keywords all apply. Outer nodes come first. */
  readonly nodes: Schema;
  /** What a value must not match: a `not`, or the other members of a `oneOf`. */
  readonly excluded: Schema;
  readonly scopes: readonly Scope[];
  /** Properties that callers are taken not to send. */
  readonly absent?: ReadonlySet<string> | undefined;
}

/** A node for a constraint that the comparison adds itself. */
export function nodeOf(schema: JsonValue, pointer = ""): SchemaNode {
  return readSchema(schema, pointer).root;
}

export function plain(kind: Kind, nodes: Schema): Alternative {
  return { kind, nodes, excluded: [], scopes: [] };
}

/** The alternative without its exclusions: it accepts at least as much. */
export function loosened(alternative: Alternative): Alternative {
  return { ...alternative, excluded: [] };
}

/** The node that best stands for an alternative in a pointer. */
export function homeOf({ nodes }: Alternative): string | undefined {
  return (nodes.findLast((node) => node.assertions.type !== undefined && node.pointer !== "") ?? nodes[0])?.pointer;
}

/** What every `enum` and `const` of the nodes lists, by canonical text. Undefined where there is none. */
export function listedBy(nodes: Schema): Map<string, JsonValue> | undefined {
  let listed: Map<string, JsonValue> | undefined;
  for (const node of nodes) {
    for (const keyword of ["enum", "const"] as const) {
      if (node.assertions[keyword] === undefined) continue;
      const entries = constantsOf(node, keyword).map((value) => [textOf(value), value as JsonValue] as const);
      listed = new Map(entries.filter(([text]) => listed?.has(text) ?? true));
    }
  }
  return listed;
}
