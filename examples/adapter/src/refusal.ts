import { JSONRPCErrorResponse } from "@mcp-schema/2026-07-28";

export const INVALID_REQUEST = -32600;
export const METHOD_NOT_FOUND = -32601;
export const INVALID_PARAMS = -32602;
export const INTERNAL_ERROR = -32603;
export const HEADER_MISMATCH = -32020;
export const MISSING_CAPABILITY = -32021;
export const UNSUPPORTED_VERSION = -32022;

/** A JSON-RPC error that the server decides on, beyond those that `decodeMessage` finds. */
export class Refusal extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: object,
  ) {
    super(message);
  }

  /** An error response has the same wire form in both revisions. */
  toResponse(id?: string | number): JSONRPCErrorResponse {
    return JSONRPCErrorResponse.create({ id, error: { code: this.code, message: this.message, data: this.data } });
  }
}
