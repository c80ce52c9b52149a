import { parseJson } from "@mcp-schema/core";
import { describe, expect, test } from "vitest";
import { forVersion, REVISIONS } from "../dist/index.js";

const older = forVersion("2025-11-25");
const newer = forVersion("2026-07-28");
const keys = newer.protocol.metaKeys;
const info = { name: "a", version: "1" };
const call = { id: 7, method: "tools/call" };
const form = {
  method: "elicitation/create",
  params: { message: "Who?", requestedSchema: { type: "object", properties: {} } },
};
const link = { method: "elicitation/create", params: { mode: "url", message: "Sign in", url: "https://example.com" } };
const sampling = (more) => ({ method: "sampling/createMessage", params: { messages: [], maxTokens: 1, ...more } });
const roots = { method: "roots/list" };
const invalidArgument = expect.objectContaining({ code: "invalid_argument" });

describe.each(REVISIONS.map((revision) => [revision, forVersion(revision)]))("%s", (_, schema) => {
  const { createRequest, toErrorResponse, missingCapabilities, stringify, protocol } = schema;

  test("a created request is its method's record, and decodes", () => {
    const params = { name: "fire", arguments: parseJson('{"n":9007199254740993}'), _meta: { progressToken: 1 } };
    const request = createRequest("tools/call", params, { id: 1, clientInfo: info });
    expect(request).toBeInstanceOf(schema.CallToolRequest);
    expect(request.params._meta.progressToken).toBe(1);
    expect(stringify(request)).toContain("9007199254740993");
    expect(schema.decodeMessage(stringify(request), { from: "client" })).toEqual(request);
    expect(params._meta).toEqual({ progressToken: 1 });
    expect(createRequest("tools/list", undefined, { id: "a" })).toBeInstanceOf(schema.ListToolsRequest);
  });

  test("a request that cannot be is refused", () => {
    expect(() => createRequest("tools/call", {}, { id: 1 })).toThrow("/params/name");
    expect(() => createRequest("tools/call", { name: "a", _meta: null }, { id: 1 })).toThrow("/params/_meta");
    expect(() => createRequest("tools/call", { name: "a", arguments: { n: NaN } }, { id: 1 })).toThrow(
      "/params/arguments/n",
    );
    expect(() => createRequest("tools/list", [], { id: 1 })).toThrow(schema.ValidationError);
    for (const options of [undefined, {}, { id: null }, { id: 0.5 }])
      expect(() => createRequest("tools/list", {}, options)).toThrow(invalidArgument);
    for (const method of ["x/y", "notifications/cancelled", "constructor", undefined])
      expect(() => createRequest(method, {}, { id: 1 })).toThrow(schema.UnavailableError);
  });

  test("an extension's request is held to its schema", () => {
    const requests = { "x/y": { from: "client", params: schema.Implementation } };
    const extensions = [schema.defineExtension({ id: "x", requests })];
    const request = createRequest("x/y", info, { id: 1, extensions });
    expect(schema.decodeMessage(request, { from: "client", extensions }).params.name).toBe("a");
    expect(() => createRequest("x/y", {}, { id: 1, extensions })).toThrow("/params/name");
    expect(createRequest("any/thing", {}, { id: 1, extensions: true }).method).toBe("any/thing");
    expect(missingCapabilities(request, {}, { extensions })).toEqual({ extensions: { x: {} } });
    expect(missingCapabilities(request, { extensions: { x: {} } }, { extensions })).toBeUndefined();
  });

  test("an error is named as in the protocol, or numbered", () => {
    const response = toErrorResponse(call, { code: "resourceNotFound", message: "gone", data: { uri: "a:b" } });
    expect(response).toBeInstanceOf(schema.JSONRPCErrorResponse);
    expect(response.toJSON()).toEqual({
      jsonrpc: "2.0",
      id: 7,
      error: { code: protocol.errorCodes.resourceNotFound, message: "gone", data: { uri: "a:b" } },
    });
    expect(toErrorResponse(undefined, { code: 0, message: "" }).toJSON()).toEqual({
      jsonrpc: "2.0",
      error: { code: 0, message: "" },
    });
    for (const code of ["notFound", "toString", "__proto__", undefined])
      expect(() => toErrorResponse(call, { code, message: "" })).toThrow(invalidArgument);
    expect(() => toErrorResponse(new Error("mine"))).toThrow(invalidArgument);
    expect(() => toErrorResponse(call, { code: 0.5, message: "" })).toThrow("/error/code");
  });

  test("a notification or a response gets no error", () => {
    for (const message of [{ method: "notifications/cancelled" }, { id: 1, result: {} }])
      expect(toErrorResponse(message, { code: "internal", message: "" })).toBeUndefined();
  });

  test.each([
    [form, undefined, { elicitation: { form: {} } }],
    [form, { elicitation: {} }, undefined],
    [form, { elicitation: { url: {} } }, { elicitation: { form: {} } }],
    [form, { elicitation: { form: {}, url: {} } }, undefined],
    [link, { elicitation: {} }, { elicitation: { url: {} } }],
    [link, { elicitation: { url: {} } }, undefined],
    [sampling(), {}, { sampling: {} }],
    [sampling(), { sampling: {} }, undefined],
    [sampling({ tools: [] }), {}, { sampling: { tools: {} } }],
    [sampling({ toolChoice: {} }), { sampling: {} }, { sampling: { tools: {} } }],
    [sampling({ tools: [] }), { sampling: { tools: {} } }, undefined],
    [roots, { sampling: {} }, { roots: {} }],
    [roots, schema.ClientCapabilities.create({ roots: {} }), undefined],
    [{ method: "elicitation/create", params: 5 }, { elicitation: null }, { elicitation: { form: {} } }],
    [
      [form, link, sampling({ tools: [] }), sampling(), roots],
      { roots: {} },
      { elicitation: { form: {}, url: {} }, sampling: { tools: {} } },
    ],
    [[], {}, undefined],
  ])("%j with the capabilities %j lacks %j", (question, declared, missing) => {
    expect(missingCapabilities(question, declared)).toEqual(missing);
  });

  test("what is no question has no verdict on capabilities", () => {
    expect(() => missingCapabilities({ method: "elicit" }, {})).toThrow(schema.UnavailableError);
    for (const wrong of [{ message: "Sign in" }, [null], undefined])
      expect(() => missingCapabilities(wrong, {})).toThrow("takes a request");
  });

  test("questions may come by key, as in inputRequests", () => {
    const questions = { who: form, method: { method: "roots/list" } };
    expect(missingCapabilities(questions, {})).toEqual({ elicitation: { form: {} }, roots: {} });
  });

  test("declaredVersion reads text and bytes", () => {
    const text = stringify(newer.createRequest("tools/list", {}, { id: 1 }));
    for (const input of [text, Buffer.from(`\ufeff${text}`)]) expect(schema.declaredVersion(input)).toBe("2026-07-28");
    expect(schema.declaredVersion(text.slice(0, -1))).toBeUndefined();
  });
});

describe("what a client says of itself", () => {
  const options = { id: 1, clientInfo: info, capabilities: { roots: {} } };

  test("is in every request of 2026-07-28, unless the params have their own", () => {
    expect(newer.createRequest("tools/list", {}, options).params._meta.toJSON()).toEqual({
      [keys.protocolVersion]: "2026-07-28",
      [keys.clientCapabilities]: { roots: {} },
      [keys.clientInfo]: info,
    });
    const own = newer.createRequest("tools/list", { _meta: { [keys.clientCapabilities]: {} } }, options);
    expect(own.params._meta[keys.clientCapabilities].toJSON()).toEqual({});
    expect(() => newer.createRequest("tools/list", {}, { id: 1, clientInfo: {} })).toThrow("clientInfo/name");
  });

  test("is in the handshake alone in 2025-11-25", () => {
    expect(older.stringify(older.createRequest("ping", undefined, options))).toBe(
      '{"jsonrpc":"2.0","id":1,"method":"ping"}',
    );
    expect(older.createRequest("tools/call", { name: "a" }, options).params.toJSON()).toEqual({ name: "a" });
    expect(older.createRequest("initialize", {}, options).params.toJSON()).toEqual({
      protocolVersion: "2025-11-25",
      capabilities: { roots: {} },
      clientInfo: info,
    });
  });
});

describe("serverInfo", () => {
  const options = { serverInfo: info };

  test("joins the _meta of any result of 2026-07-28", () => {
    const { result } = newer.toResultResponse(call, { content: [], _meta: { "x/y": 1 } }, options);
    expect(result._meta.toJSON()).toEqual({ "x/y": 1, [keys.serverInfo]: info });
    const asking = newer.toResultResponse(call, newer.InputRequiredResult.create({ requestState: "s" }), options);
    expect(asking.result._meta[keys.serverInfo]).toBeInstanceOf(newer.Implementation);
    expect(() => newer.toResultResponse(call, { content: [] }, { serverInfo: {} })).toThrow("serverInfo/name");
  });

  test("keeps records shared, digits exact and a result's own", () => {
    const text = '{"resultType":"complete","content":[{"type":"text","text":""}],"n":9007199254740993}';
    const built = newer.CallToolResult.fromJson(text);
    const { result } = newer.toResultResponse(call, built, options);
    expect(result.content[0]).toBe(built.content[0]);
    expect(newer.stringify(result)).toContain("9007199254740993");
    expect(newer.stringify(built)).toBe(text);
    expect(newer.toResultResponse(call, result, { serverInfo: { name: "b", version: "" } }).result).toBe(result);
  });

  test("is in the handshake alone in 2025-11-25", () => {
    expect(older.toResultResponse(call, { content: [] }, options).result.toJSON()).toEqual({ content: [] });
    const answer = { protocolVersion: "2025-11-25", capabilities: {} };
    const { result } = older.toResultResponse({ id: 1, method: "initialize" }, answer, options);
    expect(result.serverInfo.toJSON()).toEqual(info);
  });
});

test("an error's data is held to what the revision says of its code", () => {
  expect(() => newer.toErrorResponse(call, { code: "missingCapability", message: "" })).toThrow("/error/data");
  const data = { requiredCapabilities: newer.missingCapabilities(form, {}) };
  expect(newer.toErrorResponse(call, { code: "missingCapability", message: "", data }).error.code).toBe(-32021);
  expect(() => older.toErrorResponse(call, { code: "missingCapability", message: "", data })).toThrow(invalidArgument);
});

test("the text of -32022 names the versions that its data offers", () => {
  const request = newer.createRequest("tools/list", { _meta: { [keys.protocolVersion]: "v999" } }, { id: 1 });
  const { error } = newer.safeDecodeMessage(request, { from: "client" });
  expect(newer.toErrorResponse(error, { supported: REVISIONS }).error.toJSON()).toEqual({
    code: -32022,
    message: 'unsupported protocol version "v999"; supported: 2025-11-25, 2026-07-28',
    data: { supported: REVISIONS, requested: "v999" },
  });
});

describe("toRetry", () => {
  const request = newer.createRequest(
    "tools/call",
    { name: "a", arguments: parseJson('{"n":9007199254740993}') },
    { id: 1, clientInfo: info, capabilities: { elicitation: {} } },
  );
  const asking = { resultType: "input_required", inputRequests: { who: form }, requestState: "s" };
  const who = { action: "accept", content: { name: "Ada" } };

  test("repeats the request with the answers and the state", () => {
    const retry = newer.toRetry(request, asking, { id: 2, inputResponses: { who } });
    expect(retry).toBeInstanceOf(newer.CallToolRequest);
    const params = { ...request.params.toJSON(), inputResponses: { who }, requestState: "s" };
    expect(retry.toJSON()).toEqual({ ...request.toJSON(), id: 2, params });
    expect(newer.stringify(retry)).toContain("9007199254740993");
  });

  test("carries nothing over from an earlier round", () => {
    const second = newer.toRetry(request, asking, { id: 2, inputResponses: { who } });
    const waiting = newer.toRetry(second, newer.InputRequiredResult.create({ requestState: "" }), { id: 3 });
    expect([waiting.params.requestState, waiting.params.has("inputResponses")]).toEqual(["", false]);
    const next = { resultType: "input_required", inputRequests: { where: roots } };
    const third = newer.toRetry(second, next, { id: 3, inputResponses: { who, where: { roots: [] } } });
    expect([Object.keys(third.params.inputResponses), third.params.has("requestState")]).toEqual([["where"], false]);
  });

  test.each([
    [undefined, "/params/inputResponses/who", "missing"],
    [{ who: { roots: [] } }, "/params/inputResponses/who/action", "missing"],
    [{ who: { action: "yes" } }, "/params/inputResponses/who/action", "wrong_value"],
  ])("holds %j to the questions", (inputResponses, pointer, code) => {
    expect(() => newer.toRetry(request, asking, { id: 2, inputResponses })).toThrow(
      expect.objectContaining({ issues: [expect.objectContaining({ pointer, code })] }),
    );
  });

  test("needs a new id, and a result that asks a request that can be asked", () => {
    expect(() => newer.toRetry(request, asking, { id: 1, inputResponses: { who } })).toThrow("a new id");
    expect(() => newer.toRetry(request, { resultType: "complete", content: [] }, { id: 2 })).toThrow(invalidArgument);
    expect(() => newer.toRetry({ id: 1, method: "tools/list" }, asking, { id: 2 })).toThrow("/resultType");
  });
});

test("an extension's records may come from another copy of core", async () => {
  const core = await import("../../core/dist/codegen.js?copy");
  const Echo = core.interpretedRecord("2026-07-28", "Echo", () => core.object({ text: core.string }));
  const requests = { "x/y": { from: "client", resultRecord: Echo } };
  const extensions = [newer.defineExtension({ id: "x", requests })];
  expect(core.ValidationError).not.toBe(newer.ValidationError);
  expect(newer.toResultResponse({ id: 1, method: "x/y" }, { text: "a" }, { extensions }).result).toBeInstanceOf(Echo);
});

test("an extension names errors of its own", () => {
  const extensions = [newer.defineExtension({ id: "x", errorCodes: { busy: 4000 } })];
  expect(newer.toErrorResponse(call, { code: "busy", message: "" }, { extensions }).error.code).toBe(4000);
});

test("a value that is not JSON is named by its exact pointer", () => {
  const { error } = newer.JSONValue.safeFromValue({ "a\nb/c": [NaN] });
  expect([error.pointer, error.message]).toEqual(["/a\nb~1c/0", "/a\\u000ab~1c/0: NaN is not JSON"]);
});

test("an extension's request needs the capability that the extension names for it", () => {
  const requests = { "x/y": { from: "server", capability: ["extensions", "x", "y"] } };
  const options = { extensions: [older.defineExtension({ id: "x", requests })] };
  const missing = older.missingCapabilities({ method: "x/y" }, { extensions: { x: {} } }, options);
  expect(missing).toEqual({ extensions: { x: { y: {} } } });
});
