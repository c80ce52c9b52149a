// A small 2026-07-28 server on the official SDK. It uses nothing from this repository.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

serveStdio(() => {
  const server = new McpServer({ name: "word-counter", version: "1.0.0" });
  server.registerTool(
    "count-words",
    {
      description: "Counts the words in a text.",
      inputSchema: z.object({ text: z.string() }),
      outputSchema: z.object({ words: z.int() }),
    },
    ({ text }) => {
      const words = text.match(/\S+/g)?.length ?? 0;
      return { content: [{ type: "text", text: `${words} words` }], structuredContent: { words } };
    },
  );
  return server;
});
