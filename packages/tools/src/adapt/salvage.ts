import { copyJson } from "@mcp-schema/core";
import { isContainer, isObject, keysOf, valueAt } from "@mcp-schema/core/internal";
import { UnusableSchemaError } from "../errors.js";
import { type Members, objectOf } from "../schema/members.js";
import { type CompileOptions, Validator } from "../schema/validator.js";
import type { Report } from "./change.js";

/** Faults come by kind, and one that is removed can show another. */
const MAX_ROUNDS = 6;
const MAX_PARAMETERS = 1000;
const HOLD_SCHEMAS_BY_NAME = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];

export interface Usable {
  readonly schema: Members;
  readonly validator: Validator;
}

/** An input schema or, if it is unusable, what can be read of it. */
export function salvage(given: unknown, options: CompileOptions, report: Report): Usable {
  let schema = given;
  for (let round = 0; round < MAX_ROUNDS && isObject(schema); round++) {
    try {
      return { schema, validator: new Validator(schema, options, "/inputSchema") };
    } catch (error) {
      if (!(error instanceof UnusableSchemaError)) throw error;
      for (const { pointer, message } of error.faults)
        report(pointer, "unusable", `${message}, so that part is left out`);
      schema = without(
        schema,
        error.faults.map(({ pointer }) => keysOf(pointer).slice(1)),
      );
    }
  }
  if (!isObject(given)) report("/inputSchema", "unusable", "the schema is no object, so any arguments are let through");
  const outline = parametersOf(given);
  return { schema: outline, validator: new Validator(outline, options, "/inputSchema") };
}

/** Undefined if a fault is the whole schema's. */
function without(schema: Members, paths: readonly string[][]): unknown {
  if (paths.some((path) => path.length === 0)) return undefined;
  const copy = copyJson(schema);
  for (const path of paths) {
    const parent = valueAt(copy, path.slice(0, -1));
    const key = path.at(-1) as string;
    if (!isContainer(parent)) continue;
    const isSchema =
      Array.isArray(parent) || (HOLD_SCHEMAS_BY_NAME.includes(path.at(-2) ?? "") && path.at(-3) !== "properties");
    if (isSchema && path.at(-2) !== "patternProperties") parent[key] = {};
    else delete parent[key];
  }
  return copy;
}

/** The parameters' names, and of each the type and the description. */
function parametersOf(schema: unknown): Members {
  const properties = valueAt(schema, ["properties"]);
  const required = valueAt(schema, ["required"]);
  const names = Object.keys(isObject(properties) ? properties : {})
    .filter((name) => name.length <= 256)
    .slice(0, MAX_PARAMETERS);
  const parameter = (name: string): Members => {
    const [type, description] = ["type", "description"].map((keyword) => valueAt(properties, [name, keyword]));
    return objectOf([
      ["type", ["string", "number", "integer", "boolean", "object", "array"].find((known) => known === type)],
      ["description", typeof description === "string" ? description.slice(0, 2000) : undefined],
    ]);
  };
  return {
    type: "object",
    properties: objectOf(names.map((name) => [name, parameter(name)])),
    required: names.filter((name) => Array.isArray(required) && required.includes(name)),
    additionalProperties: true,
  };
}
