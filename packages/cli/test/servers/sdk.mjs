// Servers of the official SDKs. As a program, it serves one of `dual`, `modern`, `legacy` and `older` on stdio.
import { fileURLToPath } from "node:url";
import { z } from "zod";

function equip(server, shape) {
  const schemas = { inputSchema: shape({ a: z.number() }), outputSchema: shape({ sum: z.number() }) };
  server.registerTool("add", { description: "Adds one to a number.", ...schemas }, ({ a }) => ({
    content: [{ type: "text", text: JSON.stringify({ sum: a + 1 }) }],
    structuredContent: { sum: a + 1 },
  }));
  server.registerPrompt("greet", {}, () => ({ messages: [] }));
  server.registerResource("note", "demo://note", {}, (uri) => ({ contents: [{ uri: uri.href, text: "Hello" }] }));
  return server;
}

export async function currentFactory() {
  const { McpServer } = await import("@modelcontextprotocol/server");
  return () => {
    const server = equip(new McpServer({ name: "current", version: "1.0.0" }), z.object);
    const inputSchema = z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) });
    server.registerTool("locate", { description: "Names a region.", inputSchema }, ({ region }) => ({
      content: [{ type: "text", text: region }],
    }));
    return server;
  };
}

/** The SDKs that open with a handshake: of 2025-11-25, and of 2025-06-18. */
export const HANDSHAKE_SDKS = { legacy: "@modelcontextprotocol/sdk", older: "sdk-2025-06-18" };

export async function legacyServer(sdk = HANDSHAKE_SDKS.legacy) {
  return legacyOf((await import(`${sdk}/server/mcp.js`)).McpServer);
}

function legacyOf(McpServer) {
  return equip(new McpServer({ name: "legacy", version: "1.0.0" }), (shape) => shape);
}

/** Loads an SDK, and gives a function that serves it on the streams of a process. */
export async function sdkProgram(kind) {
  const sdk = HANDSHAKE_SDKS[kind];
  const { StdioServerTransport, serveStdio } = await import(
    sdk ? `${sdk}/server/stdio.js` : "@modelcontextprotocol/server/stdio"
  );
  const McpServer = sdk && (await import(`${sdk}/server/mcp.js`)).McpServer;
  const factory = sdk ? () => legacyOf(McpServer) : await currentFactory();
  return async ({ stdin, stdout }) => {
    const transport = new StdioServerTransport(stdin, stdout);
    if (sdk) await factory().connect(transport);
    else serveStdio(factory, { transport, legacy: kind === "dual" ? "serve" : "reject" });
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await (await sdkProgram(process.argv[2]))(process);
