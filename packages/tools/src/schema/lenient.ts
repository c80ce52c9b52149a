// Ajv, as the official SDK sets it up, reads schemas that no single dialect allows, and servers rely on that.
import type { JsonObject } from "@mcp-schema/core";
import { childSchemas, isObject, shallowCopy } from "@mcp-schema/core/internal";
import { type Dialect, dialectNamed, keywords, ROOT_ANCHOR } from "./keywords.js";

type Members = Record<string, unknown>;

const OLDER_DRAFT = /^(?:https?:\/\/)?(?:www\.)?json-schema\.org\/draft[-/]0?[467]\b/;
const OTHER_DRAFT = /^(?:https?:\/\/)?(?:www\.)?json-schema\.org\/(?:draft[-/](?:2019-09|2020-12)|schema)\b|^$/;
const ANNOTATION = /^(?:title|description|examples|\$comment|deprecated|readOnly|writeOnly|content[A-Z]\w+)$/;

/** One subschema as draft-07 or 2020-12 would write it. Those inside it are left as they are. */
export function readLeniently(written: JsonObject, inherited: Dialect): JsonObject {
  const schema = shallowCopy(written);
  if (OLDER_DRAFT.test(`${schema.$schema}`)) schema.$schema = "http://json-schema.org/draft-07/schema#";
  if (OTHER_DRAFT.test(`${schema.$schema}`)) schema.$schema = "https://json-schema.org/draft/2020-12/schema";
  const dialect = typeof schema.$schema === "string" ? dialectNamed(schema.$schema) : inherited;
  if (dialect === "2020-12") replaceOlderKeywords(schema);

  for (const [name, member] of Object.entries(schema)) {
    if (ANNOTATION.test(name) && keywords["2020-12"].get(name)?.accepts(member) === false) delete schema[name];
  }
  // OpenAPI's way to allow null.
  if (schema.nullable === true && schema.type) schema.type = [schema.type, "null"].flat();
  for (const name of ["type", "required"]) if (Array.isArray(schema[name])) schema[name] = [...new Set(schema[name])];
  // A reference still finds these, so a fault in a definition that none uses does no harm.
  for (const name of ["$defs", "definitions"]) if (!hasIdentifier({ [name]: schema[name] })) delete schema[name];
  return schema as JsonObject;
}

function replaceOlderKeywords(schema: Members): void {
  const { items, additionalItems, dependencies, $id } = schema;
  if (Array.isArray(items) && !schema.prefixItems) {
    if (items.length > 0) schema.prefixItems = items;
    if (additionalItems === undefined) delete schema.items;
    else schema.items = additionalItems;
  }
  if (isObject(dependencies)) {
    const entries = Object.entries(dependencies);
    schema.dependentRequired ??= Object.fromEntries(entries.filter(([, member]) => Array.isArray(member)));
    schema.dependentSchemas ??= Object.fromEntries(entries.filter(([, member]) => !Array.isArray(member)));
    delete schema.dependencies;
  }
  if (typeof $id === "string" && $id.startsWith("#")) {
    if (keywords["2020-12"].get("$anchor")?.accepts($id.slice(1))) schema.$anchor ??= $id.slice(1);
    delete schema.$id;
  }
  if (schema.$recursiveAnchor === true) schema.$dynamicAnchor ??= ROOT_ANCHOR;
  if (schema.$recursiveRef === "#") schema.$dynamicRef ??= "#";
}

function hasIdentifier(schema: unknown): boolean {
  if (!isObject(schema)) return false;
  if (schema.$id || schema.$anchor || schema.$dynamicAnchor) return true;
  return childSchemas(schema).some(([child]) => hasIdentifier(child));
}
