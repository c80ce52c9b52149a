import type * as v25 from "@mcp-schema/2025-11-25";
import type * as v26 from "@mcp-schema/2026-07-28";
import type * as sdk1 from "@modelcontextprotocol/sdk/types.js";
import type * as sdk2 from "@modelcontextprotocol/server";
import { expectTypeOf, test } from "vitest";

type JsonOf<T extends { toJSON(): unknown }> = ReturnType<T["toJSON"]>;

test("toJSON() of 2025-11-25 is assignable to both official SDKs' types", () => {
  expectTypeOf<JsonOf<v25.Tool>>().toExtend<sdk1.Tool & sdk2.Tool>();
  expectTypeOf<JsonOf<v25.CallToolRequest>>().toExtend<sdk1.CallToolRequest & sdk2.CallToolRequest>();
  expectTypeOf<JsonOf<v25.CallToolResult>>().toExtend<sdk1.CallToolResult & sdk2.CallToolResult>();
  expectTypeOf<JsonOf<v25.InitializeResult>>().toExtend<sdk1.InitializeResult & sdk2.InitializeResult>();
  expectTypeOf<JsonOf<v25.ElicitRequest>>().toExtend<sdk1.ElicitRequest & sdk2.ElicitRequest>();
  expectTypeOf<JsonOf<v25.JSONRPCMessage>>().toExtend<sdk1.JSONRPCMessage & sdk2.JSONRPCMessage>();
});

test("toJSON() of 2026-07-28 is assignable to the types of the SDK that speaks it", () => {
  expectTypeOf<JsonOf<v26.ListToolsResult>>().toExtend<sdk2.ListToolsResult>();
  expectTypeOf<JsonOf<v26.CallToolRequest>>().toExtend<sdk2.CallToolRequest>();
  expectTypeOf<JsonOf<v26.CallToolResult>>().toExtend<sdk2.CallToolResult>();
  expectTypeOf<JsonOf<v26.ReadResourceResult>>().toExtend<sdk2.ReadResourceResult>();
  expectTypeOf<JsonOf<v26.GetPromptResult>>().toExtend<sdk2.GetPromptResult>();
  expectTypeOf<JsonOf<v26.DiscoverResult>>().toExtend<sdk2.DiscoverResult>();
});

test("toJSON() is mutable and open", () => {
  const json = {} as v26.Json<v26.CallToolResult>;
  json.content.push({ type: "text", text: "", "x-vendor": 1 });
  json.isError = true;
  expectTypeOf(json["x-vendor"]).toBeUnknown();
});
