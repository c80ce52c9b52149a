import { carryDigits } from "@mcp-schema/core";
import { isObject } from "../json.js";
import type { Editor } from "./editor.js";
import { needsWrapping, wrapOutputSchema } from "./output-schema.js";

/** Fits the schemas of the owner's `tools` to 2025-11-25. */
export function lowerTools(owner: Editor): void {
  for (const tool of owner.children("tools")) {
    spellOutBooleans(tool.child("inputSchema"));
    const outputSchema = tool.get("outputSchema");
    if (needsWrapping(outputSchema)) {
      tool.put("outputSchema", wrapOutputSchema(outputSchema), "2025-11-25 needs an object here: wrapped as `result`");
    } else {
      spellOutBooleans(tool.child("outputSchema"));
    }
  }
}

/** 2025-11-25 looks no deeper than the root's own properties, so booleans further down stay. */
function spellOutBooleans(schema: Editor | undefined): void {
  const properties = schema?.child("properties");
  if (!properties) return;
  for (const [name, subschema] of Object.entries(properties.object)) {
    if (typeof subschema !== "boolean") continue;
    properties.put(name, subschema ? {} : { not: {} }, "2025-11-25 needs this boolean schema as an object");
  }
}

/** An object is wrapped too when its tool's schema is, or it would not match what `tools/list` announced. */
export function lowerStructuredContent(result: Editor, outputSchema?: unknown): void {
  const content = result.get("structuredContent");
  if (content === undefined || (isObject(content) && !needsWrapping(outputSchema))) return;
  const wrapper = { result: content };
  carryDigits(result.object, "structuredContent", wrapper, "result");
  const reason = isObject(content) ? "the tool's output schema is wrapped" : "2025-11-25 needs an object here";
  result.put("structuredContent", wrapper, `${reason}: wrapped as \`result\``);
}

/** Fits the tool results in a sampling message to 2025-11-25. */
export function lowerSamplingMessage(message: Editor): void {
  for (const block of message.children("content")) {
    if (block.get("type") === "tool_result") lowerStructuredContent(block);
  }
}
