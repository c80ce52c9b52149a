import { compileTool, type ToolContract, UnusableSchemaError } from "@mcp-schema/tools";
import { cached, subschemasOf, tryCompile } from "../embedded-schema.js";
import { type Field, parsed, show } from "../field.js";
import type { Rule } from "../rule.js";

const source = "server/tools#tool";
/** Includes `meta`, which is how Python's models spell `_meta` when they are dumped by field name. */
const resultKeys = ["content", "isError", "structuredContent", "resultType", "_meta", "meta"];
const opensLikeResult = new RegExp(String.raw`^\s*\{\s*"(?:${resultKeys.join("|")})"`);
/** The key that holds the content of each type of block. */
const contentKeys = new Map<unknown, string>(
  Object.entries({ text: "text", image: "data", audio: "data", resource: "resource", resource_link: "uri" }),
);
const contracts = new WeakMap<object, ToolContract | UnusableSchemaError>();

/** The strings among the arguments that, once read as JSON, would make them valid. */
function quotedArguments(args: Field, schema: Field | undefined): Field[] {
  if (!schema?.isObject) return [];
  const inputSchema = schema.value as object;
  const contract = cached(contracts, inputSchema, () => tryCompile(() => compileTool({ name: "", inputSchema })));
  if (contract instanceof UnusableSchemaError) return [];
  const { changes = [] } = contract.repairArguments(args.value);
  const places = changes.filter(({ kind }) => kind === "parsed").map(({ pointer }) => args.resolve(pointer));
  return places.filter(({ exists }) => exists);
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
  const below = subschemasOf(schema).flatMap(([subschema, keyword]) => {
    if (keyword === "properties" || keyword === "items") return undefinedRequired(subschema);
    if (keyword === "anyOf" || keyword === "oneOf")
      return undefinedRequired(subschema, mayInherit || properties.exists);
    const isDefinition = keyword === "$defs" || keyword === "definitions";
    return isDefinition ? undefinedRequired(subschema, !subschema.has("properties")) : [];
  });
  return [...names.filter(({ string }) => string && !properties.has(string)), ...below];
}

/** Mistakes in defining or calling a tool that leave every message valid. */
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
            `${name.shown} is required but not defined, which Gemini refuses; add it to "properties", or correct its spelling`,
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
        const advice = "send the value itself, without the quotes around it";
        return quotedArguments(params.get("arguments"), schema).map((argument) =>
          argument.fault(`${show(argument.key)} is JSON inside a string; ${advice}`),
        );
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
