import { type CallToolRequestParams, CallToolResult, ListToolsResult } from "@mcp-schema/2025-11-25";
import type { Client } from "@modelcontextprotocol/client";

/** What the official client returns is plain data, which `fromValue` hydrates. */
export async function listTools(client: Client): Promise<ListToolsResult> {
  return ListToolsResult.fromValue(await client.listTools());
}

/** The type of `toJSON()` fits the SDK's parameters without a cast. */
export async function callTool(client: Client, params: CallToolRequestParams): Promise<CallToolResult> {
  return CallToolResult.fromValue(await client.callTool(params.toJSON()));
}
