import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { Server } from "@modelcontextprotocol/server";
import { OpenAI } from "openai";
import { toStrictJsonSchema } from "openai/lib/transform";
import { expect, onTestFinished, test } from "vitest";
import { answer } from "../src/answer.js";

// Strict mode refuses its name, its optional properties and its map.
const updateNote = {
  name: "notes.update",
  inputSchema: {
    type: "object",
    properties: {
      id: { type: "integer" },
      title: { type: "string" },
      labels: { type: "object", additionalProperties: { type: "string" }, maxProperties: 1 },
    },
    required: ["id"],
  },
};

async function notesServer(calls) {
  const server = new Server({ name: "notes", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: [updateNote] }));
  server.setRequestHandler("tools/call", ({ params }) => {
    calls.push(params);
    return { content: [{ type: "text", text: "updated" }] };
  });
  const client = new Client({ name: "host", version: "1" });
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(serverEnd), client.connect(clientEnd)]);
  onTestFinished(() => client.close());
  return client;
}

/** Stands in for the Responses API: it gives `outputs` in turn. */
async function mockModel(outputs, requests) {
  const mock = createServer(async (request, response) => {
    const turn = requests.push(await json(request));
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ id: `r${turn}`, object: "response", output: [outputs[turn - 1]] }));
  });
  await once(mock.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => mock.close().closeAllConnections());
  return new OpenAI({ baseURL: `http://127.0.0.1:${mock.address().port}`, apiKey: "none" });
}

const callWith = (...keys) => ({
  type: "function_call",
  call_id: "c",
  name: "notes_update",
  arguments: JSON.stringify({ id: 7, title: null, labels: keys.map((key) => ({ key, value: "high" })) }),
});

test("a model's call reaches the server in the server's form, once the model has corrected it", async () => {
  const [calls, requests] = [[], []];
  const done = { type: "message", content: [{ type: "output_text", text: "Done." }] };
  const openai = await mockModel([callWith("priority", "risk"), callWith("priority"), done], requests);

  expect(await answer("Flag note 7", await notesServer(calls), openai, "mock")).toBe("Done.");

  const [{ name, strict, parameters }] = requests[0].tools;
  expect([name, strict]).toEqual(["notes_update", true]);
  expect(toStrictJsonSchema(parameters)).toEqual(parameters);
  expect(requests[1].input[0].output).toContain("/labels: expected at most 1 property");
  expect(calls).toEqual([{ name: "notes.update", arguments: { id: 7, labels: { priority: "high" } } }]);
});
