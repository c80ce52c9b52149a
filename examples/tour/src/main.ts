import { fileURLToPath } from "node:url";
import { forVersion } from "@mcp-schema/all";
import { Connection } from "./connection.js";

const clientInfo = { name: "mcp-schema-tour", version: "1.0.0" };

function pathOf(specifier: string): string {
  return fileURLToPath(import.meta.resolve(specifier));
}

function show(record: object, account: string): void {
  console.log(`  ← ${record.constructor.name}: ${account}`);
}

function listTools(tools: readonly { name: string }[]): string {
  const names = tools.slice(0, 3).map((tool) => tool.name);
  return names.join(", ") + (tools.length > names.length ? ` and ${tools.length - names.length} more` : "");
}

async function visitWithHandshake(): Promise<void> {
  const schema = forVersion("2025-11-25");
  console.log(`${schema.revision}: @modelcontextprotocol/server-everything over stdio`);
  const server = new Connection(schema.revision, [pathOf("@modelcontextprotocol/server-everything/dist/index.js")]);
  try {
    const hello = await server.request(
      schema.createRequest("initialize", {}, { id: 1, clientInfo }),
      schema.InitializeResult,
    );
    show(hello, `${hello.serverInfo.name} speaks ${hello.protocolVersion}`);
    server.send(schema.InitializedNotification.create({}));

    const listing = await server.request(schema.createRequest("tools/list", {}, { id: 2 }), schema.ListToolsResult);
    show(listing, listTools(listing.tools));

    const call = schema.createRequest("tools/call", { name: "get-sum", arguments: { a: 19, b: 23 } }, { id: 3 });
    const sum = await server.request(call, schema.CallToolResult);
    show(sum, sum.content.map((block) => (block.type === "text" ? block.text : block.type)).join(" "));
  } finally {
    server.close();
  }
}

async function visitStateless(): Promise<void> {
  const schema = forVersion("2026-07-28");
  console.log(`\n${schema.revision}: a small server on @modelcontextprotocol/server over stdio`);
  const server = new Connection(schema.revision, ["--import", import.meta.resolve("tsx"), pathOf("./word-server.ts")]);
  try {
    // There is no handshake: every request says who is asking, and in which version.
    const discover = schema.createRequest("server/discover", {}, { id: 1, clientInfo });
    const about = await server.request(discover, schema.DiscoverResult);
    show(
      about,
      `${about._meta?.["io.modelcontextprotocol/serverInfo"]?.name} speaks ${about.supportedVersions.join(", ")}`,
    );

    const list = schema.createRequest("tools/list", {}, { id: 2, clientInfo });
    const listing = await server.request(list, schema.ListToolsResult);
    show(listing, `${listTools(listing.tools)} (${listing.cacheScope}, fresh for ${listing.ttlMs} ms)`);

    const params = { name: "count-words", arguments: { text: "exact, lossless and immutable" } };
    const call = schema.createRequest("tools/call", params, { id: 3, clientInfo });
    const count = await server.request(call, schema.CallToolResult);
    show(count, schema.stringify(count.structuredContent));
  } finally {
    server.close();
  }
}

function refuseBrokenMessage(): void {
  const content = [
    { type: "text", text: "A chart:" },
    { type: "image", data: "R0lGODlh" },
  ];
  const line = JSON.stringify({ jsonrpc: "2.0", id: 4, result: { resultType: "complete", content } });
  const decoded = forVersion("2026-07-28").safeDecodeMessage(line, { from: "server", requestFor: () => "tools/call" });
  console.log(`\nA broken reply to tools/call\n  ← ${line}`);
  console.log(decoded.ok ? "  accepted" : `  refused: ${decoded.error.message}`);
}

await visitWithHandshake();
await visitStateless();
refuseBrokenMessage();
