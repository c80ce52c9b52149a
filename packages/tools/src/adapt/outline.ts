// What the cases of an object say about its properties, and which cases a glance at a value tells apart.
import { kindOf, type Nodes, propertyNodes, unevaluated } from "../schema/branches.js";
import type { Members } from "../schema/members.js";
import type { SchemaNode } from "../schema/node.js";
import { type Case, isScalar, type Position, positionOf } from "./cases.js";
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

/** Cases of an object that share one form. */
export interface Group {
  readonly outlines: readonly Outline[];
  readonly names: ReadonlySet<string>;
  /** In each of the cases. */
  readonly required: ReadonlySet<string>;
  readonly isClosed: boolean;
  /** The required properties that hold only scalars. */
  readonly tags: ReadonlyMap<string, readonly Case[]>;
}

const defined = (nodes: readonly (SchemaNode | undefined)[]): Nodes => nodes.filter((node) => node !== undefined);

/** Whether it is `true`, `{}` or nothing more than that. */
export function saysNothing({ source }: SchemaNode): boolean {
  return source !== false && Object.keys(source).every((keyword) => keyword === "description");
}

/** The outlines of all the cases of one object. */
export function outlinesOf(cases: readonly Case[], isRoot: boolean, context: Context): Outline[] {
  const outlines = cases.map((each) => outlineOf(each, isRoot, context));
  const choosy = outlines.filter(
    ({ keepsRest, rest, case: { nodes } }) => keepsRest || rest.length === 0 || nodes.some(countsProperties),
  );
  // Under `oneOf`, an undeclared property may be all that keeps a value from matching a second member.
  const needsRest = (outline: Outline): boolean => {
    if (outline.keepsRest || outline.rest.length === 0 || !isExclusive(outline)) return false;
    context.budget.spend(choosy.length);
    return choosy.some((other) => other !== outline && overlap(outline, other));
  };
  return outlines.map((outline) => (needsRest(outline) ? { ...outline, keepsRest: true } : outline));
}

export function isExclusive(outline: Outline): boolean {
  return outline.case.nodes.some(({ oneOf }) => oneOf.length > 1);
}

export function overlap(a: Outline, b: Outline): boolean {
  return !areApart(groupOf([a]), groupOf([b]));
}

function outlineOf(each: Case, isRoot: boolean, { validator, budget }: Context): Outline {
  const { nodes, maybe, isCompared } = each;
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
  const rest = [...patterned.map((node) => [...everywhere, node]), unmatched]
    .map((some) => positionOf({ nodes: some, maybe: [...unsure, ...patterned], isCompared }, budget))
    .filter(({ cases }) => cases.length > 0);

  const describesRest = (node: SchemaNode): boolean =>
    node.patternProperties.size > 0 ||
    !defined([node.propertyNames, ...restNodesIn(node)]).every(saysNothing) ||
    (node.assertions.minProperties ?? 0) > required.size;
  // A root without parameters is most often a tool that takes none.
  const isMap = declared.length === 0 && (!isRoot || nodes.some(({ additionalProperties }) => additionalProperties));
  const positions = new Map<string, Position>();
  return {
    case: each,
    names,
    required,
    rest,
    keepsRest: rest.length > 0 && (isMap || isCompared || all.some(describesRest) || maybe.some(countsProperties)),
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
            isCompared,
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

function countsProperties({ assertions }: SchemaNode): boolean {
  return "minProperties" in assertions || "maxProperties" in assertions;
}

export function groupOf(outlines: readonly Outline[]): Group {
  const required = [...(outlines[0]?.required ?? [])].filter((name) =>
    outlines.every((each) => each.required.has(name)),
  );
  const tags = required.map((name) => [name, outlines.flatMap((each) => each.positionOf(name).cases)] as const);
  return {
    outlines,
    names: new Set(outlines.flatMap(({ names }) => [...names])),
    required: new Set(required),
    isClosed: outlines.every(
      ({ rest, case: { nodes } }) => rest.length === 0 && nodes.some((node) => node.additionalProperties?.never),
    ),
    tags: new Map(tags.filter(([, cases]) => cases.every(isScalar))),
  };
}

/** Joins the cases that one value might match together, so that each value belongs to one group at most. */
export function groupsOf(outlines: readonly Outline[], { budget }: Context): Group[] {
  const groups: Group[] = [];
  for (const outline of outlines) {
    let group = groupOf([outline]);
    for (let index = 0; index < groups.length; index++) {
      const other = groups[index] as Group;
      budget.spend(1);
      if (areApart(other, group)) continue;
      group = groupOf([...other.outlines, ...group.outlines]);
      budget.spend(group.outlines.length);
      groups.splice(index, 1);
      index = -1;
    }
    groups.push(group);
  }
  return groups;
}

function areApart(a: Group, b: Group): boolean {
  const forbids = (group: Group, { required }: Group): boolean =>
    group.isClosed && [...required].some((name) => !group.names.has(name));
  const meet = (x: Case, y: Case): boolean => x.kind === y.kind && (x.values?.some((value) => mayBe(y, value)) ?? true);
  const differ = ([name, cases]: [string, readonly Case[]]): boolean =>
    b.tags.get(name)?.every((other) => !cases.some((each) => meet(each, other))) ?? false;
  return forbids(a, b) || forbids(b, a) || [...a.tags].some(differ);
}

/** An object holds a big integer rounded. */
const roughly = (value: unknown): unknown => (typeof value === "bigint" ? Number(value) : value);

function mayBe({ kind, values }: Case, value: unknown): boolean {
  return kind === kindOf(value) && (values?.some((listed) => roughly(listed) === roughly(value)) ?? true);
}

/** How far an object is from a group. It is 0 for the group that the object belongs to, and for no other. */
export function distance({ names, required, isClosed, tags }: Group, object: Members): number {
  let faults = 0;
  for (const name of required) {
    if (!Object.hasOwn(object, name)) faults += 1;
    // A wrong tag says more than any number of missing properties.
    else if (tags.get(name)?.every((each) => !mayBe(each, object[name]))) faults += 1000;
  }
  if (isClosed) for (const name of Object.keys(object)) if (!names.has(name)) faults += 1;
  return faults;
}
