// What one case of an object says about its properties.
import { type Nodes, propertyNodes, unevaluated } from "../schema/branches.js";
import type { SchemaNode } from "../schema/node.js";
import { type Case, type Position, positionOf, saysSomething } from "./cases.js";
import type { Context } from "./forms/form.js";

/** One case of an object. */
export interface Outline {
  readonly case: Case;
  /** Every name that a keyword mentions, in the order of the declarations. */
  readonly names: ReadonlySet<string>;
  readonly required: ReadonlySet<string>;
  /** What other properties may hold; none if there can be no others. */
  readonly rest: readonly Position[];
  /** Whether other properties matter, so that a model must be able to send them. */
  readonly keepsRest: boolean;
  positionOf(name: string): Position;
}

const defined = (nodes: readonly (SchemaNode | undefined)[]): Nodes => nodes.filter((node) => node !== undefined);

export function outlineOf(each: Case, isRoot: boolean, { validator, budget }: Context): Outline {
  const { nodes, maybe, keepsAll } = each;
  const all = [...nodes, ...maybe];
  const declared = nodes.flatMap(({ properties }) => [...properties.keys()]);
  const names = new Set([...declared, ...all.flatMap(namesIn)]);
  const required = new Set(nodes.flatMap(({ assertions }) => assertions.required ?? []));
  budget.spend(names.size);

  const unsure = defined([...maybe.flatMap(restNodesIn), ...nodes.map((node) => node.unevaluatedProperties)]);
  const patterned = nodes.flatMap(({ patternProperties }) => [...patternProperties.values()]);
  const everywhere = defined(
    nodes.map((node) => (node.patternProperties.size === 0 ? node.additionalProperties : undefined)),
  );
  const mayEvaluate = (node: SchemaNode): Nodes =>
    defined([node.additionalProperties, ...(nodes.includes(node) ? [] : node.patternProperties.values())]);
  const unmatched = [
    ...defined(nodes.map((node) => node.additionalProperties)),
    ...unevaluated(nodes, "unevaluatedProperties", mayEvaluate, budget),
  ];
  const allowsOtherNames = nodes.every(
    ({ propertyNames }) => propertyNames?.assertions.enum?.some((name) => !names.has(name as string)) ?? true,
  );
  const rest = (allowsOtherNames ? [...patterned.map((node) => [...everywhere, node]), unmatched] : [])
    .map((some) => positionOf({ nodes: some, maybe: [...unsure, ...patterned], keepsAll }, budget))
    .filter(({ cases }) => cases.length > 0);

  const describesRest = (node: SchemaNode): boolean =>
    node.patternProperties.size > 0 ||
    defined([node.propertyNames, ...restNodesIn(node)]).some(saysSomething) ||
    (node.assertions.minProperties ?? 0) > required.size;
  // A root without parameters is most often a tool that takes none.
  const isMap = declared.length === 0 && (!isRoot || nodes.some(({ additionalProperties }) => additionalProperties));
  const positions = new Map<string, Position>();
  return {
    case: each,
    names,
    required,
    rest,
    keepsRest: rest.length > 0 && (isMap || keepsAll || all.some(describesRest) || maybe.some(countsProperties)),
    positionOf(name) {
      const position =
        positions.get(name) ??
        positionOf(
          {
            nodes: propertyNodes(nodes, name, validator, budget),
            maybe: [
              ...propertyNodes(maybe, name, validator, budget),
              ...defined(all.map((node) => node.unevaluatedProperties)),
            ],
            keepsAll,
          },
          budget,
        );
      positions.set(name, position);
      return position;
    },
  };
}

function namesIn({ properties, assertions, dependentSchemas }: SchemaNode): string[] {
  const { required = [], dependentRequired = {} } = assertions;
  return [...properties.keys(), ...required, ...Object.entries(dependentRequired).flat(2), ...dependentSchemas.keys()];
}

function restNodesIn(node: SchemaNode): (SchemaNode | undefined)[] {
  return [...node.patternProperties.values(), node.additionalProperties, node.unevaluatedProperties];
}

export function countsProperties({ assertions }: SchemaNode): boolean {
  return "minProperties" in assertions || "maxProperties" in assertions;
}
