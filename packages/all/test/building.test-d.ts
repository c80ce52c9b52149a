import * as v25 from "@mcp-schema/2025-11-25";
import * as v26 from "@mcp-schema/2026-07-28";
import { forVersion, type Revision } from "@mcp-schema/all";
import { describe, expectTypeOf, test } from "vitest";

declare const call: v26.CallToolRequest;
declare const list: v26.ListToolsRequest;
const info = { name: "a", version: "1" };

describe("answering", () => {
  test("takes a handler's Init", () => {
    const called = {} as v26.Init<v26.CallToolResult>;
    expectTypeOf(v26.toResultResponse(call, called, { serverInfo: info }).result).toExtend<v26.CallToolResult>();
    expectTypeOf(
      v26.toResultResponse(list, {} as v26.Init<v26.ListToolsResult>).result,
    ).toExtend<v26.ListToolsResult>();
    const answer = <Given extends v26.Init<v26.CallToolResult>>(result: Given) => v26.toResultResponse(call, result);
    answer(called);
  });

  test("gives every result that the argument may be", () => {
    const either = {} as v26.CallToolResult | v26.InputRequiredResult;
    for (const { result } of [
      v26.toResultResponse(call, either),
      v26.toResultResponse({} as v26.ClientRequest, either),
    ]) {
      expectTypeOf(result.resultType).toEqualTypeOf<"complete" | "input_required">();
    }
    if (either instanceof v26.InputRequiredResult) expectTypeOf(either).toEqualTypeOf<v26.InputRequiredResult>();
    else expectTypeOf(either).toEqualTypeOf<v26.CallToolResult>();
  });

  test("an error takes the names that the revision has", () => {
    const error = { code: "missingCapability", message: "" } as const;
    expectTypeOf(v26.toErrorResponse(call, error)).toEqualTypeOf<v26.JSONRPCErrorResponse>();
    expectTypeOf(v26.toErrorResponse({} as v26.ClientMessage, error)).toEqualTypeOf<
      v26.JSONRPCErrorResponse | undefined
    >();
    // @ts-expect-error
    v25.toErrorResponse(call, error);
    // @ts-expect-error
    v26.toErrorResponse(call);
  });
});

test("a request is typed by its method", () => {
  const options = { id: 1, clientInfo: info, capabilities: { elicitation: {} } };
  const request = v26.createRequest("tools/call", { name: "a", _meta: { progressToken: 1, "x/y": 2 } }, options);
  expectTypeOf(request).toEqualTypeOf<v26.CallToolRequest>();
  expectTypeOf(v26.toRetry(request, {}, { id: 2, inputResponses: { a: { action: "cancel" } } })).toEqualTypeOf(request);
  expectTypeOf(v25.createRequest("initialize", {}, options)).toEqualTypeOf<v25.InitializeRequest>();
  v26.createRequest("tools/list", undefined, options);
  v26.createRequest(call.method, call.params, options);
  v25.createRequest("x/y", { a: 1 }, { id: 1, extensions: true });
  const extension = v26.defineExtension({
    id: "x",
    requests: { "x/y": { from: "client", params: v26.Implementation } },
  });
  expectTypeOf(v26.createRequest("x/y", info, { id: 1, extensions: [extension] }).params.version).toBeString();
  // @ts-expect-error
  v26.createRequest("x/y", { name: "a" }, { id: 1, extensions: [extension] });
  // @ts-expect-error
  v26.createRequest("ping", {}, options);
  // @ts-expect-error
  v26.createRequest("tools/call", undefined, options);
});

test("a revision chosen at run time builds and answers", () => {
  const schema = forVersion("" as Revision);
  const serverInfo = schema.Implementation.create(info);
  const tools = [schema.Tool.create({ name: "a", inputSchema: { type: "object" } })];
  const listing = schema.ListToolsResult.create({ tools, ttlMs: 0, cacheScope: "public" });
  expectTypeOf(listing).toEqualTypeOf<v25.ListToolsResult | v26.ListToolsResult>();
  const { ok, value: message, error } = schema.safeDecodeMessage("", { from: "client" });
  if (!ok) schema.toErrorResponse(error);
  else if (message.method === "tools/list") {
    schema.toResultResponse(message, listing, { serverInfo });
    schema.toResultResponse(message, { tools, ttlMs: 0, cacheScope: "public" });
    // @ts-expect-error 2026-07-28 needs the cache hints
    schema.toResultResponse(message, { tools });
    // @ts-expect-error
    schema.toResultResponse(message, serverInfo);
  } else if (message.method === "tools/call") {
    schema.toResultResponse(message, {
      content: [{ type: "text", text: "" }, schema.TextContent.create({ text: "" })],
    });
    schema.toResultResponse(message, {} as v25.Init<v25.CallToolResult>);
    schema.toErrorResponse(message, { code: "resourceNotFound", message: "" });
  } else if (message.method === "initialize") {
    schema.toResultResponse(message, { protocolVersion: "", capabilities: {} }, { serverInfo });
  }
  // @ts-expect-error
  schema.ListToolsResult.create({ tools: [serverInfo], ttlMs: 0, cacheScope: "public" });
  expectTypeOf(schema.createRequest("tools/call", { name: "a" }, { id: 1, clientInfo: serverInfo })).toEqualTypeOf<
    v25.CallToolRequest | v26.CallToolRequest
  >();
  if (schema.revision === "2026-07-28") expectTypeOf(schema.toRetry).toEqualTypeOf(v26.toRetry);
  expectTypeOf(schema).toExtend<typeof v25 | typeof v26>();
});
