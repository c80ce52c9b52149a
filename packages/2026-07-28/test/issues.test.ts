import { CallToolResult, definition, ElicitResult, GetPromptRequestParams } from "@mcp-schema/2026-07-28";
import { expect, test } from "vitest";

const result = (...content) => ({ resultType: "complete", content });
const _meta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

test("the message names pointer, fault, definition and revision", () => {
  const { error } = CallToolResult.safeFromValue(result({ type: "text", text: "" }, { type: "image", data: "" }));
  expect(error).toMatchObject({ name: "ValidationError", code: "invalid_value" });
  expect(error.message).toBe("/content/1/mimeType: required string is missing (ImageContent, 2026-07-28)");
});

test.each([
  ["CallToolResult", result({ type: "table" }), "/content/0/type", "wrong_value"],
  ["CallToolResult", result({}), "/content/0/type", "missing"],
  ["CallToolResult", result("text"), "/content/0", "wrong_type"],
  [
    "CallToolResult",
    result({ type: "resource", resource: { uri: "", blob: 1 } }),
    "/content/0/resource/blob",
    "wrong_type",
  ],
  ["ClientRequest", { jsonrpc: "1.0", id: 1, method: "tools/list", params: { _meta } }, "/jsonrpc", "wrong_value"],
  ["ClientRequest", { jsonrpc: "2.0", id: 2 ** 53, method: "tools/list", params: { _meta } }, "/id", "unsafe_integer"],
  ["ClientRequest", { jsonrpc: "2.0", id: 1, method: "tools/call", params: { _meta } }, "/params/name", "missing"],
  ["ElicitRequestParams", { message: "", url: "" }, "/mode", "missing"],
  [
    "PrimitiveSchemaDefinition",
    { type: "array", items: { anyOf: [{ const: "a" }] } },
    "/items/anyOf/0/title",
    "missing",
  ],
  ["SamplingMessage", { role: "user", content: [{ type: "text" }] }, "/content/0/text", "missing"],
  ["InputResponses", { "a/b~": { action: "maybe" } }, "/a~1b~0/action", "wrong_value"],
  ["HeaderMismatchError", { jsonrpc: "2.0", error: { code: "x", message: "" } }, "/error/code", "wrong_type"],
  ["Annotations", { priority: 1.5 }, "/priority", "out_of_range"],
  ["ModelPreferences", { costPriority: -1 }, "/costPriority", "out_of_range"],
  [
    "CompleteResult",
    { resultType: "", completion: { values: Array(101).fill("") } },
    "/completion/values",
    "out_of_range",
  ],
  ["Tool", { name: "", inputSchema: [] }, "/inputSchema", "wrong_type"],
  ["Icon", { src: "", sizes: {} }, "/sizes", "wrong_type"],
  ["Icon", { src: "", theme: null }, "/theme", "wrong_type"],
])("one fault, one issue: %s %j", (name, value, pointer, code) => {
  expect(definition(name).safeFromValue(value).error.issues).toEqual([{ pointer, code, message: expect.any(String) }]);
});

test("several faults give several issues, up to ten", () => {
  const pointers = (count) =>
    CallToolResult.safeFromValue(result(...Array(count).fill(0))).error.issues.map((each) => each.pointer);
  expect(pointers(2)).toEqual(["/content/0", "/content/1"]);
  expect(pointers(99)).toHaveLength(10);
});

test("quoted input is cut short and cannot act on a terminal", () => {
  const hostile = "\u001b[2J\n\u009b\u202e\ud800";
  const escaped = "\\u001b[2J\\u000a\\u009b\\u202e\\ud800";
  expect(ElicitResult.safeFromValue({ action: hostile + "é".repeat(999) }).error.message).toContain(
    `"${escaped}${"é".repeat(56)}…"`,
  );
  const withKey = (key) => GetPromptRequestParams.safeFromValue({ _meta, name: "", arguments: { [key]: 1 } }).error;
  expect(withKey(hostile).issues[0].pointer).toBe(`/arguments/${hostile}`);
  expect(withKey(hostile).message).toContain(`/arguments/${escaped}: `);
  expect(withKey("k".repeat(300)).issues[0].pointer).toBe("/arguments");
});
