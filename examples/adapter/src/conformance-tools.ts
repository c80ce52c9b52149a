// The tools that @modelcontextprotocol/conformance calls by name. A server of your own needs none of them.
import type { ContentBlock, Init } from "@mcp-schema/2025-11-25";
import { CreateMessageRequest, stringify } from "@mcp-schema/2026-07-28";
import { defineTool, toolError } from "@mcp-schema/tools";
import { z } from "zod";
import { type ToolHandler, textResult } from "./handler.js";
import { askName, greetFrom } from "./tools.js";

const text = { type: "text", text: "A line of plain text." } as const;
/** One grey pixel. */
const image = {
  type: "image",
  mimeType: "image/png",
  data: "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==",
} as const;
/** Two samples of silence. */
const audio = {
  type: "audio",
  mimeType: "audio/wav",
  data: "UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQIAAACAgA==",
} as const;
const resource = { type: "resource", resource: { uri: "test://note", mimeType: "text/plain", text: "Hi" } } as const;

const askModel = CreateMessageRequest.create({
  params: { messages: [{ role: "user", content: { type: "text", text: "Name a colour." } }], maxTokens: 10 },
});

function returning(name: string, ...content: Init<ContentBlock>[]): ToolHandler {
  return { contract: defineTool({ name, description: "Returns fixed content." }), call: () => ({ content }) };
}

function askingForName(name: string): ToolHandler {
  const contract = defineTool({ name, description: "Asks the user for a name, then greets them." });
  return { contract, questions: () => ({ user_name: askName }), call: (_, answers) => greetFrom(answers.user_name) };
}

export const conformanceTools: readonly ToolHandler[] = [
  returning("test_simple_text", text),
  returning("test_image_content", image),
  returning("test_audio_content", audio),
  returning("test_embedded_resource", resource),
  returning("test_multiple_content_types", text, image, resource),
  returning("test_logging_tool", text),
  askingForName("test_input_required_result_elicitation"),
  askingForName("test_streaming_elicitation"),
  { contract: defineTool({ name: "test_error_handling", description: "Fails." }), call: () => toolError("It failed.") },
  {
    contract: defineTool({ name: "test_missing_capability", description: "Returns what the client's model answers." }),
    questions: () => ({ colour: askModel }),
    call: (_, answers) => textResult(stringify(answers.colour)),
  },
  {
    contract: defineTool({
      name: "test_custom_header",
      description: "Returns its region, which HTTP also carries in a header.",
      input: z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) }),
    }),
    call: ({ region }: { region: string }) => textResult(region),
  },
];
