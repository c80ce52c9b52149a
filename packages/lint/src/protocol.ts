/** Names and numbers that the specification assigns. */

export const ErrorCode = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  resourceNotFound: -32002,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
  urlElicitationRequired: -32042,
} as const;

export const MetaKey = {
  version: "io.modelcontextprotocol/protocolVersion",
  capabilities: "io.modelcontextprotocol/clientCapabilities",
  clientInfo: "io.modelcontextprotocol/clientInfo",
  serverInfo: "io.modelcontextprotocol/serverInfo",
  logLevel: "io.modelcontextprotocol/logLevel",
  subscriptionId: "io.modelcontextprotocol/subscriptionId",
  relatedTask: "io.modelcontextprotocol/related-task",
} as const;

const logLevels: readonly unknown[] = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];

/** Rises with the level; undefined for what is not a level. */
export function severityOf(level: unknown): number | undefined {
  const severity = logLevels.indexOf(level);
  return severity < 0 ? undefined : severity;
}

/** A request id or a progress token. */
export type Id = string | number;

export function asId(value: unknown): Id | undefined {
  return typeof value === "string" || Number.isSafeInteger(value) ? (value as Id) : undefined;
}

/** The 2025-11-25 requests that can run as tasks, and where under `tasks.requests` their receiver says so. */
export const taskCapabilityPaths: ReadonlyMap<string, readonly string[]> = new Map([
  ["tools/call", ["tools", "call"]],
  ["sampling/createMessage", ["sampling", "createMessage"]],
  ["elicitation/create", ["elicitation", "create"]],
]);
