// Narrows a union to the branches that a value may match, by its constants or by a tag.
import { isContainer } from "@mcp-schema/core/internal";
import type { SchemaNode } from "../node.js";
import type { Check } from "./check.js";
import { LIST, OBJECT } from "./json-types.js";

export interface Branch {
  readonly node: SchemaNode;
  readonly check: Check;
}

interface Table {
  readonly byConstant: ReadonlyMap<unknown, readonly Check[]>;
  /** The branches that name no constants, which any value may match. */
  readonly others: readonly Check[];
}

// These keep building a table linear in the number of branches. Past them, branches are tried in turn.
const MAX_CONSTANTS = 64;
const MAX_OTHERS = 8;
const MAX_PARTS = 8;
const MAX_PROPERTIES = 32;
const MAX_TAGS = 4;

/** The branches all take `type`, and the lookup gets only values of it. */
export function lookupFor(branches: readonly Branch[], type: number): (value: unknown) => readonly Check[] {
  const all = branches.map(({ check }) => check);
  if (type === LIST) return () => all;
  if (type !== OBJECT) {
    const table = tableOf(branches, constantsIn);
    // The constants are numbers, so integers that differ only in their kept digits share a row.
    const rowOf = (value: unknown): unknown => (typeof value === "bigint" ? Number(value) : value);
    return table ? (value) => table.byConstant.get(rowOf(value)) ?? table.others : () => all;
  }
  const [best] = tagsOf(branches)
    .flatMap((tag) => {
      const table = tableOf(branches, (node) => tagConstantsIn(node, tag));
      return table ? { tag, ...table } : [];
    })
    .sort((one, other) => other.byConstant.size - one.byConstant.size);
  if (!best) return () => all;
  const { tag, byConstant, others } = best;
  return (object) => {
    const value = (object as Record<string, unknown>)[tag];
    return byConstant.get(value) ?? (isContainer(value) || !Object.hasOwn(object as object, tag) ? all : others);
  };
}

function tableOf(
  branches: readonly Branch[],
  constantsOf: (node: SchemaNode) => readonly unknown[] | undefined,
): Table | undefined {
  const byConstant = new Map<unknown, Check[]>();
  const others: Check[] = [];
  for (const { node, check } of branches) {
    const constants = constantsOf(node);
    if (!constants && others.push(check) > MAX_OTHERS) return undefined;
    for (const constant of new Set(constants)) {
      const row = byConstant.get(constant) ?? [];
      row.push(check);
      byConstant.set(constant, row);
    }
  }
  for (const row of byConstant.values()) row.push(...others);
  return { byConstant, others };
}

/** The properties that have constants in the first or the last branch. */
function tagsOf(branches: readonly Branch[]): string[] {
  const tags = new Set<string>();
  for (const { properties } of [branches[0], branches.at(-1)].flatMap((branch) => partsOf((branch as Branch).node))) {
    let seen = 0;
    for (const [name, child] of properties) {
      if (++seen > MAX_PROPERTIES) break;
      if (tags.size < MAX_TAGS && constantsIn(child)) tags.add(name);
    }
  }
  return [...tags];
}

function tagConstantsIn(node: SchemaNode, tag: string): readonly unknown[] | undefined {
  for (const { properties } of partsOf(node)) {
    const child = properties.get(tag);
    const constants = child && constantsIn(child);
    if (constants) return constants;
  }
  return undefined;
}

/** A short list outside which the node takes no value. */
function constantsIn(node: SchemaNode): readonly unknown[] | undefined {
  for (const { assertions } of partsOf(node)) {
    if ("const" in assertions) return [assertions.const];
    if (assertions.enum && assertions.enum.length <= MAX_CONSTANTS) return assertions.enum;
  }
  return undefined;
}

/** A node and the first few that it refers to or extends. */
function partsOf(node: SchemaNode): SchemaNode[] {
  const parts = [node];
  for (const { allOf } of parts) parts.push(...allOf.slice(0, MAX_PARTS - parts.length));
  return parts;
}
