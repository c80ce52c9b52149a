// The linter's advice on the official TypeScript client says what that client really does.
import { lintText } from "@mcp-schema/lint/read";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { afterEach, describe, expect, it, vi } from "vitest";

const info = { name: "test", version: "1" };
const holding = (value) => ({ type: "object", properties: { value }, required: ["value"] });
const resultOf = (content, rest = {}) => ({
  content: [{ type: "text", text: JSON.stringify(content) }],
  structuredContent: content,
  ...rest,
});

/** Has the client list and call one tool. Gives what it threw and printed, and the rules that the traffic breaks. */
async function call(Client, outputSchema, result, inputSchema = { type: "object" }) {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  const results = {
    initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: info },
    "tools/list": { tools: [{ name: "a", inputSchema, outputSchema }] },
    "tools/call": result,
  };
  const lines = [];
  const transport = {
    start: async () => {},
    close: async () => {},
    async send(message) {
      lines.push({ from: "client", message });
      if (message.id === undefined) return;
      const response = { jsonrpc: "2.0", id: message.id, result: results[message.method] };
      lines.push({ from: "server", message: response });
      queueMicrotask(() => transport.onmessage(response));
    },
  };
  const client = new Client(info);
  await client.connect(transport);
  await client.listTools();
  const thrown = await client.callTool({ name: "a" }).then(
    () => undefined,
    ({ message }) => message,
  );
  await client.close();
  const { findings } = lintText(lines.map((line) => JSON.stringify(line)).join("\n"));
  return { thrown, printed: warn.mock.calls.join(), rules: findings.map(({ rule }) => rule) };
}

const quiet = { thrown: undefined, printed: "", rules: [] };
afterEach(() => vi.restoreAllMocks());

describe.each([
  ["1.x", Client1],
  ["2.x", Client2],
])("the client %s", (_, Client) => {
  it.each([
    ["date-time", "2026-03-01T09:30:00.120000", "2026-03-01T09:30:00.120000+00:00"],
    ["date", "2026-02-30", "2026-02-28"],
    ["time", "09:30:00", "09:30:00Z"],
    ["duration", "0:05:00", "PT5M"],
    ["email", "", "a@example.com"],
    ["uri", "/docs", "https://example.com/docs"],
    ["uuid", "7", "6f1c7b1e-8f0a-4c55-9d3e-0a1b2c3d4e5f"],
  ])("fails a call whose %s is %j", async (format, wrong, right) => {
    const schema = holding({ type: "string", format });
    expect(await call(Client, schema, resultOf({ value: wrong }))).toMatchObject({
      thrown: expect.stringContaining(`format "${format}"`),
      rules: ["tool-output-matches-format"],
    });
    expect(await call(Client, schema, resultOf({ value: right }))).toEqual(quiet);
  });

  it.each(["uint64", "uint", "path", "decimal", "iri", "idn-email"])("warns of the format %s", async (format) => {
    expect(await call(Client, holding({ type: "integer", format }), resultOf({ value: 1 }))).toEqual({
      thrown: undefined,
      printed: expect.stringContaining(`unknown format "${format}"`),
      rules: ["tool-format-known"],
    });
  });

  it("knows every format that the linter lets pass", async () => {
    const formats = `date date-time duration email hostname ipv4 ipv6 time uri uri-reference uuid iso-time iso-date-time
      uri-template url regex json-pointer json-pointer-uri-fragment relative-json-pointer byte int32 int64 float double
      password binary`.split(/\s+/);
    const properties = Object.fromEntries(formats.map((format) => [format, { format }]));
    expect(await call(Client, { type: "object", properties }, resultOf({}))).toEqual(quiet);
  });
});

it("leaves an unknown format among the arguments to a host that uses the SDK's validator", async () => {
  const inputSchema = { type: "object", properties: { limit: { type: "integer", format: "uint32" } } };
  const outcome = await call(Client1, undefined, { content: [] }, inputSchema);
  expect(outcome).toEqual({ ...quiet, rules: ["tool-format-known"] });
  new AjvJsonSchemaValidator().getValidator(inputSchema);
  expect(console.warn).toHaveBeenCalledWith(expect.stringContaining('unknown format "uint32"'));
});

it("hides an error behind its structuredContent in 1.x alone, and only if that breaks the schema", async () => {
  const schema = holding({ type: "number" });
  const error = resultOf({ problem: "no such crate" }, { isError: true });
  const rules = ["tool-error-structured-content"];
  expect(await call(Client1, schema, error)).toEqual({
    ...quiet,
    rules,
    thrown: expect.stringMatching(/^(?!.*no such crate).*output schema/),
  });
  expect(await call(Client2, schema, error)).toEqual({ ...quiet, rules });
  expect(await call(Client1, schema, resultOf({ value: 0 }, { isError: true }))).toEqual(quiet);
});
