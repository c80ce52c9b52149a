// Carries constraints and annotations into an adapted schema: as keywords where the host takes them, else as notes.
import { isContainer } from "@mcp-schema/core/internal";
import type { Nodes } from "../schema/branches.js";
import { keywords } from "../schema/keywords.js";
import { entriesOf, type Members, merged, objectOf, write } from "../schema/members.js";
import { exactAt } from "../schema/values.js";
import { type Case, commonNodes, constraintsOf, pointerOf } from "./cases.js";
import type { Context } from "./forms/form.js";
import { joined, noteOn } from "./notes.js";
import { conditionNotes } from "./subschema-notes.js";

const ANNOTATIONS = ["title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly", "$comment"];
export const FORMATS = ["format", "contentEncoding", "contentMediaType"];

/** Whether a keyword only tells about a value. One that neither dialect knows does. */
export function isAnnotation(keyword: string): boolean {
  return ANNOTATIONS.includes(keyword) || !(keywords["2020-12"].has(keyword) || keywords["draft-07"].has(keyword));
}

/** Of OpenAPI's keywords, `nullable` would widen a rewritten schema, and `discriminator` names members that it has lost. */
export function isCarried(keyword: string): boolean {
  return isAnnotation(keyword) && keyword !== "nullable" && keyword !== "discriminator";
}

/**
 * `schema` with the constraints that hold in each of the cases, which are of one kind, and with `notes`. Unless they
 * `hold` for what the model writes as well, they are only described.
 */
export function constrained(
  schema: Members,
  cases: readonly Case[],
  notes: readonly string[],
  context: Context,
  hold = true,
): Members {
  const kind = cases[0]?.kind ?? "object";
  const nodes = commonNodes(cases);
  const found: Members = {};
  const further: string[] = [];
  for (const keyword of constraintsOf[kind]) {
    for (const { source, assertions } of nodes) {
      const value = keyword in assertions || FORMATS.includes(keyword) ? exactAt(Object(source), keyword) : undefined;
      const earlier = found[keyword];
      if (value === undefined || value === earlier) continue;
      if (earlier === undefined || isTighter(keyword, value, earlier)) write(found, keyword, value);
      else if (!isTighter(keyword, earlier, value)) further.push(noteOn(keyword, value));
    }
  }
  const asked = merged({ type: schema.type, enum: schema.enum, const: schema.const }, found);
  const isBare = Object.keys(asked).length === 1;
  const refused = hold && !isBare ? context.host.refusedIn(asked) : Object.keys(found);
  return described(merged(schema, found), refused, [...further, ...notes], pointerOf(cases), context);
}

function isTighter(keyword: string, value: unknown, other: unknown): boolean {
  const difference = Number(value) - Number(other);
  return /^(min|exclusiveMin|unique)/.test(keyword)
    ? difference > 0
    : /^(max|exclusiveMax)/.test(keyword) && difference < 0;
}

/** `schema` with the annotations of `nodes`, of which the outermost wins, and with notes on their conditions. */
export function annotated(schema: Members, nodes: Nodes, isPlain: boolean, context: Context): Members {
  const [outermost] = nodes;
  if (!outermost) return schema;
  const annotations: Members = {};
  const descriptions: unknown[] = [];
  const notes: string[] = [];
  for (const node of nodes) {
    notes.push(...conditionNotes(node));
    for (const [keyword, value] of entriesOf(Object(node.source))) {
      if (keyword === "description") descriptions.push(value);
      else if (isCarried(keyword) && !Object.hasOwn(annotations, keyword)) write(annotations, keyword, value);
    }
  }
  const count = Object.keys(annotations).length;
  if (count + descriptions.length + notes.length === 0) return schema;
  const refused = count > 0 ? context.host.refusedIn(annotations) : [];
  // They show the server's form of the value, which is not the model's.
  if (!isPlain) refused.push(...["default", "examples"].filter((keyword) => isContainer(annotations[keyword])));
  const description = joined([...descriptions, schema.description]);
  context.budget.spend((JSON.stringify(annotations).length + (description?.length ?? 0)) / 4);
  const holder = "$ref" in schema && !context.host.takesDescribedReferences ? { anyOf: [schema] } : schema;
  return described(
    merged(holder, annotations, description ? { description } : {}),
    refused,
    notes,
    outermost.pointer,
    context,
  );
}

function described(
  schema: Members,
  refused: readonly string[],
  notes: readonly string[],
  pointer: string,
  context: Context,
): Members {
  if (refused.length + notes.length === 0) return schema;
  const dropped = Object.keys(schema).filter((keyword) => refused.includes(keyword));
  const note = joined([...dropped.map((keyword) => noteOn(keyword, exactAt(schema, keyword))), ...notes]);
  const kept =
    dropped.length > 0 ? objectOf(entriesOf(schema).filter(([keyword]) => !dropped.includes(keyword))) : schema;
  if (!note) return kept;
  context.budget.spend(note.length / 4);
  context.report(pointer, "described", `the description says: ${note}`);
  return merged(kept, { description: joined([schema.description, note]) });
}
