import { itemNodes } from "../../schema/branches.js";
import { itemsOf, listOf, merged } from "../../schema/members.js";
import { type Case, commonNodes, type Position, positionOf } from "../cases.js";
import { constrained } from "../keywords.js";
import { noteOn, valuesNote } from "../notes.js";
import { phraseFor, schemaText } from "../subschema-notes.js";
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
  const shared = { ...(cases[0] as Case), nodes: common };
  const positions = itemPositions(shared, context);
  const end = positions.findIndex((position) => position.cases.length === 0);
  const maxItems = end >= 0 && context.host.takes("maxItems") ? end : undefined;
  const notes = [
    orderNote(end < 0 ? positions : positions.slice(0, end), tupleLength(shared)),
    end >= 0 && maxItems === undefined ? noteOn("maxItems", end) : "",
    cases.length > 1 && !ways.includes("") ? `Must match ${ways.join(" or ")}.` : "",
    valuesNote(cases),
  ];
  return {
    schema: constrained(merged({ type: "array", items: item.schema, maxItems }), cases, notes, context),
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
  const { nodes, keepsAll } = each;
  const maybe = [
    ...each.maybe.flatMap(({ prefixItems, items, unevaluatedItems }) => [...prefixItems, items, unevaluatedItems]),
    ...[...nodes, ...each.maybe].map(({ contains }) => contains),
    ...nodes.map(({ unevaluatedItems }) => unevaluatedItems),
  ].filter((node) => node !== undefined);
  const maxItems = Math.min(...nodes.map(({ assertions }) => assertions.maxItems ?? Infinity));
  const length = tupleLength(each);
  const indexes = [...Array(length + 1).keys()].filter((index) => index < Math.max(maxItems, 1));
  return indexes.map((index) => positionOf({ nodes: itemNodes(nodes, index, budget), maybe, keepsAll }, budget));
}

function orderNote(positions: readonly Position[], tupleLength: number): string {
  if (tupleLength === 0) return "";
  const phrases = positions.map(({ nodes }, index) => {
    const phrase = nodes.map(phraseFor).join(" and ") || "anything";
    return index < tupleLength ? phrase : `then any further items, each ${phrase}`;
  });
  return `Items in order: ${phrases.join(", ")}.`;
}
