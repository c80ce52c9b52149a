import { canonical } from "@mcp-schema/core/internal";
import type { Nodes } from "../../schema/branches.js";
import { type Members, merged } from "../../schema/members.js";
import { joined } from "../notes.js";
import type { Context } from "./form.js";
import type { Option } from "./options.js";
import { withNullable, withTypeList } from "./type-list.js";

/** The schema that takes what any of the options does. */
export function unionSchema(
  options: readonly Option[],
  outer: Nodes,
  nullIsAbsent: boolean,
  context: Context,
): Members {
  const schemas = [...options.map(({ form }) => form.schema), ...(nullIsAbsent ? [{ type: "null" }] : [])];
  // Nothing is valid where there is no option, and `fromModel` says so.
  if (schemas.length < 2) return schemas[0] ?? { type: "null" };
  const anyOf = options.length > 1 ? distinct(schemas) : schemas;
  if (anyOf.length === 1) return anyOf[0] as Members;
  // A union that was written with `anyOf` or `oneOf` stays one.
  const wasOneSchema =
    options.length === 1 || options.every(({ cases }) => cases.every(({ nodes }) => nodes.length === outer.length));
  const nullKey = options.find(({ key, cases }) => key && cases[0]?.kind === "null")?.key;
  const unlisted = options.filter(({ cases, written }) => written !== "object" && !cases[0]?.values);
  const overlaps = (option: Option): boolean =>
    unlisted.some((other) => other !== option && other.written === option.written);
  const description = joined([
    nullKey && `Null leaves it out; to send null itself, write {"${nullKey}":null}.`,
    outer.some(({ oneOf }) => oneOf.length > 1) && options.some(overlaps) && "Must match exactly one of the options.",
  ]);
  const short = context.host.takesTypeLists ? wasOneSchema && withTypeList(anyOf) : withNullable(anyOf, context);
  const schema: Members = short || { anyOf };
  return description ? merged(schema, { description: joined([schema.description, description]) }) : schema;
}

function distinct(schemas: readonly Members[]): Members[] {
  const isSmall = (schema: Members): boolean => !("properties" in schema || "items" in schema);
  return [...new Map(schemas.map((schema) => [isSmall(schema) ? canonical(schema) : schema, schema])).values()];
}
