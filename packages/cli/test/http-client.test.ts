import dns from "node:dns";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { brotliCompressSync, createGzip, gzipSync } from "node:zlib";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { HttpConnection } from "../src/connection/http/connection.js";
import { request as httpRequest } from "../src/connection/http/request.js";
import { targetOf } from "../src/connection/target.js";
import { handshake, meta, notification, OLD, refusal, request, response } from "./helpers.js";
import { PATIENT } from "./processes.js";
import { clockControl, startClock } from "./servers/clock.js";
import { serve } from "./servers/index.js";

vi.mock("../src/connection/wait.js", async (original) => ({
  ...(await original()),
  sleep: (await import("./servers/clock.js")).sleep,
}));
beforeEach(() => startClock());

const SSE = { "Content-Type": "text/event-stream" };
const JSON_TYPE = { "Content-Type": "application/json" };
const CHANGED = notification("notifications/tools/list_changed");
const event = (message) => `data: ${JSON.stringify(message)}\n\n`;
const json = (reply, message, status = 200) => reply.writeHead(status, JSON_TYPE).end(JSON.stringify(message));
const gaps = (times) => times.slice(1).map((time, index) => time - times[index]);
const until = (check) => vi.waitFor(check, { ...PATIENT, interval: 5 });

/** A client that keeps every outcome, so that a second one for a request shows. */
function connect(url, header = []) {
  const waiting = new Map();
  const client = { outcomes: [], others: [], notes: [], room: undefined };
  const settle = (id, outcome) => client.outcomes.push(id) && waiting.get(id)?.(outcome);
  const connection = new HttpConnection(targetOf([], { url, header }), {
    sent() {},
    received({ message }) {
      if (message.method) client.others.push(message);
      else settle(message.id, message);
      return client.room;
    },
    failed: ({ requestId }, failure) => requestId === undefined || settle(requestId, { failure }),
    note: (text) => client.notes.push(text),
  });
  onTestFinished(() => connection.close());
  let lastId = 0;
  return Object.assign(client, {
    send: (message) => connection.send(message),
    ask(method, params = {}) {
      void connection.send(request(++lastId, method, params));
      return new Promise((resolve) => waiting.set(lastId, resolve));
    },
  });
}

/** A server whose sessions are s1, s2 and so on, and its client. `handle` may answer, and then gives a truthy value. */
async function openSession(handle) {
  const seen = [];
  let sessions = 0;
  const url = await serve((incoming, reply, message) => {
    const session = incoming.headers["mcp-session-id"];
    const method = message ? message.method : incoming.method;
    seen.push({ session, method, params: message?.params, time: Date.now() });
    if (handle({ session, method, id: message?.id, headers: incoming.headers }, reply)) return;
    if (method === "initialize") reply.setHeader("Mcp-Session-Id", `s${++sessions}`);
    if (!message) reply.writeHead(405).end();
    else if (message.id === undefined || !method) reply.writeHead(202).end();
    else json(reply, response(message.id, method === "initialize" ? { protocolVersion: OLD } : { session }));
  });
  const client = connect(url);
  void client.ask("initialize", handshake()[0].message.params);
  await client.send(notification("notifications/initialized"));
  return Object.assign(client, { seen, all: (method) => seen.filter((each) => each.method === method) });
}

describe("an expired session", () => {
  const unknownSession = { jsonrpc: "2.0", id: null, error: { code: -32000, message: "No valid session ID" } };

  test.each([
    ["404", (reply) => reply.writeHead(404).end()],
    [
      "404 with an error",
      (reply, id) => json(reply, { id, jsonrpc: "2.0", error: { code: -32602, message: "No session" } }, 404),
    ],
    ["404 with an error that does not name it", (reply, id) => json(reply, refusal(id, -32600), 404)],
    ["a 400 that names it", (reply) => json(reply, unknownSession, 400)],
    ["such a 400 under the call's id", (reply, id) => json(reply, { ...unknownSession, id }, 400)],
  ])("is replaced once after %s, with its subscriptions and log level", async (_name, refuse) => {
    const client = await openSession(
      ({ session, method, id }, reply) => session === "s1" && method === "tools/call" && refuse(reply, id),
    );
    await client.ask("logging/setLevel", { level: "error" });
    await client.ask("logging/setLevel", { level: "debug" });
    for (const uri of ["a://kept", "a://dropped"]) await client.ask("resources/subscribe", { uri });
    await client.ask("resources/unsubscribe", { uri: "a://dropped" });
    const answers = await Promise.all([1, 2, 3].map(() => client.ask("tools/call")));
    expect(answers.map(({ result }) => result)).toEqual(Array(3).fill({ session: "s2" }));
    expect(client.all("initialize")).toMatchObject(
      Array(2).fill({ session: undefined, params: handshake()[0].message.params }),
    );
    expect(client.seen.filter(({ session, method }) => session === "s2" && method !== "GET")).toMatchObject([
      { method: "notifications/initialized" },
      { method: "logging/setLevel", params: { level: "debug" } },
      { method: "resources/subscribe", params: { uri: "a://kept" } },
      ...Array(3).fill({ method: "tools/call" }),
    ]);
    expect([client.notes, client.outcomes.length]).toEqual([[expect.stringMatching(/expired.*gone/)], 9]);
  });

  test.each([
    ["a bare 400", (reply) => reply.writeHead(400).end("Server not initialized")],
    ["a 400 under the request's id", (reply, id) => json(reply, refusal(id, -32602), 400)],
    ["a 404 under the request's id", (reply, id) => json(reply, refusal(id, -32603), 404)],
  ])("that gives %s to every request is replaced, and the call is not sent again", async (_name, refuse) => {
    const client = await openSession(({ session, id }, reply) => session === "s1" && id && refuse(reply, id));
    expect(await client.ask("tools/call")).not.toHaveProperty("result");
    await until(() => expect(client.notes).toEqual([expect.stringMatching(/expired.*gone/)]));
    expect([(await client.ask("tools/call")).result, client.all("tools/call").length]).toEqual([{ session: "s2" }, 2]);
  });

  test.each([
    ["answers", () => false],
    ["lacks", (reply, id) => json(reply, refusal(id, -32601), 404)],
  ])("is not taken for the cause of a 400 if the server %s ping", async (_name, ping) => {
    const client = await openSession(({ method, id }, reply) =>
      method === "ping" ? ping(reply, id) : method === "tools/call" && reply.writeHead(400).end(),
    );
    await client.ask("tools/call");
    expect([(await client.ask("tools/list")).result, client.notes]).toEqual([{ session: "s1" }, []]);
  });

  test("is found by its stream, and its open questions are withdrawn", async () => {
    let isOpen = false;
    const client = await openSession(({ session, method }, reply) => {
      if (method !== "GET") return false;
      if (session === "s2") return reply.writeHead(200, SSE).write(event(CHANGED));
      if (isOpen) return reply.writeHead(404).end();
      isOpen = true;
      return reply.writeHead(200, SSE).end(event(request(0, "roots/list")));
    });
    await until(() => expect(client.others).toHaveLength(3));
    expect(client.others).toMatchObject([{ id: 0 }, { params: { requestId: 0 } }, { method: CHANGED.method }]);
  });

  test("that cannot be replaced fails the call, and the next call tries again", async () => {
    let isDown = false;
    const client = await openSession(({ session, method }, reply) => {
      if (session === "s1" && method === "tools/call") return reply.writeHead(404).end();
      return isDown && reply.writeHead(500).end();
    });
    isDown = true;
    expect((await client.ask("tools/call")).failure.reason).toMatch(/expired, and no new one.*500/);
    isDown = false;
    expect((await client.ask("tools/call")).result).toEqual({ session: "s2" });
  });

  test.each([
    ["404 in the new session too", 2, (reply) => reply.writeHead(404).end()],
    ["another 400", 1, (reply) => reply.writeHead(400).end("Too long")],
    ["429", 1, (reply) => reply.writeHead(429, { "Retry-After": "1" }).end()],
    ["a 503 that names the session", 1, (reply) => reply.writeHead(503).end("No session store")],
    ["a dropped connection", 1, (reply) => reply.destroy()],
    ["a stream that ends", 1, (reply) => reply.writeHead(200, SSE).end("id: 1\ndata:\n\n")],
    [
      "the tool's own error about a session",
      1,
      (reply, id) => json(reply, { ...refusal(id, 0), error: { code: -32602, message: "No such session" } }, 400),
    ],
  ])("a call that meets %s is posted %i times, and fails once", async (_name, posts, refuse) => {
    const client = await openSession(({ method, id, headers }, reply) =>
      headers["last-event-id"] ? reply.writeHead(404).end() : method === "tools/call" && refuse(reply, id),
    );
    expect(await client.ask("tools/call")).not.toHaveProperty("result");
    await client.ask("ping");
    expect([client.all("tools/call").length, client.outcomes]).toEqual([posts, [1, 2, 3]]);
  });
});

describe("the stream of the server's own messages", () => {
  test("is opened again after 409, 429 and 5xx, with longer pauses and as Retry-After says", async () => {
    const statuses = [200, 409, 502, 429];
    const client = await openSession(({ method }, reply) => {
      if (method !== "GET") return false;
      const status = statuses.shift();
      if (!status) return reply.writeHead(200, SSE).write(event(CHANGED));
      return reply.writeHead(status, { ...SSE, ...(status === 429 && { "Retry-After": "20" }) }).end();
    });
    await until(() => expect(client.others).toMatchObject([{ method: CHANGED.method }]));
    expect([gaps(client.all("GET").map(({ time }) => time)), client.notes]).toEqual([[500, 1000, 2000, 20_000], []]);
  });

  test("gets one note when it stays down, and is still tried", async () => {
    let attempts = 0;
    const client = await openSession(
      ({ method }, reply) =>
        method === "GET" &&
        (++attempts < 20 ? reply.writeHead(409).end() : reply.writeHead(200, SSE).write(event(CHANGED))),
    );
    await until(() => expect(client.others).toHaveLength(1));
    expect(client.notes).toEqual([expect.stringMatching(/is down.*409/)]);
  });

  test.each([
    [405, 0],
    [404, 0],
    [403, 1],
  ])("is not asked for again after a first %i", async (status, notes) => {
    const client = await openSession(({ method }, reply) => method === "GET" && reply.writeHead(status).end());
    await until(() => expect([client.all("GET").length, client.notes.length]).toEqual([1, notes]));
    await client.ask("ping");
    expect([client.all("GET").length, client.all("initialize").length]).toEqual([1, 1]);
  });

  test("may carry the answer to a request that got 202", async () => {
    const streams = [];
    const client = await openSession(({ method, id }, reply) => {
      if (method === "GET") return streams.push(reply.writeHead(200, SSE));
      if (method !== "tools/call") return false;
      return reply.writeHead(202).end(() => delay(20).then(() => streams[0].write(event(response(id, {})))));
    });
    await until(() => expect(streams).toHaveLength(1));
    clockControl.isStopped = true;
    expect(await client.ask("tools/call")).toEqual(response(2, {}));
  });

  test("is not waited on for ever after a 202", async () => {
    const client = await openSession(({ method }, reply) =>
      method === "GET"
        ? reply.writeHead(200, SSE).write(":\n\n")
        : method === "tools/call" && reply.writeHead(202).end(),
    );
    expect((await client.ask("tools/call")).failure.reason).toMatch(/202.*no answer/);
    await until(() => expect(client.all("notifications/cancelled")).toHaveLength(1));
  });
});

describe("a response to the server's question", () => {
  /** The tool asks, and ends once a response is accepted. The first responses get `statuses`. */
  async function callWithQuestion(...statuses) {
    let finish = () => {};
    const client = await openSession(({ method, id }, reply) => {
      if (method === "tools/call") {
        finish = () => reply.end(event(response(id, {})));
        reply.writeHead(200, SSE).write(event(request("question", "roots/list")));
        return true;
      }
      if (method !== undefined) return false;
      return statuses.length > 0 ? reply.writeHead(statuses.shift()).end() : void finish();
    });
    const outcome = client.ask("tools/call");
    await until(() => expect(client.others).toHaveLength(1));
    await client.send(response("question", { roots: [] }));
    return { client, outcome: await outcome };
  }

  test("is sent again while the server is busy", async () => {
    expect((await callWithQuestion(503, 429)).outcome).toEqual(response(2, {}));
  });

  test.each([[[500]], [Array(5).fill(503)]])("that gets %j fails and cancels the call that asked", async (statuses) => {
    const { client, outcome } = await callWithQuestion(...statuses);
    expect(outcome.failure.reason).toMatch(/question did not get there.*50/);
    await until(() => expect(client.all("notifications/cancelled")).toMatchObject([{ params: { requestId: 2 } }]));
    expect(client.outcomes).toEqual([1, 2]);
  });
});

describe("an answer's stream", () => {
  /** Ends the POST's stream with `first`, and gives each resumption to the next of `attempts`, or else to the last. */
  async function resume(first, ...attempts) {
    const resumptions = [];
    const client = await openSession(({ method, headers }, reply) => {
      if (method === "tools/call") return reply.writeHead(200, SSE).end(first);
      if (!headers["last-event-id"]) return false;
      resumptions.push({ id: headers["last-event-id"], time: Date.now() });
      return (attempts.length > 1 ? attempts.shift() : attempts[0])(reply);
    });
    const start = Date.now();
    return { client, resumptions, start, outcome: await client.ask("tools/call") };
  }
  const answer = (reply) => reply.writeHead(200, SSE).end(event(response(2, {})));

  test.each([
    ["a 503", (reply) => reply.writeHead(503).end()],
    ["a 409", (reply) => reply.writeHead(409).end()],
    ["a reset", (reply) => reply.destroy()],
  ])("is resumed after %s", async (_name, fail) => {
    expect((await resume("id: 7\ndata:\n\n", fail, answer)).outcome).toEqual(response(2, {}));
  });

  test.each(["id: 7\n\n", "id: 7\r\n\r\n", "id: 7\n\nid: 8\ndata: {"])("is resumed after %j", async (first) => {
    expect(await resume(first, answer)).toMatchObject({ outcome: { result: {} }, resumptions: [{ id: "7" }] });
  });

  test("is polled for as long as it makes progress, at the server's pace", async () => {
    const polls = Array.from({ length: 9 }, (_, id) => (reply) => reply.writeHead(200, SSE).end(`id: ${id}\n\n`));
    const { outcome, resumptions } = await resume("id: a\nretry: 30000\n\n", ...polls, answer);
    expect([outcome.result, gaps(resumptions.map(({ time }) => time))]).toEqual([{}, Array(9).fill(30_000)]);
  });

  test.each(["", "id: 7\ndata:\n\n"])(
    "that only ever gives %j fails within a minute, and is cancelled",
    async (text) => {
      const { client, outcome, resumptions, start } = await resume("id: 7\nretry: 1\n\n", (reply) =>
        reply.writeHead(200, SSE).end(text),
      );
      expect(outcome.failure.reason).toContain("could not be resumed");
      expect(Date.now() - start).toBeLessThan(60_000);
      expect(resumptions.length).toBeLessThan(15);
      await until(() => expect(client.all("notifications/cancelled")).toMatchObject([{ params: { requestId: 2 } }]));
    },
  );
});

describe("a request that is refused for its headers", () => {
  const inputSchema = { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } };
  const call = { name: "locate", arguments: { region: "eu" }, ...meta() };

  /** Lists `locate` on its third page, the second of which has an empty cursor. */
  async function serveStrictly(refuse, beforeList = () => {}) {
    const runs = [];
    const url = await serve(async ({ headers }, reply, { id, method, params }) => {
      const [kind, verb] = method.split("/");
      if (verb !== "list" && !headers["mcp-param-region"]) return refuse(reply, id);
      if (verb !== "list") return json(reply, response(id, { run: runs.push(headers["mcp-name"]) }));
      await beforeList();
      const pages = {
        undefined: { nextCursor: "" },
        "": { nextCursor: "3" },
        3: { [kind]: [{ ...call, inputSchema }] },
      };
      json(reply, response(id, pages[params.cursor]));
    });
    return Object.assign(connect(url), { runs });
  }

  test.each([
    ["its id", (reply, id) => json(reply, refusal(id, -32020), 400)],
    ["a null id", (reply) => json(reply, refusal(null, -32020), 400)],
    ["no id", (reply) => json(reply, refusal(undefined, -32020), 400)],
    ["an event", (reply, id) => reply.writeHead(200, SSE).end(event(refusal(id, -32020)))],
  ])("with %s runs once, after a listing, and has one outcome", async (_name, refuse) => {
    const client = await serveStrictly(refuse);
    expect([await client.ask("tools/call", call), client.outcomes]).toEqual([response(1, { run: 1 }), [1]]);
  });

  test.each(["poll", "stream", "subscribe", "unsubscribe"])("may be events/%s", async (verb) => {
    const client = await serveStrictly((reply, id) => json(reply, refusal(id, -32020), 400));
    await client.ask(`events/${verb}`, call);
    expect(client.runs).toEqual(["locate"]);
  });

  test("twice is not sent a third time", async () => {
    const refuse = vi.fn((reply) => json(reply, refusal(null, -32020), 400));
    const client = await serveStrictly(refuse);
    expect(await client.ask("tools/call", { ...call, name: "other" })).toHaveProperty("failure.status", 400);
    expect([refuse.mock.calls.length, client.outcomes]).toEqual([2, [1]]);
  });

  test("is not sent again if it is cancelled meanwhile", async () => {
    const cancel = () => client.send(notification("notifications/cancelled", { requestId: 1 }));
    const client = await serveStrictly((reply, id) => json(reply, refusal(id, -32020), 400), cancel);
    void client.ask("tools/call", call);
    await client.ask("tools/call", call);
    await client.ask("tools/list", meta());
    expect([client.runs, client.outcomes]).toEqual([["locate"], [2, 3]]);
  });
});

describe("a busy server", () => {
  test.each([
    ["tools/list", 429, () => "7", 7000],
    ["resources/read", 429, () => "2", 2000],
    ["server/discover", 503, () => new Date(Date.now() + 9000).toUTCString(), 9000],
    ["subscriptions/listen", 503, () => "soon", 250],
  ])("is asked for %s again after %i, when it says", async (method, status, retryAfter, pause) => {
    const times = [];
    const url = await serve((_, reply, { id }) => {
      if (times.push(Date.now()) > 1) json(reply, response(id, {}));
      else json(reply.setHeader("Retry-After", retryAfter()), refusal(id, -32000), status);
    });
    const client = connect(url);
    expect([await client.ask(method, meta()), gaps(times), client.outcomes]).toEqual([response(1, {}), [pause], [1]]);
  });

  test.each([
    [429, "3", 3000],
    [503, "3", 3000],
    [429, "3600", 0],
  ])("fails a tool call with %i and Retry-After %s, and gets the next one %i ms later", async (status, wait, pause) => {
    const times = [];
    const url = await serve((_, reply, { id }) =>
      times.push(Date.now()) > 1
        ? json(reply, response(id, {}))
        : reply.writeHead(status, { "Retry-After": wait }).end(),
    );
    const client = connect(url);
    expect((await client.ask("tools/call", meta())).failure.reason).toContain(`wait ${wait} s`);
    expect([await client.ask("tools/call", meta()), gaps(times)]).toEqual([response(2, {}), [pause]]);
  });

  test("gets no new subscription before a long Retry-After has passed", async () => {
    const times = [];
    const url = await serve(
      (_, reply) => times.push(Date.now()) && reply.writeHead(429, { "Retry-After": "120" }).end(),
    );
    const client = connect(url);
    await client.ask("subscriptions/listen", meta());
    await client.ask("subscriptions/listen", meta());
    expect(gaps(times)).toEqual([120_000]);
  });

  test.each([
    ["1", 5],
    ["3600", 1],
  ])("that keeps asking for %s s is asked %i times", async (seconds, count) => {
    const handle = vi.fn((_, reply) => reply.writeHead(429, { "Retry-After": seconds }).end());
    const { failure } = await connect(await serve(handle)).ask("tools/list", meta());
    expect([failure.reason, handle.mock.calls.length]).toEqual([expect.stringContaining(`wait ${seconds} s`), count]);
  });
});

describe("many calls", () => {
  test("open at most 500 sockets, which hold up no other request and no response", async () => {
    const open = [];
    let isReleased = false;
    const client = await openSession(({ method, id }, reply) => {
      if (method === "tools/call" && !isReleased) return open.push(() => json(reply, response(id, {})));
      if (method !== undefined) return false;
      isReleased = true;
      for (const answer of open) answer();
    });
    const answers = Promise.all(Array.from({ length: 700 }, () => client.ask("tools/call")));
    await until(() => expect(open.length).toBeGreaterThanOrEqual(500));
    expect(await client.ask("tools/list")).toHaveProperty("result");
    await client.send(response("question", {}));
    expect([(await answers).every(({ result }) => result), open.length]).toEqual([true, 500]);
  });

  test.each([
    ["bodies", (reply, answer) => json(reply, answer)],
    ["events", (reply, answer) => reply.writeHead(200, SSE).end(event(answer))],
  ])("have only 4 large %s read while the receiver has no room", async (_name, send) => {
    const text = "x".repeat(200_000);
    const client = connect(await serve((_, reply, { id }) => send(reply, response(id, id > 40 ? {} : { text }))));
    let makeRoom = () => {};
    client.room = new Promise((resolve) => (makeRoom = resolve));
    const answers = Promise.all(Array.from({ length: 40 }, () => client.ask("tools/call", meta())));
    await until(() => expect(client.outcomes.length).toBeGreaterThanOrEqual(4));
    await client.ask("tools/call", meta());
    expect(client.outcomes).toHaveLength(5);
    makeRoom();
    expect((await answers).every(({ result }) => result.text === text)).toBe(true);
  });
});

test("a burst of large results is not asked for all at once while the receiver has no room", async () => {
  const handle = vi.fn((_, reply, { id }) => json(reply, response(id, { text: "x".repeat(70_000) })));
  const client = connect(await serve(handle));
  let makeRoom = () => {};
  client.room = new Promise((resolve) => (makeRoom = resolve));
  const ask = (count) => Array.from({ length: count }, () => client.ask("tools/call", meta()));
  await Promise.all(ask(4));
  const answers = Promise.all(ask(200));
  await until(() => expect(handle.mock.calls.length).toBeGreaterThanOrEqual(100));
  await delay(600);
  expect(handle.mock.calls.length).toBeLessThanOrEqual(100 + 4);
  makeRoom();
  expect(await answers).toHaveLength(200);
});

describe("plain HTTP", () => {
  test.each([
    [[], /^mcp-schema\/\d/],
    [["User-Agent: mine"], /^mine$/],
  ])("with %j the User-Agent is %s", async (header, agent) => {
    const url = await serve(({ headers }, reply) => json(reply, response(1, headers)));
    expect((await connect(url, header).ask("ping")).result["user-agent"]).toMatch(agent);
  });

  test.each([
    ["gzip", gzipSync],
    ["br", brotliCompressSync],
  ])("a %s body is read", async (encoding, compress) => {
    const body = compress(JSON.stringify(response(1, {})));
    const url = await serve((_, reply) =>
      reply.writeHead(200, { ...JSON_TYPE, "Content-Encoding": encoding }).end(body),
    );
    expect(await connect(url).ask("ping")).toEqual(response(1, {}));
  });

  test("a compressed event arrives while its stream is open", async () => {
    const url = await serve((_, reply) => {
      const gzip = createGzip();
      gzip.pipe(reply.writeHead(200, { ...SSE, "Content-Encoding": "gzip" }));
      gzip.write(event(response(1, {})), () => gzip.flush());
    });
    expect(await connect(url).ask("ping")).toEqual(response(1, {}));
  });

  test("a challenge's error and scope are named, and so is OAuth", async () => {
    const challenge = 'Bearer error=insufficient_scope, scope="files:read files:write", resource_metadata="/meta"';
    const url = await serve((_, reply) => reply.writeHead(403, { "WWW-Authenticate": challenge }).end());
    expect((await connect(url).ask("ping")).failure.reason).toMatch(
      /403.*error "insufficient_scope", scope "files:read files:write".*OAuth.*--header/,
    );
  });

  test("a server that is down is known to have seen nothing", async () => {
    const handle = vi.fn((_, reply) => json(reply.setHeader("Connection", "close"), response(1, {})));
    const client = connect(await serve(handle));
    await client.ask("ping");
    await once(handle.mock.calls[0][0].socket.server.close(), "close");
    expect((await client.ask("ping")).failure).toMatchObject({
      isUnreachable: true,
      reason: expect.stringContaining("connection refused"),
    });
  });
});

describe("the low-level request", () => {
  async function post(url, options = {}) {
    const signal = new AbortController().signal;
    const reply = await httpRequest(targetOf([], { url }), { method: "POST", headers: {}, signal, ...options });
    reply.body.destroy();
    return reply;
  }

  test.each([301, 302, 307, 308])("follows %i as a POST, unless told not to", async (status) => {
    const url = await serve(({ url, method }, reply) =>
      reply.writeHead(url === "/mcp" ? status : method === "POST" ? 200 : 405, { Location: "/mcp/" }).end(),
    );
    expect(await post(url)).toMatchObject({ status: 200 });
    expect(await post(url, { followsRedirects: false })).toMatchObject({ status });
  });

  test("goes through HTTP_PROXY, side by side, but not for NO_PROXY or loopback", async () => {
    const url = await serve((_, reply) => reply.writeHead(200).end());
    const waiting = [];
    const gateway = await serve(({ url }, reply) => {
      if (waiting.push(() => reply.writeHead(url.startsWith("http://far.test") ? 203 : 500).end()) !== 2) return;
      for (const answer of waiting) answer();
    });
    // Every name leads to this test's own servers.
    const lookup = vi
      .spyOn(dns, "lookup")
      .mockImplementation((_name, { all }, done) =>
        all ? done(null, [{ address: "127.0.0.1", family: 4 }]) : done(null, "127.0.0.1", 4),
      );
    for (const name of ["http_proxy", "https_proxy", "HTTPS_PROXY", "no_proxy"]) vi.stubEnv(name, undefined);
    vi.stubEnv("HTTP_PROXY", new URL(gateway).origin).stubEnv("NO_PROXY", "near.test");
    onTestFinished(() => vi.unstubAllEnvs() && lookup.mockRestore());
    const hosts = ["far.test", "far.test", "near.test", "127.0.0.1", "localhost"];
    const replies = await Promise.all(hosts.map((host) => post(url.replace("127.0.0.1", host))));
    expect(replies.map(({ status }) => status)).toEqual([203, 203, 200, 200, 200]);
  });
});
