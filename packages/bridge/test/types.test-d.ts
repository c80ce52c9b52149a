import * as older from "@mcp-schema/2025-11-25";
import type * as newer from "@mcp-schema/2026-07-28";
import {
  type BridgeChange,
  convertError,
  convertNotification,
  convertRequest,
  convertResult,
  createBridge,
  type PassedFault,
  repair,
  type Step,
  versionMap,
} from "@mcp-schema/bridge";
import { expectTypeOf, test } from "vitest";

const up = { from: "2025-11-25", to: "2026-07-28" } as const;
const down = { from: "2026-07-28", to: "2025-11-25" } as const;
declare const call: older.CallToolRequest;
declare const progress: newer.ProgressNotification;
declare const newTool: newer.Tool;
declare const initialize: older.InitializeRequest;
declare const revision: "2025-11-25" | "2026-07-28";

test("a result's type follows the method and the target", () => {
  expectTypeOf(convertResult("tools/call", {}, up).value).toEqualTypeOf<newer.CallToolResult>();
  expectTypeOf(convertResult(call, {}, { ...down, tool: newTool }).value).toEqualTypeOf<older.CallToolResult>();
  expectTypeOf(convertResult("roots/list", {}, down).value).toEqualTypeOf<older.ListRootsResult>();
  expectTypeOf(convertResult("tools/list", {}, { from: "2025-11-25", to: revision }).value).toEqualTypeOf<
    older.ListToolsResult | newer.ListToolsResult
  >();
  expectTypeOf(convertResult("tools/call", {}, { from: "2026-07-28", to: "2026-07-28" }).value).toEqualTypeOf<
    newer.CallToolResult | newer.InputRequiredResult
  >();
  expectTypeOf<newer.GetPromptResult>().toExtend<
    ReturnType<typeof convertResult<string, "2025-11-25", "2026-07-28">>["value"]
  >();
  expectTypeOf(convertResult(call, {}, { from: "2025-11-25", to: "2025-11-25" }).value).toEqualTypeOf<
    older.CallToolResult | older.CreateTaskResult
  >();
  expectTypeOf(convertResult({ id: 1, method: "prompts/get" }, {}, up).value).toEqualTypeOf<newer.GetPromptResult>();
  // @ts-expect-error: an older version needs a versionMap first
  convertResult("tools/call", {}, { from: "2025-06-18", to: "2026-07-28" });
});

test("a message's type follows its method and the target", () => {
  const client = { capabilities: initialize.params.capabilities, info: initialize.params.clientInfo };
  expectTypeOf(convertRequest(call, { ...up, client }).value).toEqualTypeOf<newer.CallToolRequest>();
  expectTypeOf(convertRequest({ method: "tools/list" }, up).value).toEqualTypeOf<newer.ListToolsRequest>();
  expectTypeOf(convertRequest(progress, down).value).toEqualTypeOf<older.ProgressNotification>();
  expectTypeOf(convertNotification(progress, down).value).toEqualTypeOf<older.ProgressNotification>();
  expectTypeOf(convertError({}, up).value).toEqualTypeOf<newer.JSONRPCErrorResponse>();

  const { value } = convertRequest("{}", up);
  if (value.method === "prompts/get") expectTypeOf(value).toEqualTypeOf<newer.GetPromptRequest>();
});

test("repair and versionMap keep their argument's types", () => {
  expectTypeOf(repair(older.ListToolsResult, "{}").value).toEqualTypeOf<older.ListToolsResult>();
  const revisionFor = versionMap({ a: "2025-11-25", b: "2026-07-28" });
  expectTypeOf(revisionFor("a")).toEqualTypeOf<"2025-11-25">();
  expectTypeOf(revisionFor(String(1))).toEqualTypeOf<"2025-11-25" | "2026-07-28">();
});

test("only a bridge that passes invalid messages reports a kept fault", () => {
  const sides = { client: "2025-11-25", server: "2026-07-28" } as const;
  expectTypeOf(createBridge(sides).close().changes).toEqualTypeOf<readonly BridgeChange[]>();
  expectTypeOf(createBridge({ ...sides, invalid: "pass" }).close().changes).toEqualTypeOf<
    readonly (BridgeChange | PassedFault)[]
  >();
});

test("one function takes the steps of any bridge", () => {
  expectTypeOf(createBridge({ client: "2025-11-25", server: "2026-07-28" }).close()).toExtend<Step>();
});
