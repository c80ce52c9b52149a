import { isObject } from "@mcp-schema/core/internal";
import { absent, type Field, parsed, show } from "../field.js";
import type { Rule } from "../rule.js";

const source = "server/tools#tool";
/** With `meta`, which is how Python's models spell `_meta` when they are dumped by field name. */
const resultKeys = ["content", "isError", "structuredContent", "resultType", "_meta", "meta"];
const opensLikeResult = new RegExp(String.raw`^\s*\{\s*"(?:${resultKeys.join("|")})"`);
/** The key that holds the content of each type of block. */
const contentKeys = new Map<unknown, string>(
  Object.entries({ text: "text", image: "data", audio: "data", resource: "resource", resource_link: "uri" }),
);
const maxDepth = 16;
const jsonTypes = ["array", "boolean", "integer", "number", "object", "string"];
// Many arguments and many calls ask about the same schema.
const typesBySchema = new WeakMap<object, readonly string[]>();

/** The JSON types that a schema allows, as far as `type`, alternatives and local references say. */
function typesOf(schema: Field, root: Field, depth = 0): readonly string[] {
  if (!isObject(schema.value) || depth > maxDepth) return jsonTypes;
  const types = typesBySchema.get(schema.value) ?? statedTypes(schema, root, depth + 1);
  typesBySchema.set(schema.value, types);
  return types;
}

function statedTypes(schema: Field, root: Field, depth: number): readonly string[] {
  if (schema.has("type")) return jsonTypes.filter((type) => [schema.get("type").value].flat().includes(type));
  const reference = schema.get("$ref").string;
  if (reference?.startsWith("#/")) return typesOf(targetOf(reference, root), root, depth);
  const parts = schema.get("allOf").items();
  if (parts.length > 0)
    return jsonTypes.filter((type) => parts.every((part) => typesOf(part, root, depth).includes(type)));
  const alternatives = [...schema.get("anyOf").items(), ...schema.get("oneOf").items()];
  if (alternatives.length === 0) return jsonTypes;
  return [...new Set(alternatives.flatMap((alternative) => typesOf(alternative, root, depth)))];
}

function targetOf(reference: string, root: Field): Field {
  try {
    return root.resolve(decodeURIComponent(reference.slice(1)));
  } catch {
    return absent;
  }
}

function jsonTypesOf(value: unknown): string[] {
  if (Array.isArray(value)) return ["array"];
  if (Number.isInteger(value)) return ["integer", "number"];
  return value === null ? [] : [typeof value];
}

function isToolResult(value: Field): boolean {
  const content = value.get("content");
  const isBlock = (block: Field): boolean => block.has(contentKeys.get(block.get("type").value));
  const hasOutcome = content.items().some(isBlock) || (content.listsNothing && value.has("isError"));
  return hasOutcome && value.members().every(({ key }) => resultKeys.includes(key));
}

/** The names in each `required` that nothing defines. An alternative may require what the schema around it defines. */
function undefinedRequired(schema: Field, mayInherit = false): Field[] {
  if (!schema.isObject) return [];
  const properties = schema.get("properties");
  const isOpen = mayInherit || ["$ref", "allOf", "anyOf", "oneOf", "patternProperties"].some((key) => schema.has(key));
  const names = isOpen ? [] : schema.get("required").items();
  const alternatives = [...schema.get("anyOf").items(), ...schema.get("oneOf").items()];
  const defined = [...schema.get("$defs").members(), ...schema.get("definitions").members()];
  return [
    ...names.filter(({ string }) => string && !properties.has(string)),
    ...[...properties.members(), schema.get("items")].flatMap((below) => undefinedRequired(below)),
    ...alternatives.flatMap((alternative) => undefinedRequired(alternative, mayInherit || properties.exists)),
    ...defined.flatMap((definition) => undefinedRequired(definition, !definition.has("properties"))),
  ];
}

/** Slips in defining or calling a tool that leave every message valid. */
export const toolAdvice: readonly Rule[] = [
  {
    id: "tool-required-is-defined",
    level: "should",
    summary: "Each name in the `required` of an `inputSchema` is one of its `properties`; Gemini refuses other tools.",
    source,
    on: {
      Tool: (tool) =>
        undefinedRequired(tool.get("inputSchema")).map((name) =>
          name.fault(
            `${name.shown} is required but not defined, which Gemini refuses; add it to "properties" or remove it`,
          ),
        ),
    },
  },
  {
    id: "tool-parameters-in-schema",
    level: "should",
    summary: "A tool's parameters are in its `inputSchema`, not in its `annotations`.",
    source,
    on: {
      Tool: (tool) => {
        const annotations = tool.get("annotations");
        // An SDK that takes its arguments by position puts a schema, or a map of them, here.
        const isSchema = (field: Field): boolean => field.has("properties") || field.has("type") || field.has("_def");
        return (
          !tool.at(["inputSchema", "properties"]).hasContent &&
          (annotations.has("properties") || annotations.members().some(isSchema)) &&
          annotations.fault('this holds a schema, and the tool seems to take nothing; move it to "inputSchema"')
        );
      },
    },
  },
  {
    id: "tool-argument-not-text",
    level: "should",
    summary: "An argument that is no string by the `inputSchema` is sent as JSON, not as JSON inside a string.",
    source: "server/tools#calling-tools",
    on: {
      "request tools/call": (params, _, { session }) => {
        const schema = session.tools.latest?.find(params.get("name"))?.get("inputSchema");
        return (schema ? params.get("arguments").members() : []).map((argument) => {
          if (!schema || argument.string === undefined) return undefined;
          const allowed = typesOf(schema.at(["properties", argument.key]), schema);
          if (allowed.includes("string")) return undefined;
          const type = jsonTypesOf(parsed(argument.string).value).find((each) => allowed.includes(each));
          const advice = "send the value itself, without the quotes around it";
          return (
            type !== undefined && argument.fault(`${show(argument.key)} is a JSON ${type} inside a string; ${advice}`)
          );
        });
      },
    },
  },
  {
    id: "tool-result-not-nested",
    level: "should",
    summary: "A text block does not hold a whole tool result, whose `isError` and blocks the client would never see.",
    source: "server/tools#tool-result",
    on: {
      CallToolResult: (result) =>
        // With structured content, a text block is meant to repeat it, whatever it looks like.
        !result.has("structuredContent") &&
        result
          .get("content")
          .items()
          .filter((block) => {
            const text = block.get("text").string ?? "";
            return opensLikeResult.test(text) && isToolResult(parsed(text));
          })
          .map((block) => block.fault("the text is itself a tool result; return that result, not its JSON as text")),
    },
  },
];
