/** The error codes of JSON-RPC 2.0 itself, which every revision has. */
export const JSON_RPC_CODES = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
} as const;

export type JsonRpcErrorName = keyof typeof JSON_RPC_CODES;
