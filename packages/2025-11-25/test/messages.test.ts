import * as schema from "@mcp-schema/2025-11-25";
import { expect, test } from "vitest";

const { decodeMessage, decodeResult } = schema;
const task = { taskId: "t", status: "working", createdAt: "", lastUpdatedAt: "", ttl: null };
const call = schema.CallToolRequest.create({ id: 1, params: { name: "fire" } });
const asTask = call.with({ params: { name: "fire", task: { ttl: 0.5 } } });

test("a request that asks for a task gets a handle, or its result at once", () => {
  expect(decodeResult(asTask, { task })).toBeInstanceOf(schema.CreateTaskResult);
  expect(decodeResult(asTask, { content: [] })).toBeInstanceOf(schema.CallToolResult);
  expect(decodeResult(asTask, { content: [], task: "an unknown key" })).toBeInstanceOf(schema.CallToolResult);
  expect(() => decodeResult(asTask, { task: { ...task, status: "done" } })).toThrow(/^\/task\/status: /);
  const response = decodeMessage(
    { jsonrpc: "2.0", id: 1, result: { task } },
    { from: "server", requestFor: () => asTask },
  );
  expect(response.result.task).toBeInstanceOf(schema.Task);
});

test("no other request gets a handle", () => {
  expect(() => decodeResult(call, { task })).toThrow(/^\/content: /);
  expect(() => decodeResult({ method: "tools/list", params: { task: {} } }, { task })).toThrow(/^\/tools: /);
});

test("the payload of tasks/result is decoded again by the original request", () => {
  const payload = decodeResult("tasks/result", { content: [{ type: "text", text: "done" }] });
  expect(payload).toBeInstanceOf(schema.GetTaskPayloadResult);
  expect(decodeResult(asTask, payload).content[0]).toBeInstanceOf(schema.TextContent);
});

test("each side sends its own methods", () => {
  const decode = (method, from) => schema.safeDecodeMessage({ jsonrpc: "2.0", id: 1, method }, { from });
  expect([decode("ping", "client").ok, decode("ping", "server").ok, decode("roots/list", "server").ok]).toEqual([
    true,
    true,
    true,
  ]);
  expect(decode("roots/list", "client").error).toMatchObject({
    rpcCode: -32601,
    message: expect.stringContaining("only the server"),
  });
});

test("a version in _meta means nothing to this revision", () => {
  const params = { _meta: { "io.modelcontextprotocol/protocolVersion": "2026-07-28" } };
  expect(decodeMessage({ jsonrpc: "2.0", id: 1, method: "ping", params }, { from: "client" })).toBeInstanceOf(
    schema.PingRequest,
  );
});

test("a named allOf is one record with the fields of its parts", () => {
  const result = decodeResult("tasks/get", { ...task, _meta: {} });
  expect(result).toBeInstanceOf(schema.GetTaskResult);
  expect([result.status, result.get("pollInterval"), schema.TaskStatus.InputRequired]).toEqual([
    "working",
    undefined,
    "input_required",
  ]);
});
