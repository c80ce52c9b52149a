// Says what a subschema asks for: in words where it is simple, and otherwise as JSON.
import { stringify } from "@mcp-schema/core";
import type { Nodes } from "../schema/branches.js";
import { entriesOf } from "../schema/members.js";
import { constantsOf, type SchemaNode } from "../schema/node.js";
import { childrenOf } from "./graph.js";
import { hasNote, joined, json, noteOn } from "./notes.js";

const MAX_LENGTH = 2000;
const REMARKS = ["type", "title", "description"];

/** What a node asks for under a condition, or of several members together. */
export function conditionNotes(node: SchemaNode): string[] {
  const { not, condition, dependentSchemas, contains, assertions } = node;
  const { dependentRequired = {}, minContains = 1, maxContains } = assertions;
  if (!(not || condition || contains || assertions.dependentRequired) && dependentSchemas.size === 0) return [];
  const count = `At least ${minContains}${maxContains === undefined ? "" : ` and at most ${maxContains}`}`;
  return [
    not && `Not allowed: ${clauseFor(not)}.`,
    condition?.whenTrue && `If ${clauseFor(condition.test)}, then ${clauseFor(condition.whenTrue)}.`,
    condition?.whenFalse && `Unless ${clauseFor(condition.test)}, ${clauseFor(condition.whenFalse)}.`,
    contains && `${count} of the items must be ${phraseFor(contains)}.`,
    ...Object.entries(dependentRequired).map(
      ([key, names]) => names.length > 0 && `With ${key}, also give ${names.join(", ")}.`,
    ),
    ...[...dependentSchemas].map(([key, schema]) => `If ${key} is given, then ${clauseFor(schema)}.`),
  ].filter((note) => typeof note === "string");
}

/** As in `unit is "m" and length is given as a number`. */
function clauseFor(given: SchemaNode): string {
  const node = resolved(given);
  const { type = "object", required = [] } = node.assertions;
  const names = [...new Set([...node.properties.keys(), ...required])];
  const isOnlyProperties = Object.keys(node.source).every((keyword) =>
    [...REMARKS, "properties", "required"].includes(keyword),
  );
  if (type !== "object" || names.length === 0 || !isOnlyProperties) return `it is ${phraseFor(node)}`;
  const clauses = names.map((name) => {
    const property = node.properties.get(name);
    if (!property) return `${name} is given`;
    return `${name} is ${required.includes(name) ? "given as " : ""}${phraseFor(property)}`;
  });
  return shortened(clauses.join(" and "));
}

/** As in `an integer (The page. At least 1)`. */
export function phraseFor(given: SchemaNode): string {
  const node = resolved(given);
  if (node.never) return "absent";
  const { assertions } = node;
  const entries = entriesOf(Object(node.source));
  if (!entries.every(([keyword]) => REMARKS.includes(keyword) || hasNote(keyword)))
    return `a match for ${schemaText(node)}`;
  const listing = "const" in assertions ? "const" : assertions.enum && "enum";
  const choices = listing ? constantsOf(node, listing).map(json) : [assertions.type ?? []].flat().map(withArticle);
  const remark = joined([
    Object(node.source).description,
    ...entries.map(([keyword, value]) => keyword !== listing && keyword in assertions && noteOn(keyword, value)),
  ]);
  return shortened(`${choices.join(" or ") || "anything"}${remark ? ` (${remark.replace(/\.$/, "")})` : ""}`);
}

function withArticle(type: string): string {
  return type === "null" ? type : `${/^[aio]/.test(type) ? "an" : "a"} ${type}`;
}

/** The target of a reference that stands alone. */
function resolved(node: SchemaNode): SchemaNode {
  const [target] = node.allOf;
  return target && Object.keys(node.source).join() === "$ref" ? resolved(target) : node;
}

const schemaTexts = new WeakMap<SchemaNode, string>();

/** A subschema as JSON. A long one loses its descriptions, and then its end. */
export function schemaText(given: SchemaNode): string {
  const node = resolved(given);
  let text = schemaTexts.get(node) ?? stringify(node.source);
  if (text.length > MAX_LENGTH) {
    const withoutDescriptions = (key: string, value: unknown): unknown =>
      key === "description" && typeof value === "string" ? undefined : value;
    text = shortened(JSON.stringify(node.source, withoutDescriptions));
  }
  schemaTexts.set(node, text);
  return text;
}

/** Says what the references in the JSON of `nodes` stand for, since the model does not see their targets. */
export function referenceNotes(nodes: Nodes): string[] {
  const reached = new Set(nodes);
  const notes = new Map<string, string>();
  let length = 0;
  for (const node of reached) {
    const { $ref } = Object(node.source);
    const [target] = node.allOf;
    if (typeof $ref === "string" && target && !notes.has($ref)) {
      const note = `${$ref} is ${nodes.includes(target) ? "that same schema" : schemaText(target)}.`;
      length += note.length;
      if (length > MAX_LENGTH) break;
      notes.set($ref, note);
    }
    for (const child of childrenOf(node)) reached.add(child);
  }
  return [...notes.values()];
}

function shortened(text: string): string {
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}
