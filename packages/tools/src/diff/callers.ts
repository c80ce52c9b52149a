import { isObject } from "@mcp-schema/core/internal";
import type { SchemaNode } from "../schema/node.js";
import { type Alternative, nodeOf } from "./alternative.js";
import { conditionalNodes } from "./conditions.js";
import { keywordOf } from "./digits.js";
import { isSuspect, type Reasoner } from "./gap.js";
import { memberAt, patternsOf } from "./kinds/members.js";
import { areApart } from "./tags.js";

/** Arguments are an object, whatever their schema says. This node also marks the root of a tool's input. */
export const ARGUMENTS: SchemaNode = /* @__PURE__ */ nodeOf({ type: "object" });

/**
 * Callers are taken to send only the properties that the source names, so nobody sends one that only the target
 * declares. That does not hold for a map, whose callers choose the names.
 */
export function asCalled(
  source: Alternative,
  siblings: readonly Alternative[],
  targets: readonly Alternative[],
  reasoner: Reasoner,
): Alternative {
  if (source.kind !== "object" || isMap(source, reasoner)) return source;
  const namesIn = (alternatives: readonly Alternative[], namesOf: (node: SchemaNode) => string[]): Set<string> => {
    const near = alternatives.filter((each) => !areApart(source, each));
    const names = near.flatMap((each) => [...each.nodes, ...conditionalNodes(each, reasoner)].flatMap(namesOf));
    reasoner.effort.spend((alternatives.length + names.length) / 8);
    return new Set(names);
  };
  const known = namesIn(siblings, mentionedNames);
  const isFree = (key: string): boolean =>
    !known.has(key) &&
    !patternsOf(source).some((pattern) => reasoner.judge.matches(pattern, key)) &&
    !reasoner.gaps([], memberAt(source, key, "source", reasoner), "all").some(isSuspect);
  return { ...source, absent: new Set([...namesIn(targets, (node) => [...node.properties.keys()])].filter(isFree)) };
}

function isMap(object: Alternative, reasoner: Reasoner): boolean {
  const nodes = [...object.nodes, ...conditionalNodes(object, reasoner)];
  const declaresAny = nodes.some(({ properties }) => properties.size > 0);
  const others = nodes
    .flatMap((node) => [node.additionalProperties, node.unevaluatedProperties, node.propertyNames])
    .filter((node) => node !== undefined)
    .filter((node) => !node.never);
  if (!object.nodes.includes(ARGUMENTS)) return !declaresAny || others.length > 0;
  // A root without properties is a tool without parameters, and generators leave roots open with a bare `true` or `{}`.
  if (!declaresAny) return others.length > 0 || nodes.some(({ assertions }) => assertions.minProperties);
  return others.some(({ source }) => Object.keys(source).length > 0);
}

/** Callers also copy from a default and from examples. */
function mentionedNames(node: SchemaNode): string[] {
  const shown = [keywordOf(node, "default"), keywordOf(node, "examples")].flat().filter(isObject);
  return [
    ...node.properties.keys(),
    ...(node.assertions.required ?? []),
    ...shown.flatMap((each) => Object.keys(each ?? {})),
  ];
}
