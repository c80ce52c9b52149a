import { createJsonSchemaValidator } from "@mcp-schema/tools";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport as OldTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server as OldServer } from "@modelcontextprotocol/sdk/server/index.js";
import * as old from "@modelcontextprotocol/sdk/types.js";
import { fromJsonSchema, McpServer, Server } from "@modelcontextprotocol/server";
import { describe, expect, onTestFinished, test } from "vitest";

const info = { name: "example", version: "1.0.0" };
const jsonSchemaValidator = createJsonSchemaValidator();
const contact = { type: "object", properties: { email: { type: "string", format: "email" } }, required: ["email"] };
const tools = [
  { name: "broken", inputSchema: { type: "object" }, outputSchema: { type: "object", $ref: "#/nowhere" } },
  { name: "echo", inputSchema: { type: "object" }, outputSchema: contact },
];
const OLD_REQUESTS = {
  "tools/list": old.ListToolsRequestSchema,
  "tools/call": old.CallToolRequestSchema,
  "elicitation/create": old.ElicitRequestSchema,
};

async function link(client, server, Transport) {
  const [clientEnd, serverEnd] = Transport.createLinkedPair();
  onTestFinished(() => client.close());
  await server.connect(serverEnd);
  await client.connect(clientEnd);
}

describe.each([
  ["1.x", OldClient, OldServer, OldTransport, (method) => OLD_REQUESTS[method]],
  ["2.x", Client, Server, InMemoryTransport, (method) => method],
])("in the SDK %s", (_, Client, Server, Transport, request) => {
  async function connect(answers = []) {
    const server = new Server(info, { capabilities: { tools: {} }, jsonSchemaValidator });
    server.setRequestHandler(request("tools/list"), () => ({ tools }));
    server.setRequestHandler(request("tools/call"), ({ params }) => ({
      content: [],
      structuredContent: params.arguments,
    }));
    const client = new Client(info, { capabilities: { elicitation: { form: {} } }, jsonSchemaValidator });
    client.setRequestHandler(request("elicitation/create"), () => ({ action: "accept", content: answers.shift() }));
    await link(client, server, Transport);
    return { client, server };
  }

  test("a client checks results, and a schema that cannot be used fails only its own tool", async () => {
    const { client } = await connect();
    const call = (name, email) => client.callTool({ name, arguments: { email } });
    expect((await client.listTools()).tools).toHaveLength(2);
    expect((await call("echo", "a@example.com")).structuredContent).toEqual({ email: "a@example.com" });
    await expect(call("echo", "no")).rejects.toThrow("/email: expected an email address");
    await expect(call("broken", "a@example.com")).rejects.toThrow("the schema cannot be used: /$ref");
  });

  test("a server checks the answer to a form", async () => {
    const { server } = await connect([{ email: "a@example.com" }, { email: "no" }]);
    const ask = () => server.elicitInput({ mode: "form", message: "Who?", requestedSchema: contact });
    expect((await ask()).content).toEqual({ email: "a@example.com" });
    await expect(ask()).rejects.toThrow("/email: expected an email address");
  });
});

test("a server of the SDK 2.x checks arguments through fromJsonSchema", async () => {
  const server = new McpServer(info);
  const inputSchema = fromJsonSchema(contact, jsonSchemaValidator);
  server.registerTool("greet", { inputSchema }, ({ email }) => ({ content: [{ type: "text", text: email }] }));
  const client = new Client(info);
  await link(client, server, InMemoryTransport);
  const textFor = async (email) => (await client.callTool({ name: "greet", arguments: { email } })).content[0].text;
  expect(await textFor("a@example.com")).toBe("a@example.com");
  expect(await textFor("no")).toContain("/email: expected an email address");
});

test("formats can be turned off", () => {
  const validate = createJsonSchemaValidator({ formats: false }).getValidator(contact);
  expect(validate({ email: "no" })).toEqual({ valid: true, data: { email: "no" }, errorMessage: undefined });
});
