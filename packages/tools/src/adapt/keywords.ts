// Carries constraints and annotations into an adapted schema: as keywords where the host takes them, else as notes.
import { isContainer } from "@mcp-schema/core/internal";
import type { Nodes } from "../schema/branches.js";
import { keywords } from "../schema/keywords.js";
import { entriesOf, type Members, merged, objectOf } from "../schema/members.js";
import { type Case, commonNodes, constraintsOf, pointerOf } from "./cases.js";
import type { Context } from "./forms/form.js";
import { conditionNotes, joined, noteOn } from "./notes.js";

const ANNOTATIONS = ["title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly", "$comment"];
export const FORMATS = ["format", "contentEncoding", "contentMediaType"];

/** Whether a keyword only tells about a value. One that neither dialect knows does. */
export function isAnnotation(keyword: string): boolean {
  return ANNOTATIONS.includes(keyword) || !(keywords["2020-12"].has(keyword) || keywords["draft-07"].has(keyword));
}

/** `schema` with the constraints that hold in each of the cases, which are of one kind, and with `notes`. */
export function constrained(
  schema: Members,
  cases: readonly Case[],
  notes: readonly string[],
  context: Context,
): Members {
  const { kind } = cases[0] as Case;
  const found = new Map<string, unknown>();
  const further: string[] = [];
  for (const { source, assertions } of commonNodes(cases)) {
    for (const [keyword, value] of entriesOf(Object(source))) {
      if (!constraintsOf[kind].includes(keyword) || !(keyword in assertions || FORMATS.includes(keyword))) continue;
      const earlier = found.get(keyword);
      if (earlier === undefined || isTighter(keyword, value, earlier)) found.set(keyword, value);
      else if (!isTighter(keyword, earlier, value) && value !== earlier) further.push(noteOn(keyword, value));
    }
  }
  const { type, enum: listed, const: fixed } = schema;
  const asked = objectOf([["type", type], ["enum", listed], ["const", fixed], ...found]);
  // An object that the host cannot leave open has other members than the server's, and a map is a list.
  const refused = kind === "object" ? [...found.keys()] : context.host.refusedIn(asked);
  return described(merged(schema, objectOf(found)), refused, [...further, ...notes], pointerOf(cases), context);
}

function isTighter(keyword: string, value: unknown, other: unknown): boolean {
  const difference = Number(value) - Number(other);
  return /^(min|exclusiveMin|unique)/.test(keyword)
    ? difference > 0
    : /^(max|exclusiveMax)/.test(keyword) && difference < 0;
}

/** `schema` with the annotations of `nodes`, of which the outermost wins, and with notes on their conditions. */
export function annotated(schema: Members, nodes: Nodes, isPlain: boolean, context: Context): Members {
  const sources = nodes.map(({ source }) => Object(source) as Members);
  // Some validators would let `nullable` widen the schema.
  const entries = sources.flatMap(entriesOf).filter(([keyword]) => isAnnotation(keyword) && keyword !== "nullable");
  const notes = nodes.flatMap(conditionNotes);
  if (entries.length + notes.length === 0) return schema;
  const annotations = objectOf(
    entries.filter(([keyword], index) => entries.findIndex(([first]) => first === keyword) === index),
  );
  const refused = context.host.refusedIn(annotations);
  // They show the server's form of the value, which is not the model's.
  if (!isPlain) refused.push(...["default", "examples"].filter((keyword) => isContainer(annotations[keyword])));
  const description = joined([...sources.map((source) => source.description), schema.description]);
  context.budget.spend(JSON.stringify(annotations).length / 4);
  const holder = "$ref" in schema && !context.host.takesDescribedReferences ? { anyOf: [schema] } : schema;
  return described(merged(holder, annotations, { description }), refused, notes, nodes[0]?.pointer ?? "", context);
}

function described(
  schema: Members,
  refused: readonly string[],
  notes: readonly string[],
  pointer: string,
  context: Context,
): Members {
  const entries = entriesOf(schema);
  const all = [
    ...entries.map(([keyword, value]) => (refused.includes(keyword) ? noteOn(keyword, value) : "")),
    ...notes,
  ];
  const note = joined(all);
  if (note) {
    context.budget.spend(note.length / 4);
    context.report(pointer, "described", `the description says: ${note}`);
  }
  const kept = objectOf(entries.filter(([keyword]) => !refused.includes(keyword)));
  return note ? merged(kept, { description: joined([schema.description, note]) }) : kept;
}
