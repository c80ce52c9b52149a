import { carryDigits } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/internal";
import type { Editor } from "./editor.js";
import { needsWrapping, wrapOutputSchema } from "./output-schema.js";

/** Fits the schemas of the owner's `tools` to a revision in which structured content is an object. */
export function lowerTools(owner: Editor): void {
  for (const tool of owner.children("tools")) {
    spellOutBooleans(tool.child("inputSchema"));
    const outputSchema = tool.get("outputSchema");
    if (needsWrapping(outputSchema)) {
      tool.put("outputSchema", wrapOutputSchema(outputSchema), "the target needs an object here: wrapped as `result`");
    } else {
      spellOutBooleans(tool.child("outputSchema"));
    }
  }
}

/** The target looks no deeper than the root's own properties, so booleans further down stay. */
function spellOutBooleans(schema: Editor | undefined): void {
  const properties = schema?.child("properties");
  if (!properties) return;
  const { object } = properties;
  for (const name of Object.keys(object)) {
    if (typeof object[name] !== "boolean") continue;
    properties.put(name, object[name] ? {} : { not: {} }, "the target needs this boolean schema as an object");
  }
}

/** An object is wrapped too when its tool's schema is, or it would not match what `tools/list` announced. */
export function lowerStructuredContent(result: Editor, outputSchema: unknown): void {
  const content = result.get("structuredContent");
  if (content === undefined || (isObject(content) && !needsWrapping(outputSchema))) return;
  const wrapper = { result: content };
  carryDigits(result.object, "structuredContent", wrapper, "result");
  const reason = isObject(content) ? "the tool's output schema is wrapped" : "the target needs an object here";
  result.put("structuredContent", wrapper, `${reason}: wrapped as \`result\``);
}

export function lowerSamplingRequest(params: Editor): void {
  const tools = params.children("tools").map(({ object }) => object);
  lowerTools(params);
  lowerSamplingMessages(params.children("messages"), tools);
}

/** Wraps each tool result as the schema of its tool is wrapped. Its `toolUseId` leads to the use that names the tool. */
export function lowerSamplingMessages(messages: readonly Editor[], tools: readonly Editor["object"][]): void {
  const schemaByName = new Map(tools.map(({ name, outputSchema }) => [name, outputSchema]));
  const schemaByUseId = new Map<unknown, unknown>();
  for (const block of messages.flatMap((message) => message.children("content"))) {
    const type = block.get("type");
    if (type === "tool_use") schemaByUseId.set(block.get("id"), schemaByName.get(block.get("name")));
    if (type === "tool_result") lowerStructuredContent(block, schemaByUseId.get(block.get("toolUseId")));
  }
}
