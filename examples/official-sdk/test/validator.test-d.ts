import { compileTool, createJsonSchemaValidator, toolError } from "@mcp-schema/tools";
import type { ClientOptions } from "@modelcontextprotocol/client";
import type { CallToolResult as OldResult } from "@modelcontextprotocol/sdk/types.js";
import type { jsonSchemaValidator as OldValidator } from "@modelcontextprotocol/sdk/validation";
import type { CallToolResult, ServerOptions } from "@modelcontextprotocol/server";
import { assertType, test } from "vitest";

test("both major versions of the SDK take the validator", () => {
  const jsonSchemaValidator = createJsonSchemaValidator();
  assertType<OldValidator>(jsonSchemaValidator);
  assertType<ClientOptions & ServerOptions>({ jsonSchemaValidator });
});

test("their handlers may return toolError and toResult", () => {
  assertType<OldResult & CallToolResult>(toolError("no"));
  assertType<OldResult & CallToolResult>(compileTool({ name: "a", inputSchema: {} }).toResult({ degrees: 1 }));
});
