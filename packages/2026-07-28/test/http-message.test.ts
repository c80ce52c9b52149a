import { expect, test, vi } from "vitest";
import { decodeHttpMessage, headersFor } from "../dist/http.js";
import { CallToolRequest, createRequest, protocol, stringify } from "../dist/index.js";

const tool = { name: "a", inputSchema: { type: "object", properties: { b: { type: "string", "x-mcp-header": "B" } } } };
const request = createRequest("tools/call", { name: "a", arguments: { b: "c" } }, { id: 1 });
const headers = headersFor(request, tool);
const changed = (params) => ({ ...request.toJSON(), params: { ...request.params.toJSON(), ...params } });
const inVersion = (version) => changed({ _meta: { [protocol.metaKeys.protocolVersion]: version } });

test("a body that agrees with its headers is decoded", () => {
  expect(decodeHttpMessage(stringify(request), headers, { toolFor: () => tool })).toBeInstanceOf(CallToolRequest);
});

test.each([
  ["another version in the body", inVersion("v999"), {}, -32020],
  ["another version in both", inVersion("v999"), { "MCP-Protocol-Version": "v999" }, -32022],
  ["another version in the header", request, { "MCP-Protocol-Version": "v999" }, -32020],
  ["a wrong method header on an unknown method", { ...request.toJSON(), method: "x/y" }, {}, -32020],
  ["a wrong name header on bad params", changed({ arguments: [] }), { "Mcp-Name": "z" }, -32020],
  ["bad params", changed({ arguments: [] }), {}, -32602],
  ["a wrong parameter header", request, { "Mcp-Param-B": "z" }, -32020],
  ["a bad envelope under a wrong header", { ...request.toJSON(), jsonrpc: "1.0" }, { "Mcp-Name": "z" }, -32600],
])("%s is refused, as text, bytes or a value", (_, message, others, rpcCode) => {
  const text = stringify(message);
  for (const body of [text, Buffer.from(text), message]) {
    expect(() => decodeHttpMessage(body, { ...headers, ...others }, { toolFor: () => tool })).toThrow(
      expect.objectContaining({ rpcCode, id: 1 }),
    );
  }
});

test("text that is not JSON is refused whatever its headers", () => {
  expect(() => decodeHttpMessage("{", {})).toThrow(expect.objectContaining({ rpcCode: -32700 }));
});

test("no tool is sought for a prompt of the same name", () => {
  const toolFor = vi.fn();
  const prompt = createRequest("prompts/get", { name: "a" }, { id: 1 });
  decodeHttpMessage(prompt, headersFor(prompt), { toolFor });
  expect(toolFor).not.toHaveBeenCalled();
});
