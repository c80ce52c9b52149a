// Tools as each vendor's SDK takes them. The types are written to be assignable to the SDKs' own.
import { copyJson, type JsonObject, type MutableJsonObject } from "@mcp-schema/core";
import type { Host } from "../portability/limits.js";
import { subschemasOf } from "../portability/subschemas.js";
import type { Members } from "../schema/members.js";
import { joined } from "./notes.js";

/** A tool as plain data, with every field that the server gave it. */
export interface AdaptedTool {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema: JsonObject & { readonly type: "object" };
  readonly outputSchema?: JsonObject;
  readonly [field: string]: unknown;
}

interface Named {
  name: string;
  description?: string;
}

/** For `tools` in OpenAI's Responses API. */
export interface OpenAiDeclaration extends Named {
  type: "function";
  parameters: Members;
  strict: boolean;
}

/** For `tools` in Anthropic's Messages API. */
export interface AnthropicDeclaration extends Named {
  input_schema: Members & { type: "object" };
  strict?: boolean;
}

/** For Gemini's `functionDeclarations`. The SDK's type for `type` is an enum, so that keyword is not declared here. */
export interface GeminiDeclaration extends Named {
  parameters: { description?: string; required?: string[]; properties?: Record<string, { description?: string }> };
}

/** For `toolConfig.tools` in Bedrock's Converse API. */
export interface BedrockDeclaration {
  toolSpec: Named & { inputSchema: { json: MutableJsonObject } };
}

/** For `tools` in Moonshot's Chat Completions API. */
export interface MoonshotDeclaration {
  type: "function";
  function: Named & { parameters: Members };
}

function openAi(named: Named, parameters: Members, strict: boolean): OpenAiDeclaration {
  return { type: "function", ...named, parameters, strict };
}

function anthropic(named: Named, schema: Members, strict: boolean): AnthropicDeclaration {
  return { ...named, input_schema: schema as AnthropicDeclaration["input_schema"], ...(strict && { strict }) };
}

/** Google's SDK throws for a `type` of "null", and drops what stands beside an `anyOf` that has one. */
function gemini(named: Named, parameters: Members): GeminiDeclaration {
  for (const place of subschemasOf(parameters, "").reverse()) {
    const schema = place.schema as Members;
    if (schema.type === "null") schema.type = "NULL";
    const members = Array.isArray(schema.anyOf) ? (schema.anyOf as Members[]) : [];
    const others = members.filter(({ type }) => type !== "NULL");
    if (others.length === members.length || others.length === 0) continue;
    const description = joined([schema.description, others.length === 1 && others[0]?.description]);
    delete schema.anyOf;
    Object.assign(
      schema,
      { ...(others.length === 1 ? others[0] : { anyOf: others }), ...schema, nullable: true },
      description && { description },
    );
  }
  return { ...named, parameters };
}

const declarers = {
  anthropic,
  "anthropic-strict": anthropic,
  openai: openAi,
  "openai-strict": openAi,
  gemini,
  bedrock: (named: Named, json: Members): BedrockDeclaration => ({
    toolSpec: { ...named, inputSchema: { json: json as MutableJsonObject } },
  }),
  moonshot: (named: Named, parameters: Members): MoonshotDeclaration => ({
    type: "function",
    function: { ...named, parameters },
  }),
  vscode: undefined,
  cursor: undefined,
} satisfies Record<Host, unknown>;

/** Undefined for an editor, which takes MCP tools. */
export type Declarations<Name extends Host> = Name extends unknown
  ? (typeof declarers)[Name] extends (...args: never) => infer Declaration
    ? Declaration[]
    : undefined
  : never;

export function declarationsOf(
  host: Host,
  tools: readonly AdaptedTool[],
  isStrict: readonly boolean[],
): unknown[] | undefined {
  const declare = declarers[host];
  if (!declare) return undefined;
  return tools.map(({ name, description, inputSchema }, index) => {
    const named = { name, ...(typeof description === "string" && { description }) };
    return declare(named, copyJson(inputSchema) as Members, isStrict[index] === true);
  });
}
