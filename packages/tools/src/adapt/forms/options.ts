// Sorts the cases of a union into options, each with one form, such that what a model writes belongs to one of them.
import type { Kind, Nodes } from "../../schema/branches.js";
import type { SchemaNode } from "../../schema/node.js";
import { type Case, commonNodes, isFree, isScalar } from "../cases.js";
import { type Group, groupOf, groupsOf, outlinesOf } from "../groups.js";
import { annotated } from "../keywords.js";
import { unusedName } from "../names.js";
import type { Context, Form } from "./form.js";
import { itemPositions, listForm } from "./list.js";
import { listsRest, objectForm } from "./object.js";
import { scalarForm } from "./scalar.js";
import { textForm } from "./text.js";
import { wrapperForm } from "./wrapper.js";

export interface Option {
  readonly cases: readonly Case[];
  readonly form: Form;
  /** The kind of value that the model writes. */
  readonly written: Kind;
  /** For an object that the model writes with its own properties. */
  readonly group?: Group;
  /** For a value that the model writes inside an object, under this name. */
  readonly key?: string;
}

/** `outer` are the nodes whose annotations stand on the union itself. */
export function optionsOf(cases: readonly Case[], outer: Nodes, nullIsAbsent: boolean, context: Context): Option[] {
  const options: Option[] = [];
  const isText = (each: Case): boolean => !context.host.takesUntyped && !isScalar(each) && isFree(each);
  const texts = cases.filter(isText);
  const add = (some: readonly Case[], written: Kind, build: () => Form, group?: Group): void => {
    if (!some.every(isScalar) && context.mustBeText(some)) return void texts.push(...some);
    const own = commonNodes(some).filter((node) => !outer.includes(node));
    const form = context.define(some, own, () => {
      const built = build();
      return { ...built, schema: annotated(built.schema, own, built.isPlain, context) };
    });
    options.push({ cases: some, form, written, ...(group && { group }) });
  };

  for (const some of scalarSets(cases.filter(isScalar), outer))
    add(some, (some[0] as Case).kind, () => scalarForm(some, context));

  if (cases.length === 1 && options[0]?.written !== "null" && options.length === 1) return options;

  const ofKind = (kind: Kind): Case[] => cases.filter((each) => each.kind === kind && !isText(each));
  const outlines = outlinesOf(ofKind("object"), false, context);
  const maps = outlines.filter(({ names, keepsRest }) => names.size === 0 && keepsRest);
  const groups = groupsOf(
    outlines.filter((outline) => !maps.includes(outline)),
    context,
  );
  for (const group of groups) add(casesIn(group), "object", () => objectForm(group, false, context), group);

  // Two forms of lists cannot be told apart, which does no harm only if both are written as they are.
  const lists = ofKind("array");
  const holdsScalars = (each: Case): boolean =>
    itemPositions(each, context).every(({ cases }) => cases.every(isScalar));
  const listSets = lists.length > 1 && !lists.every(holdsScalars) ? [lists] : lists.map((each) => [each]);
  for (const some of listSets) add(some, "array", () => listForm(some, context));

  if (maps.length > 0) {
    const group = groupOf(maps);
    add(casesIn(group), listsRest(group, context) ? "array" : "object", () => objectForm(group, false, context));
  }
  if (texts.length > 0) options.push({ cases: texts, form: textForm(texts, context), written: "string" });
  const place = ({ cases: [first] }: Option): number =>
    cases.indexOf(first as Case) + (isFree(first as Case) ? cases.length : 0);
  return keptApart(options, nullIsAbsent, context).sort((a, b) => place(a) - place(b));
}

function casesIn({ outlines }: Group): Case[] {
  return outlines.map((outline) => outline.case);
}

/** Cases of one kind that only list their values make one enum, and null is given once. */
function scalarSets(cases: readonly Case[], outer: Nodes): Case[][] {
  const onlyLists = ({ source }: SchemaNode): boolean =>
    Object.keys(source).every((keyword) => ["type", "enum", "const"].includes(keyword));
  const sets = new Map<Kind | Case, Case[]>();
  for (const each of cases) {
    const isListed = each.values && each.nodes.every((node) => outer.includes(node) || onlyLists(node));
    const key = isListed || each.kind === "null" ? each.kind : each;
    if (!sets.has(key)) sets.set(key, []);
    sets.get(key)?.push(each);
  }
  return [...sets.values()];
}

/** Wraps each option that a model would write like an earlier one, unless both mean just what is written. */
function keptApart(options: readonly Option[], nullIsAbsent: boolean, context: Context): Option[] {
  const taken = new Set(options.flatMap(({ group }) => [...(group?.names ?? [])]));
  const clash = (a: Option, b: Option): boolean =>
    a.written === b.written && !(a.form.isPlain && b.form.isPlain) && !(a.group && b.group);
  const clashing = options.filter((option, index) =>
    option.written === "null"
      ? nullIsAbsent
      : !option.cases.every(isScalar) && options.some((other, earlier) => earlier < index && clash(other, option)),
  );
  return options.map((option) => {
    // A map could have a wrapper's name as one of its own.
    const isOpenMap = option.written === "object" && !option.group;
    if (!clashing.includes(option) && !(isOpenMap && clashing.length > 0)) return option;
    const key = unusedName(
      option.written === "string" ? "json" : option.written === "array" ? "entries" : "value",
      taken,
    );
    taken.add(key);
    return { cases: option.cases, form: wrapperForm(key, option.form, context), written: "object", key };
  });
}
