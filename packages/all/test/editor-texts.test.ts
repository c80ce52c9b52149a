// What an editor shows for the main entry points, read from the built declarations.
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

const FILE = join(import.meta.dirname, "edited.mts");
const PRELUDE = `import { createRequest, decodeMessage, Tool, toErrorResponse, toResultResponse } from "@mcp-schema/2026-07-28";
import type { CallToolRequest, CallToolResult, ClientMessage, ListToolsRequest, ListToolsResult } from "@mcp-schema/2026-07-28";
declare const call: CallToolRequest, list: ListToolsRequest;
`;
const settings = {
  strict: true,
  skipLibCheck: true,
  types: [],
  lib: ["lib.es2022.d.ts"],
  module: ts.ModuleKind.NodeNext,
};

let text = "";
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => settings,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getScriptFileNames: () => [FILE],
  getScriptVersion: (file) => (file === FILE ? text : ""),
  getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(file === FILE ? text : ts.sys.readFile(file)),
});

test.each([
  ['toResultResponse(list, { tools: [], cacheScope: "public" })', '"ttlMs is missing"', 450],
  ["toResultResponse(call, { isError: true })", '"content is missing"', 650],
  ["toResultResponse(call, { content: [], isErorr: true })", "'isErorr' does not exist", 250],
  ['toResultResponse(call, { content: [{ type: "txt", text: "" }] })', "Did you mean '\"text\"'?", 150],
  ['toErrorResponse(call, { code: "notFound", message: "" })', "'\"notFound\"' is not assignable", 100],
  ['createRequest("tools/cal", { name: "a" }, { id: 1 })', "'\"tools/cal\"' is not assignable", 300],
  ['createRequest("tools/call", { name: "a", argumnts: {} }, { id: 1 })', "Did you mean to write 'arguments'?", 200],
  ['Tool.create({ name: "a" })', "'RecordInit<Tool, never>'", 250],
])("the error of %s is short, and its first line has %s", (code, cause, maxLength) => {
  text = PRELUDE + code;
  const errors = service
    .getSemanticDiagnostics(FILE)
    .map((each) => ts.flattenDiagnosticMessageText(each.messageText, "\n"));
  expect(errors).toHaveLength(1);
  const lines = errors[0].split("\n");
  expect(lines[0]).toContain(cause);
  expect(lines.length).toBeLessThanOrEqual(3);
  expect(errors[0].length).toBeLessThanOrEqual(maxLength);
});

test.each([
  ['decodeMessage("", { from: "client" })', /=> ClientMessage$/, 150],
  ['createRequest("tools/call", { name: "a" }, { id: 1 })', /=> CallToolRequest$/, 300],
  [
    'toResultResponse(list, { tools: [], ttlMs: 0, cacheScope: "public" })',
    /=> ResultResponse<\w+, ListToolsResult>$/,
    400,
  ],
  ['toErrorResponse(call, { code: "internal", message: "" })', /=> JSONRPCErrorResponse$/, 250],
])("the hover of %s is short, and ends with its concrete result", (code, ending, maxLength) => {
  text = PRELUDE + code;
  const { displayParts, documentation } = service.getQuickInfoAtPosition(FILE, PRELUDE.length);
  const hover = ts
    .displayPartsToString(displayParts)
    .replace(/\nimport \w+$/, "")
    .replace(/\s+/g, " ");
  expect(hover.replace(/\): (?!.*\): )/, ") => ")).toMatch(ending);
  expect(hover.length).toBeLessThanOrEqual(maxLength);
  expect(ts.displayPartsToString(documentation)).not.toBe("");
});
