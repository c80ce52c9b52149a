import { isObject } from "./json/value.js";

// The keywords of 2020-12 and draft-07 that hold schemas. What lies under any other, such as `default`, is data.
const SCHEMA_MAPS = ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"];
const SCHEMAS_OR_LISTS = [
  "items",
  "prefixItems",
  "additionalItems",
  "unevaluatedItems",
  "contains",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
  "allOf",
  "anyOf",
  "oneOf",
  "not",
  "if",
  "then",
  "else",
  "contentSchema",
];

/** `key` is the name or index under the keyword, if the keyword holds several schemas. */
export type ChildSchema = [schema: unknown, keyword: string, key?: string];

/** What stands in a schema position directly inside a JSON Schema, which need not be valid. */
export function childSchemas(schema: object): ChildSchema[] {
  const children: ChildSchema[] = [];
  for (const keyword of Object.keys(schema)) {
    const value = (schema as Record<string, unknown>)[keyword];
    const takesOne = SCHEMAS_OR_LISTS.includes(keyword);
    if (takesOne ? Array.isArray(value) : SCHEMA_MAPS.includes(keyword) && isObject(value)) {
      for (const [key, child] of Object.entries(value as object)) children.push([child, keyword, key]);
    } else if (takesOne) children.push([value, keyword]);
  }
  return children;
}
