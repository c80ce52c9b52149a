import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as older from "@mcp-schema/2025-11-25";
import { createBridge, detectClientRevision, detectServerRevision, serverProbe } from "@mcp-schema/bridge";
import { stringify } from "@mcp-schema/core";
import { describe, expect, test } from "vitest";
import {
  Conversation,
  cancel,
  clientInfo,
  discovered,
  failure,
  form,
  hints,
  initialize,
  key,
  NEW,
  nested,
  notification,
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

describe.each([
  { client: OLD, server: NEW, open: openUp },
  { client: NEW, server: OLD, open: openDown },
  { client: OLD, server: OLD, open: (options?) => openSame(OLD, options) },
  { client: NEW, server: NEW, open: (options?) => openSame(NEW, options) },
])("a $client client and a $server server", ({ client, server, open }) => {
  const ask = client === NEW ? stateless : request;
  const resultOf = server === NEW ? typed : (fields) => fields;
  const call = (talk, id) => talk.client(ask(id, "tools/call", { name: "t" })).toServer[0];

  test("300 calls, answered in reverse, each get their own result", () => {
    const talk = open();
    const ids = Array.from({ length: 150 }, (_, id) => [id, `${id}`]).flat();
    const sent = ids.map((id) => [id, call(talk, id)]);
    expect(talk.bridge.unanswered).toBe(300);
    for (const [id, { id: serverId }] of sent.reverse()) {
      const result = text(`${typeof id} ${id}`);
      expect(talk.server(response(serverId, resultOf(result)))).toMatchObject({
        toClient: [{ id, result }],
        related: [id],
      });
    }
    talk.expectSettled();
  });

  test("text and bytes go in, concrete records come out, and digits and awkward keys survive", () => {
    const { bridge } = open();
    const data = '{"n":12345678901234567890,"__proto__":1,"with":2}';
    const line = JSON.stringify(ask(1, "tools/call", { name: "t", arguments: "DATA" })).replace('"DATA"', data);
    const [sent] = bridge.fromClient(new TextEncoder().encode(line)).toServer;
    expect([sent.constructor.name, stringify(sent)]).toEqual(["CallToolRequest", expect.stringContaining(data)]);
    const answer = JSON.stringify(response(sent.id, resultOf({ content: [], DATA: 0 }))).replace(
      '"DATA":0',
      data.slice(1, -1),
    );
    const [{ result }] = bridge.fromServer(answer).toClient;
    expect([result.constructor.name, stringify(result)]).toEqual([
      "CallToolResult",
      expect.stringContaining(data.slice(1, -1)),
    ]);
  });

  test.each([
    ["{", undefined, -32700],
    ["[]", undefined, -32600],
    [ask(1, "x/y", {}), 1, -32601],
    [ask(1, "tools/call", {}), 1, -32602],
  ])("the client's %j earns the client an error", (message, id, code) => {
    const { toClient, toServer, notes } = open({ extensions: false }).client(message);
    expect([toClient.length, toClient[0].id, toClient[0].error.code, toServer, notes]).toEqual([
      1,
      id,
      code,
      [],
      ["loss"],
    ]);
  });

  test.each([
    ["client", notification("cancelled", { requestId: {} })],
    ["client", response(99, typed({}))],
    ["server", "Listening on stdio"],
    ["server", { level: "info" }],
    ["server", notification("message", {})],
    ["server", response(99, typed({}))],
  ])("the %s's %j is reported, and answered by nothing", (side, message) => {
    const { toClient, toServer, notes } = open()[side](message);
    expect([toClient, toServer, notes.length]).toEqual([[], [], 1]);
  });

  test("a server's bad request is answered if its revision has requests", () => {
    const { toClient, toServer } = open().server(request(5, "elicitation/create", {}));
    expect(toClient).toEqual([]);
    expect(toServer).toMatchObject(server === OLD ? [{ id: 5, error: { code: -32602 } }] : []);
  });

  test.each([
    (id) => response(id, resultOf({ content: "a" })),
    (id) => response(id, null),
    (id) => ({ jsonrpc: "2.0", id }),
    (id) => ({ id, result: resultOf(text("a")) }),
    (id) => ({ jsonrpc: "2.0", id, error: "no" }),
  ])("a bad response ends its request (%#)", (answer) => {
    const talk = open();
    const step = talk.server(answer(call(talk, 1).id));
    expect(step).toMatchObject({ toClient: [{ id: 1, error: { code: -32603 } }], toServer: [], notes: ["loss"] });
    talk.expectSettled();
  });

  test.each([
    ["NaN, with the id first", (id) => `{"jsonrpc": "2.0", "id": ${id}, "result": {"id": 9, "x": NaN}}`],
    ["NaN, with the id last", (id) => `{"result":{"x":NaN,"id":9},"jsonrpc":"2.0","id":${id}}`],
    ["no end", (id) => `{"id":${id},"jsonrpc":"2.0","error":{"code":1,"mess`],
    ["Latin-1", (id) => Buffer.from(JSON.stringify(response(id, resultOf(text("é")))), "latin1")],
    ["too many bytes", (id) => Buffer.from(JSON.stringify({ result: text("é".repeat(999)), id, jsonrpc: "2.0" }))],
  ])("an unreadable response (%s) ends its request and no other", (_, answer) => {
    const talk = open({ maxBytes: 1000 });
    call(talk, 9);
    const { toClient, toServer } = talk.bridge.fromServer(answer(call(talk, 1).id));
    expect([plain(toClient), toServer]).toMatchObject([[{ id: 1, error: { code: -32603 } }], []]);
    expect(talk.bridge.unanswered).toBe(1);
  });

  test("unreadable text that is no response ends nothing", () => {
    const talk = open();
    const { id } = call(talk, 1);
    for (const line of [
      `{"jsonrpc":"2.0","id":${id},"method":"ping","params":{"result":NaN}}`,
      `{"method":"ping","params":{"x":NaN},"jsonrpc":"2.0","id":${id}}`,
      `sent {"jsonrpc":"2.0","id":${id},"result":{}}`,
    ]) {
      expect(talk.server(line, { relatedRequestId: id })).toMatchObject({ toClient: [], notes: ["loss"] });
    }
    const cut = talk.server('{"result":{"content":[', { relatedRequestId: id });
    expect(cut.toClient).toMatchObject([{ id: 1, error: { code: -32603 } }]);
  });

  test("a raised maxDepth holds for all that the bridge rewrites", () => {
    const { bridge } = open({ maxDepth: 700 });
    const deep = nested(600);
    const params = { name: "t", arguments: { deep } };
    const _meta = { progressToken: 1, deep };
    const first =
      client === NEW ? stateless(1, "tools/call", params, _meta) : request(1, "tools/call", { ...params, _meta });
    const [sent] = bridge.fromClient(first).toServer;
    const progress = notification("progress", { progressToken: 1, progress: 1, _meta: { deep } });
    expect(bridge.fromServer(progress).toClient).toHaveLength(1);
    const [answer] = bridge.fromServer(response(sent.id, resultOf({ content: [], deep }))).toClient;
    expect(answer.result.get("deep")).toHaveLength(1);
  });

  test("an error with no id ends the request in whose HTTP response it came", () => {
    const talk = open();
    const [a, b] = [call(talk, 1), call(talk, 2)];
    const stray = talk.server(failure(null, -32700));
    expect(stray).toMatchObject(client === server ? { toClient: [{ error: {} }] } : { toClient: [], notes: ["loss"] });
    expect(talk.server(failure(null, -32700), { relatedRequestId: a.id }).toClient).toEqual([failure(1, -32700)]);
    expect(talk.server({ error: "bad gateway" }, { relatedRequestId: b.id }).toClient).toMatchObject([
      { id: 2, error: {} },
    ]);
    expect(talk.bridge.size).toBe(0);
  });

  test("an id that is in use, or a request past the limit, is refused and harms no open call", () => {
    const talk = open({ maxOpenCalls: 2 });
    const first = call(talk, 1);
    expect(talk.client(ask(1, "tools/list"))).toMatchObject({
      toClient: [{ id: 1, error: { code: -32600 } }],
      toServer: [],
    });
    call(talk, 2);
    expect(talk.client(ask(3, "tools/list")).toClient[0].error.message).toMatch("maxOpenCalls is 2");
    expect(talk.server(response(first.id, resultOf(text("a")))).toClient).toMatchObject([{ id: 1, result: text("a") }]);
    expect(call(talk, 4).method).toBe("tools/call");
  });

  test("the parse limits apply", () => {
    const line = JSON.stringify(ask(1, "tools/call", { name: "t".repeat(2000) }));
    expect(open({ maxBytes: 1000 }).client(line).toClient[0].error.message).toMatch("maxBytes");
  });

  test("a cancellation reaches the server, and releases the call", () => {
    const talk = open();
    const [sent] = talk.client(ask(7, "tools/call", { name: "t", _meta: { progressToken: 1 } })).toServer;
    expect(talk.client(cancel(7, "bored"))).toMatchObject({ toClient: [], toServer: [cancel(sent.id, "bored")] });
    talk.expectSettled();
  });

  test("close answers and cancels what is open, with the reason, and refuses what comes later", () => {
    const talk = open();
    const [asking, waiting] = [call(talk, 1), call(talk, 2)];
    const question = form("a");
    talk.server(
      server === NEW
        ? response(asking.id, typed({ resultType: "input_required", inputRequests: { question } }))
        : request(8, question.method, question.params),
    );
    const { toClient, toServer } = talk.close("the server\nexited");
    expect(toClient).toContainEqual(failure(2, -32603, "the server exited"));
    expect(toClient.filter(({ error }) => error)).toHaveLength(client === OLD ? 2 : 1);
    expect(toClient.filter(({ method }) => method)).toHaveLength(client === OLD ? 1 : 0);
    expect(toServer).toContainEqual(cancel(waiting.id, "the server\nexited"));
    expect(toServer.filter(({ error }) => error)).toMatchObject(server === OLD ? [{ id: 8 }] : []);
    talk.expectSettled();

    expect(talk.close("again")).toMatchObject({ toClient: [], toServer: [], changes: [] });
    expect(talk.client(ask(3, "tools/list")).toClient).toEqual([failure(3, -32603, "the server exited")]);
    expect(talk.server(notification("tools/list_changed"))).toMatchObject({ toClient: [], notes: ["unwanted"] });
  });

  test("close does not cancel a handshake", () => {
    const talk = new Conversation({ client, server });
    talk.client(client === OLD ? initialize(1) : stateless(1, "server/discover"));
    const { toClient, toServer } = talk.close();
    expect([toClient.length, toServer.length]).toEqual([1, server === OLD ? 0 : 1]);
    talk.expectSettled();
  });

  test("repair is off by default, and lists what it mends", () => {
    const sloppy = { tools: [{ name: "t", title: null, inputSchema: { type: "object" } }, { name: "broken" }] };
    const listWith = (repair) => {
      const talk = open({ repair });
      return talk.server({ ...response(talk.client(ask(1, "tools/list")).toServer[0].id, sloppy), error: null });
    };
    for (const repair of [undefined, true])
      expect(listWith(repair)).toMatchObject({ toClient: [{ error: {} }], notes: ["loss"] });
    const { toClient, notes } = listWith({ dropInvalidItems: true });
    expect(toClient[0].result.tools).toHaveLength(1);
    const missing = server === NEW ? ["cacheScope", "resultType", "ttlMs"] : [];
    const mended = [...missing, "tools/0/title", "tools/1"].map((at) => `repair /result/${at}`);
    expect(notes.sort()).toEqual(["repair /error", ...mended].sort());
  });

  test("repair mends requests and errors too", () => {
    const talk = open({ repair: true });
    const { toServer, notes } = talk.client(ask(1, "tools/call", { name: "t", arguments: [] }));
    expect([toServer[0].params.arguments, notes]).toEqual([{}, ["repair /params/arguments"]]);
    expect(talk.server({ ...failure(toServer[0].id, 5), result: null })).toMatchObject({
      toClient: [{ id: 1, error: { code: 5 } }],
      notes: ["repair /result"],
    });
  });
});

test("repair reads a result with no type as a question if it asks one", () => {
  const talk = openUp({ repair: true });
  const [sent] = talk.client(request(1, "tools/call", { name: "t" })).toServer;
  const { toClient, notes } = talk.server(response(sent.id, { inputRequests: { a: form("a") } }));
  expect([toClient[0].method, notes]).toEqual(["elicitation/create", ["repair /result/resultType"]]);
});

describe("between equal revisions", () => {
  test.each(["skills/list", "events/poll"])("an extension's %s and its result cross by default", (method) => {
    const talk = openSame(NEW, {});
    expect(talk.client(stateless(1, method)).toServer).toEqual([stateless(1, method)]);
    expect(talk.server(response(1, typed({ x: 1 })))).toMatchObject({ toClient: [{ result: { x: 1 } }], notes: [] });
  });

  test("both sides may use one id at once", () => {
    const talk = openSame(OLD, {});
    talk.client(request(1, "tools/call", { name: "t", _meta: { progressToken: "p" } }));
    expect(talk.server(request(1, "roots/list"), { relatedRequestId: 1 })).toMatchObject({
      toClient: [request(1, "roots/list")].map(plain),
      related: [1],
    });
    expect(talk.server(notification("progress", { progressToken: "p", progress: 1 })).related).toEqual([1]);
    expect(talk.server(cancel(1))).toMatchObject({ toClient: [plain(cancel(1))], related: [1] });
    expect(talk.server(response(1, text("a"))).toClient).toEqual([response(1, text("a"))]);
    talk.expectSettled();
  });

  test("a server ends a subscription by cancelling it, but no other request", () => {
    const talk = openSame(NEW, {});
    const _meta = { [key("subscriptionId")]: "s" };
    talk.client(stateless("s", "subscriptions/listen", { notifications: {} }));
    talk.client(stateless(1, "tools/list"));
    expect(talk.server(notification("subscriptions/acknowledged", { notifications: {}, _meta })).related).toEqual([
      "s",
    ]);
    expect(talk.server(cancel("s")).toClient).toEqual([cancel("s")]);
    talk.server(cancel(1));
    expect(talk.server(response(1, typed({ tools: [], ...hints }))).toClient).toHaveLength(1);
    expect(talk.bridge.size).toBe(0);
  });

  test("close does not cancel a request that runs as a task", () => {
    const talk = openSame(OLD, {});
    talk.client(request(1, "tools/call", { name: "t", task: {} }));
    expect(talk.close()).toMatchObject({ toClient: [{ id: 1, error: {} }], toServer: [] });
  });

  test("a client's error with no id goes on only where a client may respond", () => {
    expect(openSame(OLD, {}).client(failure(undefined, -32700)).toServer).toHaveLength(1);
    expect(openSame(NEW, {}).client(failure(undefined, -32700)).toServer).toHaveLength(0);
  });

  const data = process.env.MCP_SCHEMA_DATA;
  test.skipIf(!data).each([OLD, NEW])("recorded %s traffic passes as it is", (revision) => {
    const folder = join(data, "traffic", revision);
    let passed = 0;
    for (const file of readdirSync(folder).filter((name) => !name.startsWith("http-rejections"))) {
      const bridge = createBridge({ client: revision, server: revision, extensions: true });
      for (const line of readFileSync(join(folder, file), "utf8").trim().split("\n")) {
        const { from, message, inResponseTo } = JSON.parse(line);
        if (inResponseTo) continue;
        const step = from === "client" ? bridge.fromClient(message) : bridge.fromServer(message);
        if (step.changes[0]?.cause === "unwanted") continue;
        expect(plain(from === "client" ? step.toServer : step.toClient), file).toEqual([message]);
        passed++;
      }
    }
    expect(passed).toBeGreaterThan(100);
  });
});

test.each([
  [{ client: "2025-06-18", server: NEW }, "unsupported_revision"],
  [undefined, "unsupported_revision"],
  [{ client: OLD, server: NEW, maxOpenCalls: 0 }, "invalid_argument"],
  [{ client: OLD, server: NEW, maxRounds: -1 }, "invalid_argument"],
  [{ client: OLD, server: NEW, versions: {} }, "invalid_argument"],
  [{ client: OLD, server: NEW, invalid: "ignore" }, "invalid_argument"],
  [{ client: NEW, server: NEW, extensions: [older.defineExtension({ id: "a.b/c" })] }, "invalid_argument"],
])("the options %j are the caller's fault", (options, code) => {
  expect(() => createBridge(options)).toThrow(expect.objectContaining({ code }));
});

describe("finding a side's revision", () => {
  test.each([
    [initialize(0, {}, NEW), OLD],
    [request(1, "ping"), OLD],
    [JSON.stringify(stateless(1, "tools/list")), NEW],
    [request(1, "server/discover"), NEW],
    [notification("initialized"), undefined],
    ["{", undefined],
  ])("a client that opens with %j speaks %s", (message, revision) => {
    expect(detectClientRevision(message)).toBe(revision);
  });

  test.each([
    [response(1, discovered()), NEW],
    [response(1, { supportedVersions: [OLD, NEW] }), NEW],
    [failure(1, -32022, "no", { supported: ["2030-01-01"] }), NEW],
    [failure(1, -32022, "no", { supported: [OLD] }), OLD],
    [failure(1, -32020), NEW],
    [failure(1, -32602, "no", { supported: ["2024-11-05"] }), OLD],
    [failure(1, -32601), OLD],
    [response(1, {}), OLD],
    [undefined, OLD],
  ])("a server that answers the probe with %j speaks %s", (answer, revision) => {
    expect(detectServerRevision(answer)).toBe(revision);
  });

  test("the probe is a request of 2026-07-28", () => {
    const probe = serverProbe(clientInfo);
    expect(plain(probe)).toEqual(stateless(probe.id, "server/discover", {}, { [key("clientCapabilities")]: {} }));
  });
});
