import type { IncomingHttpHeaders } from "node:http";
import * as v25 from "@mcp-schema/2025-11-25";
import * as v26 from "@mcp-schema/2026-07-28";
import { checkHeaders, headersFor, httpStatus } from "@mcp-schema/2026-07-28/http";
import { forVersion } from "@mcp-schema/all";
import { loadVersion } from "@mcp-schema/all/lazy";
import type { StandardSchemaV1 } from "@standard-schema/spec";
import { describe, expectTypeOf, test } from "vitest";

describe("narrowing", () => {
  test("by instanceof", () => {
    const request = v26.ClientRequest.fromJson("");
    if (request instanceof v26.CallToolRequest) expectTypeOf(request).toEqualTypeOf<v26.CallToolRequest>();
    else expectTypeOf(request.method).extract<"tools/call">().toBeNever();
    const field = v26.PrimitiveSchemaDefinition.fromJson("");
    if (field instanceof v26.UntitledSingleSelectEnumSchema)
      expectTypeOf(field.enum).toEqualTypeOf<readonly string[]>();
    const unknown: unknown = 0;
    if (unknown instanceof v25.Tool) expectTypeOf(unknown).toEqualTypeOf<v25.Tool>();
  });

  test("by method and by type", () => {
    const request = v25.ClientRequest.fromJson("");
    if (request.method === "tools/call") expectTypeOf(request.params.name).toBeString();
    const block = v26.ContentBlock.fromJson("");
    if (block.type === "image") expectTypeOf(block).toEqualTypeOf<v26.ImageContent>();
  });

  test("isValid does not narrow", () => {
    const value: unknown = 0;
    if (v26.Tool.isValid(value)) expectTypeOf(value).toBeUnknown();
  });
});

describe("records", () => {
  const tool = v26.Tool.create({ name: "a", inputSchema: { type: "object", properties: {} }, title: undefined });

  test("are readonly at every depth", () => {
    // @ts-expect-error
    tool.name = "b";
    // @ts-expect-error
    tool.inputSchema.type = "object";
    // @ts-expect-error
    tool.inputSchema.extra = 1;
    // @ts-expect-error
    tool.icons?.pop();
  });

  test("have typed members", () => {
    expectTypeOf(tool.get("title")).toEqualTypeOf<string | undefined>();
    expectTypeOf(tool.get("x-vendor")).toBeUnknown();
    expectTypeOf(tool.with({ title: undefined, "x-vendor": 1 })).toEqualTypeOf<v26.Tool>();
    // @ts-expect-error
    tool.with({ name: 5 });
    expectTypeOf(v26.LoggingLevel.Warning).toEqualTypeOf<"warning">();
    expectTypeOf(v26.definition("Tool").fromJson("")).toEqualTypeOf<v26.Tool>();
  });

  test("cannot be forged", () => {
    // @ts-expect-error
    new v26.Tool();
    const spread = { ...tool };
    expectTypeOf(spread).not.toExtend<v26.Tool>();
    expectTypeOf(tool.toJSON()).not.toExtend<v26.Tool>();
  });

  test("of two revisions do not mix", () => {
    const modern = v26.CallToolResult.create({ content: [] });
    expectTypeOf(modern).not.toExtend<v25.CallToolResult>();
    expectTypeOf<v25.TextContent>().not.toExtend<v26.TextContent>();
    // @ts-expect-error
    v25.JSONRPCResultResponse.create({ id: 1, result: modern });
    // @ts-expect-error
    v25.CallToolResult.create({ content: modern.content });
    // @ts-expect-error
    v25.CallToolResult.create(modern);
    v26.JSONRPCResultResponse.create({ id: 1, result: modern });
  });
});

describe("create", () => {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
    "com.example/trace": 1,
  };

  test("takes plain data, records, interfaces and its own JSON", () => {
    interface Arguments {
      city: string;
    }
    const args: Arguments = { city: "Oslo" };
    const request = v26.CallToolRequest.create({ id: 1, params: { _meta, name: "a", arguments: args } });
    v26.CallToolRequest.create(request);
    v26.CallToolRequest.create(request.toJSON());
    v26.CallToolRequest.create({ id: 2, params: request.params });
    v26.CallToolResult.create({ content: [v26.TextContent.create({ text: "" }), { type: "text", text: "" }] });
    v25.ListToolsResult.create({ tools: [v25.Tool.fromJson("").toJSON(), v25.Tool.fromJson("")] });
    v26.InputRequiredResult.create({
      inputRequests: {
        ask: {
          method: "elicitation/create",
          params: { message: "", requestedSchema: { type: "object", properties: { a: { type: "string" } } } },
        },
      },
    });
    v26.UnsupportedProtocolVersionError.create({
      error: { code: -32022, message: "", data: { requested: "", supported: [] } },
    });
    v26.ParseError.create({ message: "" });
    v25.EmptyResult.create({ anything: 1 });
    v25.RequestId.create(1);
  });

  test("refuses what is missing, mistyped or misspelt", () => {
    // @ts-expect-error
    v26.Tool.create({ name: "a" });
    // @ts-expect-error
    v26.Tool.create({ name: "a", inputSchema: { type: "object" }, descripton: "" });
    // @ts-expect-error
    v26.CallToolRequest.create({ id: 1, params: { _meta, name: "a", arguments: [] } });
    // @ts-expect-error
    v26.CallToolResult.create({ content: [{ text: "only the record's own constants are filled in" }] });
    // @ts-expect-error
    v26.ContentBlock.create({ text: "" });
    // @ts-expect-error
    v26.ListToolsResult.create({ tools: [] });
    // @ts-expect-error
    v25.GetPromptRequestParams.create({ name: "a", arguments: { n: 1 } });
  });
});

describe("messages", () => {
  test("switch on method is exhaustive", () => {
    const message = v26.decodeMessage("", { from: "client" });
    switch (message.method) {
      case "tools/call":
        return expectTypeOf(message).toEqualTypeOf<v26.CallToolRequest>();
      case undefined:
        return "result" in message ? expectTypeOf(message.result).toEqualTypeOf<v26.Result>() : message.error.code;
      case "completion/complete":
      case "notifications/cancelled":
      case "prompts/get":
      case "prompts/list":
      case "resources/list":
      case "resources/read":
      case "resources/templates/list":
      case "server/discover":
      case "subscriptions/listen":
      case "tools/list":
        return message.params;
      default:
        return expectTypeOf(message).toBeNever();
    }
  });

  test("generic records come only with extensions", () => {
    expectTypeOf(v25.decodeMessage("", { from: "server" })).toEqualTypeOf<v25.ServerMessage>();
    expectTypeOf(v25.decodeMessage("", { from: "server", extensions: true }).method).toEqualTypeOf<
      string | undefined
    >();
  });

  test("a response's result narrows by instanceof", () => {
    const open = new Map<string | number, v26.ClientRequest>();
    const message = v26.decodeMessage("", { from: "server", requestFor: (id) => open.get(id) });
    if (message instanceof v26.JSONRPCResultResponse && message.result instanceof v26.CallToolResult) {
      expectTypeOf(message.result.content).toEqualTypeOf<readonly v26.ContentBlock[]>();
    }
  });

  test("a result follows its method", () => {
    const result = v26.decodeResult("tools/call", {});
    if (result.resultType === "complete") expectTypeOf(result).toExtend<v26.CallToolResult>();
    else expectTypeOf(result.inputRequests).toEqualTypeOf<v26.InputRequests | undefined>();
    expectTypeOf(v26.decodeResult("tools/list", {}).resultType).toEqualTypeOf<"complete">();
    expectTypeOf(v26.decodeResult(v26.ElicitRequest.fromJson(""), {})).toEqualTypeOf<v26.ElicitResult>();
    expectTypeOf(v25.decodeResult("tools/call", {})).toEqualTypeOf<v25.CallToolResult>();
    expectTypeOf(v25.decodeResult(v25.CallToolRequest.fromJson(""), {})).toEqualTypeOf<
      v25.CallToolResult | v25.CreateTaskResult
    >();
    expectTypeOf(v25.decodeResult("x/y", {}, { extensions: true })).toEqualTypeOf<v25.Result>();
  });

  test("the HTTP functions take what the decoders give", () => {
    const outcome = v26.safeDecodeMessage("", { from: "client" });
    if (outcome.ok) {
      checkHeaders(outcome.value, new Headers());
      checkHeaders(outcome.value, {} as IncomingHttpHeaders, v26.Tool.fromJson(""));
      expectTypeOf(headersFor(outcome.value)).toExtend<HeadersInit>();
    } else {
      const response = v26.toErrorResponse(outcome.error);
      if (response) expectTypeOf(httpStatus(response)).toBeNumber();
    }
  });
});

test("the umbrella is typed by its literal", async () => {
  expectTypeOf(forVersion("2026-07-28").Tool.fromJson("")).toEqualTypeOf<v26.Tool>();
  expectTypeOf((await loadVersion("2025-11-25")).Tool.fromJson("")).toEqualTypeOf<v25.Tool>();
  expectTypeOf(forVersion("2026-07-28")).not.toHaveProperty("PingRequest");
  const either = forVersion("" as string);
  expectTypeOf(either.Tool.fromJson("")).toEqualTypeOf<v25.Tool | v26.Tool>();
  expectTypeOf(either.decodeMessage("", { from: "client" })).toEqualTypeOf<v25.ClientMessage | v26.ClientMessage>();
  expectTypeOf(either.decodeResult("tools/list", {}).tools).toExtend<readonly { name: string }[]>();
  expectTypeOf(either.definition("Tool").fromJson("")).toEqualTypeOf<v25.Tool | v26.Tool>();
  expectTypeOf(either.definition("" as string).fromJson("")).toBeUnknown();
});

test("a definition is a Standard Schema", () => {
  expectTypeOf(v26.Tool).toExtend<StandardSchemaV1>();
  expectTypeOf<StandardSchemaV1.InferOutput<typeof v26.Tool>>().toEqualTypeOf<v26.Tool>();
});
