import { itemNodes } from "../../schema/branches.js";
import { itemsOf, listOf } from "../../schema/members.js";
import { choicesOf } from "../../schema/wording.js";
import { type Case, commonNodes, type Position, positionOf } from "../cases.js";
import { constrained } from "../keywords.js";
import { noteOn, schemaText } from "../notes.js";
import { saysNothing } from "../outline.js";
import { type Context, type Form, memberFromModel } from "./form.js";

/** A list whose items share one schema. That of a tuple takes what any position does, and a note gives the order. */
export function listForm(cases: readonly Case[], context: Context): Form {
  const item = context.formOf(cases.flatMap((each) => itemPositions(each, context)));
  const common = commonNodes(cases);
  const ways = cases.map(({ nodes }) =>
    nodes
      .filter((node) => !common.includes(node))
      .map(schemaText)
      .join(" and "),
  );
  const notes = [
    ...orderNotes({ ...(cases[0] as Case), nodes: common }, context),
    cases.length > 1 && !ways.includes("") ? `Must match ${ways.join(" or ")}.` : "",
    cases.every(({ values }) => values)
      ? noteOn(
          "enum",
          cases.flatMap(({ values }) => values),
        )
      : "",
  ];
  return {
    schema: constrained({ type: "array", items: item.schema }, cases, notes, context),
    isPlain: item.isPlain,
    toModel: (value) => listOf(itemsOf(value as unknown[]).map(item.toModel)),
    fromModel: (written) =>
      Array.isArray(written) ? listOf(written.map((_, index) => memberFromModel(item, written, index))) : written,
    locate: (_, key) => ({ path: [key], form: item }),
  };
}

function tupleLength({ nodes }: Case): number {
  return nodes.reduce((length, { prefixItems }) => Math.max(length, prefixItems.length), 0);
}

/** One for each position of a tuple, and one for the rest. */
export function itemPositions(each: Case, { budget }: Context): Position[] {
  const { nodes, isCompared } = each;
  const maybe = [
    ...each.maybe.flatMap(({ prefixItems, items, unevaluatedItems }) => [...prefixItems, items, unevaluatedItems]),
    ...[...nodes, ...each.maybe].map(({ contains }) => contains),
    ...nodes.map(({ unevaluatedItems }) => unevaluatedItems),
  ].filter((node) => node !== undefined);
  const maxItems = Math.min(...nodes.map(({ assertions }) => assertions.maxItems ?? Infinity));
  const length = tupleLength(each);
  const indexes = [...Array(length + 1).keys()].filter((index) => index < Math.max(maxItems, 1));
  return indexes.map((index) => positionOf({ nodes: itemNodes(nodes, index, budget), maybe, isCompared }, budget));
}

function orderNotes(each: Case, context: Context): string[] {
  if (tupleLength(each) === 0) return [];
  const positions = itemPositions(each, context);
  const end = positions.findIndex(({ cases }) => cases.length === 0);
  const names = positions.slice(0, end < 0 ? undefined : end).map(({ nodes }, index) => {
    const name = nodes
      .filter((node) => !saysNothing(node))
      .map((node) => (Object.keys(node.source).join() === "type" ? choicesOf(node).join(" or ") : schemaText(node)));
    return `${index < tupleLength(each) ? "" : "then any number of "}${name.join(" and ") || "anything"}`;
  });
  return [`Items in order: ${names.join(", ")}.`, end < 0 ? "" : noteOn("maxItems", end)];
}
