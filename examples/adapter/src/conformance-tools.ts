// The tools that @modelcontextprotocol/conformance calls by name. A server of your own needs none of them.
import { CallToolResult, type ContentBlock, type Init, Tool } from "@mcp-schema/2025-11-25";
import { CreateMessageRequest } from "@mcp-schema/2026-07-28";
import { stringify } from "@mcp-schema/core";
import { failure, type ToolHandler, textResult } from "./toolbox.js";
import { acceptedName, askName, greeting } from "./tools.js";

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
const resource = {
  type: "resource",
  resource: { uri: "test://note", mimeType: "text/plain", text: "A note." },
} as const;

const askModel = CreateMessageRequest.create({
  params: { messages: [{ role: "user", content: { type: "text", text: "Name a colour." } }], maxTokens: 10 },
});

function withoutArguments(name: string, description: string): Tool {
  return Tool.create({ name, description, inputSchema: { type: "object" } });
}

function returning(name: string, ...content: Init<ContentBlock>[]): ToolHandler {
  const description = `Returns fixed content: ${content.map(({ type }) => type).join(", ")}.`;
  return { tool: withoutArguments(name, description), call: () => CallToolResult.create({ content }) };
}

function askingForName(name: string): ToolHandler {
  return {
    tool: withoutArguments(name, "Asks the user for a name, then greets them."),
    questions: () => ({ user_name: askName }),
    call: (_, answers) => greeting(acceptedName(answers.user_name)),
  };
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
  { tool: withoutArguments("test_error_handling", "Always fails."), call: () => failure("This tool always fails.") },
  {
    tool: withoutArguments("test_missing_capability", "Needs a client that can sample, and returns its answer."),
    questions: () => ({ colour: askModel }),
    call: (_, answers) => textResult(stringify(answers.colour)),
  },
  {
    tool: Tool.create({
      name: "test_custom_header",
      description: "Returns its region, which HTTP also carries in a header.",
      inputSchema: {
        type: "object",
        properties: { region: { type: "string", "x-mcp-header": "Region" } },
        required: ["region"],
      },
    }),
    call: ({ region }) => (typeof region === "string" ? textResult(region) : failure("region must be a string")),
  },
];
