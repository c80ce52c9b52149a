import { CallToolRequestParams, revision, TextContent, Tool } from "@mcp-schema/2025-11-25";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { callTool, listTools } from "../src/client.js";
import { shoutingServer } from "../src/server.js";

const client = new Client({ name: "example", version: "1.0.0" });

beforeAll(async () => {
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await shoutingServer().connect(serverEnd);
  await client.connect(clientEnd);
});
afterAll(() => client.close());

test("the SDK negotiates the revision of the records", () => {
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
});

test("a listing passes through the SDK's server and client and is a record again", async () => {
  const { tools } = await listTools(client);

  expect(tools.map((tool) => tool.name)).toEqual(["shout"]);
  expect(tools[0]).toBeInstanceOf(Tool);
});

test("a call goes out as a record and its result comes back as one", async () => {
  const result = await callTool(client, CallToolRequestParams.create({ name: "shout", arguments: { text: "hello" } }));

  expect(result.content[0]).toBeInstanceOf(TextContent);
  expect(result.toJSON()).toEqual({ content: [{ type: "text", text: "HELLO" }] });
});

test("a tool's failure is a result", async () => {
  const result = await callTool(client, CallToolRequestParams.create({ name: "shout" }));

  expect(result.isError).toBe(true);
});
