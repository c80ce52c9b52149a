import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as V1Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as V1Stdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as V1Http } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { main, startHttp } from "./support.js";

const info = { name: "test", version: "1" };

function v2(mode) {
  const client = new Client(info, { capabilities: { elicitation: {} }, versionNegotiation: { mode } });
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { name: "you" } }));
  return client;
}

const v2Transports = { Stdio: StdioClientTransport, Http: StreamableHTTPClientTransport };
const clients = [
  { name: "sdk 1.x", create: () => new V1Client(info), stateless: false, Stdio: V1Stdio, Http: V1Http },
  { name: "client 2.x with a handshake", create: () => v2("legacy"), stateless: false, ...v2Transports },
  { name: "client 2.x pinned", create: () => v2({ pin: "2026-07-28" }), stateless: true, ...v2Transports },
  { name: "client 2.x probing", create: () => v2("auto"), stateless: true, ...v2Transports },
];

let server: Awaited<ReturnType<typeof startHttp>>;
beforeAll(async () => {
  server = await startHttp();
});
afterAll(() => server.stop());

describe.each(clients)("$name", ({ create, stateless, Stdio, Http }) => {
  test.each(["stdio", "http"])("works over %s", async (transport) => {
    const client = create();
    const errors = [];
    client.onerror = (error) => errors.push(error);
    await client.connect(
      transport === "http" ? new Http(server.url) : new Stdio({ command: process.execPath, args: [main, "--stdio"] }),
    );
    try {
      const call = (name, args) => client.callTool({ name, arguments: args });
      expect(client.getServerVersion().name).toBe("mcp-schema-adapter");
      if (!stateless) expect(await client.ping()).toEqual({});

      const { tools } = await client.listTools();
      expect(tools.slice(0, 3).map(({ name }) => name)).toEqual(["echo", "count_words", "greet"]);
      expect((await call("echo", { text: "é\n🙂" })).content).toEqual([{ type: "text", text: "é\n🙂" }]);
      expect((await call("count_words", { text: "a b\n\nc\n" })).structuredContent).toEqual({ words: 3, lines: 3 });
      expect((await call("test_custom_header", { region: " Ærø" })).content[0].text).toBe(" Ærø");
      expect((await call("echo", { text: 1 })).isError).toBe(true);
      await expect(call("absent", {})).rejects.toMatchObject({ code: -32602 });

      expect((await call("greet", { name: "all" })).content[0].text).toBe("Hello, all!");
      const asked = await call("greet", {});
      expect(asked).toMatchObject(stateless ? { content: [{ text: "Hello, you!" }] } : { isError: true });
      expect(errors).toEqual([]);
    } finally {
      await client.close();
    }
  });
});
