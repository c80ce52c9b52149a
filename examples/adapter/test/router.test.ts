import { CallToolResult, decodeMessage } from "@mcp-schema/2025-11-25";
import { defineTool } from "@mcp-schema/tools";
import { describe, expect, test, vi } from "vitest";
import { conformanceTools } from "../src/conformance-tools.js";
import { createRouter } from "../src/router.js";
import { tools } from "../src/tools.js";
import { initialize, meta, request } from "./support.js";

const supported = ["2026-07-28", "2025-11-25", "2025-06-18", "2024-11-05"];
const eras = [{}, { _meta: meta() }];
const standard = createRouter([...tools, ...conformanceTools]);

async function send(message, headers?, router = standard) {
  const { status, body } = await router(Buffer.from(JSON.stringify(message)), headers);
  return { status, ...JSON.parse(body ?? "{}") };
}

const version = (value) => ({ "mcp-protocol-version": value });
const headersOf = (method, name?) => ({ ...version("2026-07-28"), "mcp-method": method, "mcp-name": name });
const routerWith = (call) => createRouter([{ contract: defineTool({ name: "t" }), call }]);

describe("versions", () => {
  test.each([
    ["2024-11-05", "2024-11-05"],
    ["2025-06-18", "2025-06-18"],
    ["2025-11-25", "2025-11-25"],
    ["2025-03-26", "2025-11-25"],
    ["2026-07-28", "2025-11-25"],
    ["constructor", "2025-11-25"],
  ])("initialize with %s is answered with %s", async (requested, offered) => {
    expect((await send(initialize(requested))).result.protocolVersion).toBe(offered);
  });

  test.each(["2025-03-26", "2027-01-01", "", "__proto__"])("%j never reaches a handler", async (requested) => {
    const call = vi.fn();
    const refused = { status: 400, id: 1, error: { code: -32022, data: { requested, supported } } };
    const declared = request("tools/call", { name: "t", _meta: meta({}, requested) });
    expect(await send(declared, undefined, routerWith(call))).toMatchObject(refused);
    expect(await send(request("tools/call", { name: "t" }), version(requested), routerWith(call))).toMatchObject(
      refused,
    );
    expect(call).not.toHaveBeenCalled();
  });

  test("discovery lists the same versions", async () => {
    expect((await send(request("server/discover", { _meta: meta() }))).result.supportedVersions).toEqual(supported);
  });

  test("one handler's result has each revision's wire form", async () => {
    const params = { name: "echo", arguments: { text: "hi" } };
    const content = [{ type: "text", text: "hi" }];
    expect((await send(request("tools/call", params), version("2025-06-18"))).result).toEqual({ content });
    expect((await send(request("tools/call", { ...params, _meta: meta() }))).result).toEqual({
      content,
      resultType: "complete",
      _meta: { "io.modelcontextprotocol/serverInfo": { name: "mcp-schema-adapter", version: "1.0.0" } },
    });
    expect(Object.keys((await send(request("tools/list"))).result)).toEqual(["tools"]);
    expect((await send(request("tools/list", { _meta: meta() }))).result).toMatchObject({
      ttlMs: 60_000,
      cacheScope: "public",
    });
  });
});

const list = request("tools/list", { _meta: meta() });
const stateless = (method, params?) => request(method, { ...params, _meta: meta() });
const badCall = stateless("tools/call", { name: "echo", arguments: [] });
const regional = request("tools/call", { name: "test_custom_header", arguments: { region: "a" }, _meta: meta() });

test.each([
  ["a missing version header", list, { "mcp-method": "tools/list" }, 400, -32020],
  ["an older header on a stateless body", list, version("2025-11-25"), 400, -32020],
  ["a wrong method header", list, headersOf("tools/call"), 400, -32020],
  ["a wrong method header on an unknown method", stateless("x/y"), headersOf("tools/list"), 400, -32020],
  ["a wrong method header on bad params", stateless("tools/list", { cursor: 5 }), headersOf("x/y"), 400, -32020],
  ["a wrong name header on bad params", badCall, headersOf("tools/call", "greet"), 400, -32020],
  ["bad params under the right headers", badCall, headersOf("tools/call", "echo"), 200, -32602],
  ["a bad envelope under a wrong header", { ...list, jsonrpc: "1.0" }, headersOf("x/y"), 400, -32600],
  ["a missing parameter header", regional, headersOf("tools/call", "test_custom_header"), 400, -32020],
  ["a missing _meta", request("tools/list"), headersOf("tools/list"), 400, -32602],
  ["discovery with no _meta", request("server/discover"), undefined, 400, -32602],
  ["a version that is no string", request("tools/list", { _meta: meta({}, 5) }), undefined, 400, -32602],
  ["a stateless ping", request("ping", { _meta: meta() }), headersOf("ping"), 404, -32601],
  ["a stateless method not served", request("prompts/list", { _meta: meta() }), headersOf("prompts/list"), 404, -32601],
  ["a handshake method not served", request("prompts/list"), version("2025-11-25"), 200, -32601],
  [
    "nesting past the limit",
    request("ping", { a: JSON.parse("[".repeat(600) + "]".repeat(600)) }),
    undefined,
    400,
    -32700,
  ],
  ["a made-up cursor", request("tools/list", { cursor: "c" }), undefined, 200, -32602],
])("refuses %s", async (_, message, headers, status, code) => {
  expect(await send(message, headers)).toMatchObject({ status, id: 1, error: { code } });
});

test("a cancellation's headers must agree with it too", async () => {
  const cancellation = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1, _meta: meta() } };
  for (const headers of [headersOf("tools/list"), version("2025-11-25")]) {
    expect(await send(cancellation, headers)).toEqual({
      status: 400,
      jsonrpc: "2.0",
      error: { code: -32020, message: expect.any(String) },
    });
  }
  expect(await send(cancellation, headersOf("notifications/cancelled"))).toEqual({ status: 202 });
});

test.each([
  [null],
  [7],
  [JSON.stringify(request("ping"))],
  [[]],
  [[request("ping")]],
  [{}],
  [request("ping", {}, null)],
])("%j is an invalid request, answered with no id", async (message) => {
  const reply = await send(message);
  expect(reply).toMatchObject({ status: 400, error: { code: -32600 } });
  expect(reply).not.toHaveProperty("id");
});

test.each([[[]], [[1]], [null], ["{}"], [0], [true]])("%j is no object", async (value) => {
  for (const message of [
    ...eras.map((era) => request("tools/call", { name: "echo", arguments: value, ...era })),
    request("tools/list", { _meta: meta(value) }),
    initialize("2025-11-25", value),
  ]) {
    expect(await send(message)).toMatchObject({ id: 1, error: { code: -32602 } });
  }
});

test.each([
  [{ method: "notifications/initialized" }, 202],
  [{ id: 1, result: {} }, 202],
  [{ method: "notifications/unknown" }, 400],
  [{ method: "notifications/cancelled", params: { requestId: 1, _meta: meta({}, "1999-01-01") } }, 400],
  [{ id: 1, result: 5 }, 400],
])("never answers %j", async (message, status) => {
  expect(await send({ jsonrpc: "2.0", ...message })).toEqual({ status });
});

test.each([
  ["returns an invalid result", () => ({ content: "secret" })],
  ["returns nothing", () => undefined],
  ["builds an invalid record", () => CallToolResult.create({ content: "secret" })],
  ["fails to decode a message of its own", () => decodeMessage("secret", { from: "server" })],
  ["rejects", () => Promise.reject(new Error("secret"))],
])("a handler that %s is the server's fault", async (_, call) => {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  for (const era of eras) {
    const reply = await send(request("tools/call", { name: "t", ...era }), undefined, routerWith(call));
    expect(reply).toEqual({ status: 200, jsonrpc: "2.0", id: 1, error: { code: -32603, message: "internal error" } });
  }
  expect(log).toHaveBeenCalledTimes(2);
  log.mockRestore();
});

describe("asking for input", () => {
  const greet = (inputResponses?, capabilities = { elicitation: {} }) =>
    send(request("tools/call", { name: "greet", inputResponses, _meta: meta(capabilities) }));

  test("asks until the question is answered", async () => {
    const asking = { resultType: "input_required", inputRequests: { name: { method: "elicitation/create" } } };
    expect((await greet()).result).toMatchObject(asking);
    expect((await greet({ other: { action: "cancel" } })).result).toMatchObject(asking);
    expect((await greet({ name: { action: "accept", content: { name: "you" } } })).result.content[0].text).toBe(
      "Hello, you!",
    );
    expect((await greet({ name: { action: "decline", content: { name: "you" } } })).result.isError).toBe(true);
    expect((await greet({ name: { action: "accept", content: { name: 5 } } })).result.isError).toBe(true);
  });

  test("refuses an answer to another kind of question", async () => {
    expect((await greet({ name: { roots: [] } })).error.code).toBe(-32602);
  });

  test.each([{}, { elicitation: { url: {} } }])("does not ask a client with %j", async (capabilities) => {
    expect(await greet(undefined, capabilities)).toMatchObject({
      status: 400,
      error: { code: -32021, data: { requiredCapabilities: { elicitation: { form: {} } } } },
    });
  });
});
