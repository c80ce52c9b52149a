// Which cases of an object a glance at a value tells apart, and which must share one form.
import { canonical } from "@mcp-schema/core/internal";
import { kindOf } from "../schema/branches.js";
import type { Members } from "../schema/members.js";
import { type Case, isFree, isScalar, type Position } from "./cases.js";
import type { Context } from "./forms/form.js";
import { countsProperties, type Outline, outlineOf } from "./outline.js";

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

/** The outlines of all the cases of one object. */
export function outlinesOf(cases: readonly Case[], isRoot: boolean, context: Context): Outline[] {
  const outlines = cases.map((each) => outlineOf(each, isRoot, context));
  if (!outlines.some(isExclusive)) return outlines;
  const groups = outlines.map((outline) => groupOf([outline]));
  // Under `oneOf`, an undeclared property may be all that keeps a value from matching a second member.
  return outlines.map((outline, index) => {
    context.budget.spend(outlines.length / 8);
    const isRival = (other: Outline, at: number): boolean =>
      at !== index && !areApart(groups[index] as Group, groups[at] as Group) && minds(other, outline);
    const keepsAll = isExclusive(outline) && outlines.some(isRival);
    return keepsAll ? outlineOf({ ...outline.case, keepsAll: true }, isRoot, context) : outline;
  });
}

/** Whether `rival` may refuse a value for a property that `outline` does not declare, at the top or further in. */
function minds(rival: Outline, outline: Outline): boolean {
  const mindsRest = rival.keepsRest || rival.rest.length === 0 || rival.case.nodes.some(countsProperties);
  if (mindsRest && outline.rest.length > 0) return true;
  const sourceOf = ({ nodes }: Position): string => canonical(nodes.map(({ source }) => source));
  return [...outline.names].some((name) => {
    const [own, other] = [outline.positionOf(name), rival.positionOf(name)];
    const areContainers = [own, other].every(({ cases }) => cases.some((each) => !isScalar(each) && !isFree(each)));
    return areContainers && sourceOf(own) !== sourceOf(other);
  });
}

export function isExclusive(outline: Outline): boolean {
  return outline.case.nodes.some(({ oneOf }) => oneOf.length > 1);
}

export function overlap(a: Outline, b: Outline): boolean {
  return !areApart(groupOf([a]), groupOf([b]));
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
