import type { IncomingHttpHeaders } from "node:http";
import { MessageError, protocol, stringify, toErrorResponse } from "@mcp-schema/2026-07-28";
import { decodeHttpMessage, httpStatus } from "@mcp-schema/2026-07-28/http";
import { forVersion, type Revision } from "@mcp-schema/all";
import { chooseRevision } from "@mcp-schema/bridge";
import type { ToolHandler } from "./handler.js";
import { HANDSHAKE, type Response, respond, versions } from "./server.js";

export interface Reply {
  /** For HTTP; stdio ignores it. */
  readonly status: number;
  /** One line of JSON; absent where no response is owed. */
  readonly body?: string;
}

/** Answers one message. `headers` is absent on stdio. Never rejects. */
export type Router = (bytes: Uint8Array, headers?: IncomingHttpHeaders) => Promise<Reply>;

export function createRouter(handlers: readonly ToolHandler[]): Router {
  const toolFor = (name: string) => handlers.find(({ contract }) => contract.tool.name === name)?.contract.tool;

  return async (bytes, headers) => {
    let revision: Revision | undefined;
    try {
      // Each message decides for itself, so the server keeps no sessions.
      revision = chooseRevision(bytes, { headers, versions });
      const message =
        headers && revision !== HANDSHAKE
          ? decodeHttpMessage(bytes, headers, { toolFor })
          : forVersion(revision).decodeMessage(bytes, { from: "client" });
      if (message.method === undefined || !("id" in message)) return { status: 202 };
      const response = await respond(handlers, revision, message).catch((error) => {
        // Not the caller's fault, so the details go to the operator.
        console.error(error);
        return toErrorResponse(message, { code: "internal", message: "internal error" });
      });
      return replyWith(response, revision);
    } catch (error) {
      if (!(error instanceof MessageError)) throw error;
      // Over HTTP even a notification is told of a mismatch, in a response with no id.
      const isMismatch = error.rpcCode === protocol.errorCodes.headerMismatch;
      const response = toErrorResponse(error);
      if (response) return replyWith(response, revision);
      return isMismatch ? refusal(400, error.message, error.rpcCode) : { status: 400 };
    }
  };
}

function replyWith(response: Response, revision: Revision | undefined): Reply {
  const { methodNotFound, invalidParams } = protocol.errorCodes;
  const body = stringify(response);
  if (!("error" in response)) return { status: 200, body };
  // A handshake client takes 404 for an expired session, and reads no error out of a 400.
  const isOrdinary = revision === HANDSHAKE && [methodNotFound, invalidParams].includes(response.error.code);
  return { status: isOrdinary ? 200 : httpStatus(response), body };
}

/** An error response with no id. */
export function refusal(status: number, message: string, code: number = protocol.errorCodes.invalidRequest): Reply {
  return { status, body: stringify(toErrorResponse(undefined, { code, message })) };
}
