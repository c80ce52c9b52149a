import type { Nodes } from "../schema/branches.js";
import { commonNodes, saysSomething } from "./cases.js";
import type { Group } from "./groups.js";
import { joined, json, valuesNote } from "./notes.js";
import type { Outline } from "./outline.js";
import { conditionNotes, phraseFor } from "./subschema-notes.js";

/** What the one form of a group cannot say: the rules on names, and which properties go together. */
export function objectNotes(group: Group, hasFreeNames: boolean): string[] {
  const cases = group.outlines.map((outline) => outline.case);
  const common = commonNodes(cases);
  const ways = new Set(cases.length > 1 ? group.outlines.map((outline) => wayOf(outline, group, common)) : []);
  const count = common.some(({ oneOf }) => oneOf.length > 1) ? "exactly" : "at least";
  const choice = `Give ${count} one of: ${[...ways].map((way, index) => `(${index + 1}) ${way}`).join("; ")}.`;
  return [
    ...(hasFreeNames ? nameNotes(common) : []),
    ...patternNotes(common),
    valuesNote(cases),
    ways.size > 1 ? choice : "",
  ];
}

function nameNotes(nodes: Nodes): string[] {
  return nodes
    .flatMap(({ propertyNames }) => (propertyNames ? phraseFor(propertyNames) : []))
    .filter((phrase) => phrase !== "a string" && phrase !== "anything")
    .map((phrase) => `Each property's name must be ${phrase}.`);
}

function patternNotes(nodes: Nodes): string[] {
  return nodes.flatMap(({ patternProperties }) =>
    [...patternProperties].map(([source, node]) => `A property named like /${source}/ must be ${phraseFor(node)}.`),
  );
}

/** What sets one case apart from the rest of its group, as in `kind = "line", length, optionally width`. */
function wayOf(outline: Outline, group: Group, common: Nodes): string {
  const own = outline.case.nodes.filter((node) => !common.includes(node));
  const isOwn = (name: string): boolean =>
    own.some(({ properties }) => properties.has(name)) || (outline.required.has(name) && !group.required.has(name));
  const named = (name: string): string => {
    const { cases } = outline.positionOf(name);
    const isListed = cases.length > 0 && cases.every(({ values }) => values && values.length <= 8);
    return isListed ? `${name} = ${cases.flatMap(({ values = [] }) => values.map(json)).join(" or ")}` : name;
  };
  const names = [...outline.names].filter(isOwn);
  const optional = names.filter((name) => !outline.required.has(name)).map(named);
  const parts = names.filter((name) => outline.required.has(name)).map(named);
  if (optional.length > 0) parts.push(`optionally ${optional.join(", ")}`);
  for (const { additionalProperties: others } of own) {
    if (others && !others.never && saysSomething(others)) parts.push(`any other properties, each ${phraseFor(others)}`);
  }
  const descriptions = own.map(({ source }) => Object(source).description);
  const remark = joined([...descriptions, ...nameNotes(own), ...patternNotes(own), ...own.flatMap(conditionNotes)]);
  return `${parts.join(", ") || "nothing in particular"}${remark ? ` (${remark})` : ""}`;
}
