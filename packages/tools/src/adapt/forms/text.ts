import { JsonError, parseJson, stringify } from "@mcp-schema/core";
import { type Case, isFree, pointerOf, shapes } from "../cases.js";
import { referenceNotes, schemaText } from "../subschema-notes.js";
import { ANY, type Context, type Form, Misfit } from "./form.js";

/** An object or a list as JSON in a string: the form of what has no other. */
export function textForm(cases: readonly Case[], context: Context): Form {
  const kinds = [...new Set(cases.map(({ kind }) => kind))].join(" or ");
  const shaping = cases.some(isFree) ? [] : cases.map(({ nodes, kind }) => nodes.filter((node) => shapes(node, kind)));
  const schemas = [...new Set(shaping.map((nodes) => nodes.map(schemaText).join(" and ")))].slice(0, 8);
  const matching = schemas.length > 0 ? ` that matches ${schemas.join(" or ")}` : "";
  const description = [`JSON text of an ${kinds}${matching}.`, ...referenceNotes(shaping.flat())].join(" ");
  context.budget.spend(description.length / 4);
  context.report(pointerOf(cases), "json-text", `the model writes an ${kinds} here as JSON text`);
  return {
    ...ANY,
    schema: { type: "string", description },
    isPlain: false,
    toModel: stringify,
    // Repair takes an empty string for an absent property.
    fromModel: (written) => (context.repair && written === "" ? written : parseText(written)),
  };
}

/** Anything but a string passes as it is. */
export function parseText(written: unknown): unknown {
  try {
    return typeof written === "string" ? parseJson(written) : written;
  } catch (error) {
    throw error instanceof JsonError ? new Misfit("wrong_value", `expected JSON text; ${error.message}`) : error;
  }
}
