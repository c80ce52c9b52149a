import { CallToolRequestParams, CallToolResult, ListToolsResult, Tool } from "@mcp-schema/2025-11-25";
import { Server } from "@modelcontextprotocol/server";

const SHOUT = Tool.create({
  name: "shout",
  description: "Repeats a text in capitals.",
  inputSchema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
});

/** A server of the official SDK whose handlers work on records: `fromValue` on the way in, `toJSON` on the way out. */
export function shoutingServer(): Server {
  const server = new Server({ name: "shouting", version: "1.0.0" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ListToolsResult.create({ tools: [SHOUT] }).toJSON());
  server.setRequestHandler("tools/call", ({ params }) => shout(CallToolRequestParams.fromValue(params)).toJSON());
  return server;
}

function shout(params: CallToolRequestParams): CallToolResult {
  const text = params.arguments?.text;
  if (params.name !== SHOUT.name || typeof text !== "string") {
    return CallToolResult.create({ isError: true, content: [{ type: "text", text: "call shout with a text" }] });
  }
  return CallToolResult.create({ content: [{ type: "text", text: text.toUpperCase() }] });
}
