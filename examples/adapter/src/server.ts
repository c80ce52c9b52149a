import type * as handshake from "@mcp-schema/2025-11-25";
import * as stateless from "@mcp-schema/2026-07-28";
import { forVersion, type Revision, ValidationError } from "@mcp-schema/all";
import { versionMap } from "@mcp-schema/bridge";
import { quote } from "@mcp-schema/core";
import { toolError } from "@mcp-schema/tools";
import type { ToolHandler } from "./handler.js";

export const HANDSHAKE = "2025-11-25";

/** Which versions a revision may stand in for is this server's decision, not the library's. */
const VERSIONS = {
  "2026-07-28": "2026-07-28",
  "2025-11-25": HANDSHAKE,
  "2025-06-18": HANDSHAKE,
  "2024-11-05": HANDSHAKE,
} as const;
export const versions = versionMap(VERSIONS);

const identity = { serverInfo: { name: "mcp-schema-adapter", version: "1.0.0" } };
const capabilities = { tools: {} };
/** The tools are the same for every caller and fixed while the process runs. */
const cache = { ttlMs: 60_000, cacheScope: "public" } as const;

export type Request = handshake.ClientRequest | stateless.ClientRequest;
export type Response = handshake.JSONRPCResponse | stateless.JSONRPCResponse;

/** Answers a request that was decoded with this revision. Throws only for a bug, such as a handler's invalid result. */
export async function respond(
  handlers: readonly ToolHandler[],
  revision: Revision,
  request: Request,
): Promise<Response> {
  const { toResultResponse, toErrorResponse } = forVersion(revision);
  switch (request.method) {
    case "initialize": {
      // The version in a handshake is only a wish, which gets a counter-offer unless a handshake can lead to it.
      const wish = request.params.protocolVersion;
      const isServed = Object.hasOwn(VERSIONS, wish) && versions(wish) === HANDSHAKE;
      return toResultResponse(request, { protocolVersion: isServed ? wish : HANDSHAKE, capabilities }, identity);
    }
    case "server/discover":
      return toResultResponse(request, { supportedVersions: Object.keys(VERSIONS), capabilities, ...cache }, identity);
    case "ping":
      return toResultResponse(request, {});
    case "tools/list": {
      if (request.params?.cursor !== undefined) return invalid(request, "unknown cursor: the list has one page");
      const tools = handlers.map(({ contract }) => contract.tool);
      return request instanceof stateless.ListToolsRequest
        ? stateless.toResultResponse(request, { tools, ...cache }, identity)
        : forVersion(HANDSHAKE).toResultResponse(request, { tools });
    }
    case "tools/call": {
      const handler = handlers.find(({ contract }) => contract.tool.name === request.params.name);
      if (!handler) return invalid(request, `unknown tool ${quote(request.params.name)}`);
      const { ok, value: args, error } = handler.contract.checkArguments(request.params.arguments);
      if (!ok) return toResultResponse(request, toolError(error), identity);
      const questions = handler.questions?.(args) ?? {};
      const { answers, response } = collectAnswers(request, questions);
      return response ?? toResultResponse(request, await handler.call(args, answers), identity);
    }
    default:
      return toErrorResponse(request, { code: "methodNotFound", message: `${request.method} is not served here` });
  }
}

/**
 * The answers to all of the questions, or else the response that is due. The server keeps nothing between rounds, so
 * if one answer is missing, every question stays open.
 */
function collectAnswers(
  request: handshake.CallToolRequest | stateless.CallToolRequest,
  inputRequests: stateless.InputRequests,
): { answers: Record<string, stateless.InputResponse>; response?: Response } {
  const answers: Record<string, stateless.InputResponse> = {};
  for (const [key, question] of Object.entries(inputRequests)) {
    if (!(request instanceof stateless.CallToolRequest)) {
      // Asking would take a request from server to client, and with it a session.
      const result = toolError(`This call needs ${key}; the server can ask only in 2026-07-28.`);
      return { answers, response: forVersion(HANDSHAKE).toResultResponse(request, result) };
    }
    const answer = request.params.inputResponses?.[key];
    if (!answer) return { answers, response: ask(request, inputRequests) };
    try {
      answers[key] = stateless.decodeResult(question, answer);
    } catch (error) {
      if (!(error instanceof ValidationError)) throw error;
      return {
        answers,
        response: invalid(request, `${quote(key)} is no answer to ${question.method}: ${error.message}`),
      };
    }
  }
  return { answers };
}

function ask(request: stateless.CallToolRequest, inputRequests: stateless.InputRequests): Response {
  const { missingCapabilities, protocol, toErrorResponse, toResultResponse } = stateless;
  const declared = request.params._meta[protocol.metaKeys.clientCapabilities];
  const requiredCapabilities = missingCapabilities(inputRequests, declared);
  if (!requiredCapabilities)
    return toResultResponse(request, { resultType: "input_required", inputRequests }, identity);
  const message = "this call needs a client that can answer its questions";
  return toErrorResponse(request, { code: "missingCapability", message, data: { requiredCapabilities } });
}

/** JSON-RPC's own errors are written alike in both revisions. */
function invalid(request: Request, message: string): Response {
  return stateless.toErrorResponse(request, { code: "invalidParams", message });
}
