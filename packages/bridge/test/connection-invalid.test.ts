import { parseJson, stringify } from "@mcp-schema/core";
import { describe, expect, test } from "vitest";
import {
  Conversation,
  cancel,
  discovered,
  failure,
  hints,
  initialized,
  key,
  NEW,
  OLD,
  openDown,
  openSame,
  openUp,
  request,
  response,
  stateless,
  text,
  typed,
} from "./conversation.js";
import { plain } from "./support.js";

const GOOD = { name: "good", inputSchema: { type: "object" } };
const UNTYPED = { name: "untyped", inputSchema: {} };
const optional = { anyOf: [{ type: "string" }, { type: "null" }], default: null };
const PYTHON_FORM = { message: "Who?", requestedSchema: { type: "object", properties: { nickname: optional } } };

describe.each([
  { client: OLD, server: NEW, open: openUp },
  { client: NEW, server: OLD, open: openDown },
  { client: OLD, server: OLD, open: (options) => openSame(OLD, options) },
  { client: NEW, server: NEW, open: (options) => openSame(NEW, options) },
])("passing invalid messages between a $client client and a $server server", ({ client, server, open }) => {
  const ask = client === NEW ? stateless : request;
  const resultOf = (fields, extra = {}) => (server === NEW ? typed({ ...fields, ...extra }) : fields);
  function answered(method, result, options = {}) {
    const talk = open({ invalid: "pass", ...options });
    const [sent] = talk.client(ask(1, method, { name: "t" })).toServer;
    return talk.server(response(sent.id, result));
  }

  test("a list with bad tools arrives whole, converted, with one change that names the first fault", () => {
    const tools = [GOOD, UNTYPED, null, 7];
    const { toClient, changes } = answered("tools/list", resultOf({ tools }, hints));
    expect(toClient).toEqual([response(1, client === NEW ? typed({ tools, ...hints }) : { tools })]);
    expect(changes.filter(({ cause }) => cause !== "conversion")).toEqual([
      {
        cause: "invalid",
        kind: "kept",
        pointer: "/result/tools/1/inputSchema/type",
        reason: expect.stringContaining("inputSchema"),
      },
    ]);
  });

  test.each(["pass", "refuse"])("repair mends or drops a listed tool, before it would %s", (invalid) => {
    const listing = resultOf({ tools: [UNTYPED, { name: "bare" }, GOOD] }, hints);
    const { toClient, notes } = answered("tools/list", listing, { invalid, repair: { dropInvalidItems: "listings" } });
    expect(toClient[0].result.tools).toEqual([{ ...GOOD, name: "untyped" }, GOOD]);
    expect(notes).toEqual(["repair /result/tools/0/inputSchema/type", "repair /result/tools/1"]);
  });

  test("what repair cannot mend goes on beside what it can, and no content is dropped", () => {
    const result = resultOf({ content: [{ type: "video" }], isError: null });
    const { toClient, notes } = answered("tools/call", result, { repair: { dropInvalidItems: "listings" } });
    expect(toClient[0].result.content).toEqual([{ type: "video" }]);
    expect(toClient[0].result).not.toHaveProperty("isError");
    expect(notes).toEqual(["repair /result/isError", "invalid /result/content/0/type"]);
  });

  test("an invalid request goes on with its digits, and its answer comes back", () => {
    const { bridge } = open({ invalid: "pass" });
    const line = JSON.stringify(ask(1, "tools/call", { name: 5, n: "N" })).replace('"N"', "12345678901234567890");
    const [sent] = bridge.fromClient(line).toServer;
    expect(stringify(sent)).toContain('"name":5,"n":12345678901234567890');
    expect(sent.params._meta?.[key("protocolVersion")]).toBe(server === NEW ? NEW : undefined);
    if (client === server) expect(parseJson(stringify(sent))).toEqual(parseJson(line));
    expect(plain(bridge.fromServer(failure(sent.id, -32602)).toClient)).toEqual([failure(1, -32602)]);
  });

  test("a form that the schema forbids is asked and answered", () => {
    const talk = open({ invalid: "pass" });
    const [sent] = talk.client(ask(1, "tools/call", { name: "t" })).toServer;
    const question = { method: "elicitation/create", params: PYTHON_FORM };
    const [asked] = talk.server(
      server === NEW
        ? response(sent.id, typed({ resultType: "input_required", inputRequests: { question } }))
        : { jsonrpc: "2.0", id: 8, ...question },
    ).toClient;
    const { inputRequests, requestState } = { ...asked.result };
    const [[name, { params }]] = Object.entries(inputRequests ?? { asked });
    expect(params).toEqual(PYTHON_FORM);
    const answer = { action: "accept", content: { nickname: null } };
    const { toServer } = talk.client(
      client === NEW
        ? stateless(2, "tools/call", { name: "t", inputResponses: { [name]: answer }, requestState })
        : response(asked.id, answer),
    );
    expect(toServer).toMatchObject([
      server === NEW ? { params: { inputResponses: { question: answer } } } : { id: 8, result: answer },
    ]);
  });

  test("an invalid cancellation still cancels", () => {
    const talk = open({ invalid: "pass" });
    const [sent] = talk.client(ask(1, "tools/call", { name: "t" })).toServer;
    expect(talk.client(cancel(1, null)).toServer).toMatchObject([{ params: { requestId: sent.id } }]);
    expect(talk.bridge.size).toBe(0);
  });

  test("an answer whose id has become a string finds its request", () => {
    const talk = open({ invalid: "pass" });
    const [sent] = talk.client(ask(1, "tools/call", { name: "t" })).toServer;
    expect(talk.server(response(`${sent.id}`, resultOf(text("a")))).toClient).toMatchObject([
      { id: 1, result: text("a") },
    ]);
  });

  test.each([
    (id) => response(id, null),
    (id) => ({ id, result: resultOf(text("a")) }),
    (id) => ({ jsonrpc: "2.0", id, error: "no" }),
  ])("an answer with no sound envelope fails its request (%#)", (answer) => {
    const talk = open({ invalid: "pass" });
    const [sent] = talk.client(ask(1, "tools/call", { name: "t" })).toServer;
    expect(talk.server(answer(sent.id))).toMatchObject({
      toClient: [{ id: 1, error: { code: -32603 } }],
      notes: ["loss"],
    });
  });

  test("a method that goes the wrong way is passed on only where it need not be converted", () => {
    const { toClient, toServer } = open({ invalid: "pass" }).client(ask(1, "roots/list"));
    expect([toServer.length, toClient[0]?.error.code]).toEqual(client === server ? [1, undefined] : [0, -32601]);
  });
});

describe("a tool that only the client's revision forbids", () => {
  const odd = { name: "odd", inputSchema: { type: "object", required: "a" } };
  function listed(options) {
    const talk = openUp(options);
    const [sent] = talk.client(request(1, "tools/list")).toServer;
    return talk.server(response(sent.id, typed({ tools: [GOOD, odd], ...hints })));
  }

  test.each([
    [{ invalid: "pass" }, [GOOD, odd], ["invalid"]],
    [{ repair: { dropInvalidItems: "listings" } }, [GOOD], ["repair /result/tools/1"]],
    [{}, undefined, ["loss"]],
  ])("with %j", (options, tools, notes) => {
    const step = listed(options);
    expect([step.toClient[0].result?.tools, step.notes]).toEqual([tools, notes]);
  });
});

describe("an invalid opening", () => {
  const nameOnly = { name: "sloppy" };

  test.each([{ protocolVersion: OLD, capabilities: [], clientInfo: nameOnly }, { capabilities: null }, undefined])(
    "initialize with %j opens a 2026-07-28 server",
    (params) => {
      const talk = new Conversation({ client: OLD, server: NEW, invalid: "pass" });
      const [discover] = talk.client(request(0, "initialize", params)).toServer;
      const { toClient } = talk.server(
        response(discover.id, { ...discovered(), ttlMs: undefined, capabilities: null }),
      );
      expect(toClient).toMatchObject([{ id: 0, result: { protocolVersion: OLD, capabilities: {} } }]);
      expect(talk.client(request(1, "logging/setLevel", { level: "loud" })).toClient[0].error.code).toBe(-32602);
      expect(talk.client(request(2, "tools/list")).toServer[0].params._meta[key("clientInfo")]).toEqual(
        params?.clientInfo,
      );
    },
  );

  test.each([{ ...initialized(), serverInfo: nameOnly }, { capabilities: [] }, {}])(
    "a handshake that is answered with %j serves a 2026-07-28 client",
    (result) => {
      const talk = new Conversation({ client: NEW, server: OLD, invalid: "pass" });
      const [handshake] = talk.client(request(1, "tools/call", { name: "t" })).toServer;
      const [, sent] = talk.server(response(handshake.id, result)).toServer;
      expect(talk.server(response(sent.id, text("a"))).toClient).toMatchObject([{ id: 1, result: text("a") }]);
    },
  );
});
