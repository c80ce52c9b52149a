import { JsonError, parseJson, stringify } from "@mcp-schema/core";
import { type Case, isFree, pointerOf, shapes } from "../cases.js";
import { schemaText } from "../notes.js";
import { ANY, type Context, type Form, Misfit } from "./form.js";

/** An object or a list as JSON in a string: the form of what has no other. */
export function textForm(cases: readonly Case[], context: Context): Form {
  const kinds = [...new Set(cases.map(({ kind }) => kind))].join(" or ");
  const schemas = cases.map(({ nodes, kind }) =>
    nodes
      .filter((node) => shapes(node, kind))
      .map(schemaText)
      .join(" and "),
  );
  const matching = cases.some(isFree) ? "" : ` that matches ${[...new Set(schemas)].slice(0, 8).join(" or ")}`;
  const description = `JSON text of an ${kinds}${matching}.`;
  context.budget.spend(description.length / 4);
  context.report(pointerOf(cases), "json-text", `the model writes an ${kinds} here as JSON text`);
  return { ...ANY, schema: { type: "string", description }, isPlain: false, toModel: stringify, fromModel: parseText };
}

/** Anything but a string passes as it is. */
export function parseText(written: unknown): unknown {
  try {
    return typeof written === "string" ? parseJson(written) : written;
  } catch (error) {
    throw error instanceof JsonError ? new Misfit("wrong_value", `expected JSON text; ${error.message}`) : error;
  }
}
