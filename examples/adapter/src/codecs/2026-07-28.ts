import type { IncomingHttpHeaders } from "node:http";
import {
  type CallToolRequest,
  type CallToolResult,
  type ClientRequest,
  DiscoverResult,
  decodeMessage,
  InputRequiredResult,
  JSONRPCResultResponse,
  type ListToolsResult,
  type ServerResult,
} from "@mcp-schema/2026-07-28";
import { checkHeaders } from "@mcp-schema/2026-07-28/http";
import { convertResult } from "@mcp-schema/bridge";
import { collectAnswers, requireCapabilities } from "../questions.js";
import { METHOD_NOT_FOUND, Refusal } from "../refusal.js";
import { run, SERVER_INFO, type Toolbox } from "../toolbox.js";
import { SUPPORTED_VERSIONS } from "../versions.js";

/** The tools are the same for every caller and fixed while the process runs. */
const cache = { ttlMs: 60_000, cacheScope: "public" } as const;
const up = { from: "2025-11-25", to: "2026-07-28", server: { info: SERVER_INFO } } as const;
const _meta = { "io.modelcontextprotocol/serverInfo": SERVER_INFO };

/** Reads a message as 2026-07-28 and writes the response owed, if any. Throws for an error response. */
export function statelessCodec(
  toolbox: Toolbox,
): (message: unknown, headers?: IncomingHttpHeaders) => Promise<JSONRPCResultResponse | undefined> {
  const { tools } = listTools();

  async function resultOf(request: ClientRequest): Promise<ServerResult> {
    switch (request.method) {
      case "server/discover":
        return DiscoverResult.create({
          supportedVersions: SUPPORTED_VERSIONS,
          capabilities: { tools: {} },
          ...cache,
          _meta,
        });
      case "tools/list":
        return listTools(request.params.cursor);
      case "tools/call":
        return callTool(request);
      default:
        throw new Refusal(METHOD_NOT_FOUND, `this server does not serve ${request.method}`);
    }
  }

  function listTools(cursor?: string): ListToolsResult {
    return convertResult("tools/list", toolbox.list(cursor), { ...up, cache }).value;
  }

  async function callTool({ params }: CallToolRequest): Promise<CallToolResult | InputRequiredResult> {
    const handler = toolbox.find(params.name);
    const args = params.arguments ?? {};
    const questions = handler.questions?.(args) ?? {};
    const answers = collectAnswers(questions, params.inputResponses ?? {});
    if (!answers) {
      requireCapabilities(questions, params._meta["io.modelcontextprotocol/clientCapabilities"]);
      return InputRequiredResult.create({ inputRequests: questions, _meta });
    }
    return convertResult("tools/call", await run(handler, args, answers), up).value;
  }

  return async (input, headers) => {
    const message = decodeMessage(input, { from: "client" });
    if (message.method === undefined || message.method === "notifications/cancelled") return undefined;
    const tool = message.method === "tools/call" ? tools.find(({ name }) => name === message.params.name) : undefined;
    if (headers) checkHeaders(message, headers, tool);
    return JSONRPCResultResponse.create({ id: message.id, result: await resultOf(message) });
  };
}
