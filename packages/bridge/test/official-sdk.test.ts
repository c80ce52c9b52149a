import { convertResult } from "@mcp-schema/bridge";
import { InMemoryTransport, Server } from "@modelcontextprotocol/server";
import fc from "fast-check";
import { expect, test } from "vitest";
import { down, plain } from "./support.js";

const { schema } = fc.letrec((tie) => {
  const subschema = fc.oneof(
    { maxDepth: 3 },
    fc.record({ $ref: fc.constantFrom("#", "#/$defs/a", "#a", "b#/c") }),
    tie("schema"),
  );
  const named = fc.dictionary(fc.constantFrom("a", "const", "$ref", "$id", "properties"), subschema, { maxKeys: 2 });
  const keywords = {
    type: fc.constantFrom("object", "array", ["object", "null"]),
    $id: fc.constantFrom("#a", "urn:example:a"),
    $schema: fc.constant("https://json-schema.org/draft/2019-09/schema#"),
    $ref: fc.constant("#/$defs/a"),
    $dynamicRef: fc.constant("#"),
    $recursiveRef: fc.constant("#"),
    ...Object.fromEntries(["items", "const", "default", "x-own"].map((keyword) => [keyword, subschema])),
    ...Object.fromEntries(["allOf", "enum"].map((keyword) => [keyword, fc.array(subschema, { maxLength: 2 })])),
    ...Object.fromEntries(["properties", "$defs", "dependencies"].map((keyword) => [keyword, named])),
  };
  const entry = fc.oneof(...Object.entries(keywords).map(([keyword, value]) => fc.tuple(fc.constant(keyword), value)));
  return { schema: fc.array(entry, { maxLength: 5 }).map(Object.fromEntries) };
});

test("wraps output schemas and structured content as an official server does for a 2025-11-25 client", async () => {
  const tools = fc
    .sample(schema, { seed: 20261225, numRuns: 300 })
    .map((outputSchema, index) => plain({ name: `t${index}`, inputSchema: { type: "object" }, outputSchema }));
  const server = new Server({ name: "s", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools }));
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  const ask = (method, params) =>
    new Promise((resolve) => {
      near.onmessage = ({ result }) => resolve(result);
      near.send({ jsonrpc: "2.0", id: method, method, params });
    });
  await ask("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "c", version: "1" } });

  const listed = await ask("tools/list", {});
  const { value } = convertResult(
    "tools/list",
    { tools, resultType: "complete", ttlMs: 0, cacheScope: "private" },
    down,
  );
  expect(plain(value)).toEqual(listed);
  expect(JSON.stringify(listed)).toContain("#/properties/result/$defs/a");

  for (const tool of tools.slice(0, 50)) {
    for (const structuredContent of [{ a: 1 }, [1], null, "a"]) {
      const result = { content: [{ type: "text", text: "" }], structuredContent };
      const converted = convertResult("tools/call", { ...result, resultType: "complete" }, { ...down, tool });
      expect(plain(converted.value)).toEqual(server.projectCallToolResult(result, tool.outputSchema));
    }
  }
  await server.close();
});
