export const OLD = "2025-11-25";
export const NEW = "2026-07-28";

export const jsonl = (...values: unknown[]) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
export const request = (id: unknown, method: string, params?: object) => ({ jsonrpc: "2.0", id, method, params });
export const notification = (method: string, params?: object) => ({ jsonrpc: "2.0", method, params });
export const response = (id: unknown, result: unknown) => ({ jsonrpc: "2.0", id, result });
export const refusal = (id: unknown, code: number, data?: object) => ({
  jsonrpc: "2.0",
  id,
  error: { code, message: "No", data },
});
export const client = (message: unknown) => ({ from: "client", message });
export const server = (message: unknown) => ({ from: "server", message });
export const tool = (name: unknown) => ({ name, inputSchema: { type: "object" } });

const info = { name: "demo", version: "1" };

export function handshake(asked = OLD, answered = asked) {
  return [
    client(request(0, "initialize", { protocolVersion: asked, capabilities: { roots: {} }, clientInfo: info })),
    server(response(0, { protocolVersion: answered, capabilities: { tools: {} }, serverInfo: info })),
    client(notification("notifications/initialized")),
  ];
}

export function meta(version = NEW) {
  return {
    _meta: {
      "io.modelcontextprotocol/protocolVersion": version,
      "io.modelcontextprotocol/clientCapabilities": {},
      "io.modelcontextprotocol/clientInfo": info,
    },
  };
}
