import {
  allowsClientRequest,
  type CallToolRequest,
  type CallToolResult,
  type ClientRequest,
  decodeMessage,
  EmptyResult,
  InitializeResult,
  JSONRPCResultResponse,
  type ServerResult,
} from "@mcp-schema/2025-11-25";
import { METHOD_NOT_FOUND, Refusal } from "../refusal.js";
import { failure, run, SERVER_INFO, type Toolbox } from "../toolbox.js";
import { negotiate } from "../versions.js";

/** Reads a message as 2025-11-25 and writes the response owed, if any. Throws for an error response. */
export function handshakeCodec(toolbox: Toolbox): (message: unknown) => Promise<JSONRPCResultResponse | undefined> {
  async function resultOf(request: ClientRequest): Promise<ServerResult> {
    switch (request.method) {
      case "initialize":
        return InitializeResult.create({
          protocolVersion: negotiate(request.params.protocolVersion),
          capabilities: { tools: {} },
          serverInfo: SERVER_INFO,
        });
      case "ping":
        return EmptyResult.create({});
      case "tools/list":
        return toolbox.list(request.params?.cursor);
      case "tools/call":
        return callTool(request);
      default:
        throw new Refusal(METHOD_NOT_FOUND, `this server does not serve ${request.method}`);
    }
  }

  async function callTool({ params }: CallToolRequest): Promise<CallToolResult> {
    const handler = toolbox.find(params.name);
    const args = params.arguments ?? {};
    // Asking would take a request from server to client, and with it a session.
    const open = Object.keys(handler.questions?.(args) ?? {});
    if (open.length > 0) return failure(`This call needs ${open.join(", ")}; the server can ask only in 2026-07-28.`);
    return run(handler, args, {});
  }

  return async (input) => {
    const message = decodeMessage(input, { from: "client" });
    if (message.method === undefined || !isRequest(message)) return undefined;
    return JSONRPCResultResponse.create({ id: message.id, result: await resultOf(message) });
  };
}

function isRequest(message: { readonly method: string }): message is ClientRequest {
  return allowsClientRequest(message.method);
}
