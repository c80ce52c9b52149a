import { copyJson, type MutableJsonObject } from "@mcp-schema/core";
import { childSchemas } from "@mcp-schema/core/internal";
import { ANY_DEPTH, isObject } from "../json.js";

const WRAPPED_ROOT = "#/properties/result";
/** A `$ref` inside one of these is somebody's data. */
const DATA_KEYWORDS = ["const", "default", "enum", "examples"];
const DRAFT_2019 = /^https?:\/\/json-schema\.org\/draft\/2019-09\/schema#?$/;

/** 2025-11-25 takes only an output schema that says `type: "object"` at its root. */
export function needsWrapping(outputSchema: unknown): outputSchema is MutableJsonObject {
  return isObject(outputSchema) && outputSchema.type !== "object";
}

/** The schema of `{ result: … }`. */
export function wrapOutputSchema(original: object): MutableJsonObject {
  const schema = copyJson(original, ANY_DEPTH) as MutableJsonObject;
  const dialect = schema.$schema;
  const hasRecursiveRefs = typeof dialect === "string" && DRAFT_2019.test(dialect);
  for (const subschema of subschemasOfDocument(schema)) {
    rebase(subschema, "$ref");
    rebase(subschema, "$dynamicRef");
    if (hasRecursiveRefs) replaceRecursiveRef(subschema);
  }
  return {
    ...(typeof dialect === "string" && { $schema: dialect }),
    type: "object",
    properties: { result: schema },
    required: ["result"],
  };
}

/** The subschemas in which `#` means the document's root. A `$ref` can make a schema of any unknown keyword. */
function subschemasOfDocument(root: MutableJsonObject): MutableJsonObject[] {
  const found: MutableJsonObject[] = [];
  const pending: unknown[] = [root];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (Array.isArray(node)) {
      for (const item of node) pending.push(item);
    } else if (isObject(node) && !hasOwnBase(node)) {
      found.push(node);
      const children = childSchemas(node);
      const skipped = new Set([...DATA_KEYWORDS, ...children.map(([, keyword]) => keyword)]);
      for (const [child] of children) pending.push(child);
      for (const [keyword, value] of Object.entries(node)) if (!skipped.has(keyword)) pending.push(value);
    }
  }
  return found;
}

/** An `$id` that is only a fragment is draft-07's anchor, not a new base. */
function hasOwnBase({ $id }: MutableJsonObject): boolean {
  return typeof $id === "string" && $id !== "" && !$id.startsWith("#");
}

function rebase(schema: MutableJsonObject, keyword: string): void {
  const target = schema[keyword];
  if (typeof target !== "string") return;
  if (target === "" || target === "#" || target.startsWith("#/")) schema[keyword] = WRAPPED_ROOT + target.slice(1);
}

/** `$recursiveRef` can only be `#`, so it has to become a `$ref` to name the old root. */
function replaceRecursiveRef(schema: MutableJsonObject): void {
  if (schema.$recursiveRef !== "#") return;
  delete schema.$recursiveRef;
  if (schema.$ref === undefined) schema.$ref = WRAPPED_ROOT;
  else schema.allOf = [...(Array.isArray(schema.allOf) ? schema.allOf : []), { $ref: WRAPPED_ROOT }];
}
