import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { execute, handshake, NEW, notification, OLD, refusal, request, tool } from "../helpers.js";
import { PATIENT } from "../processes.js";
import { scriptedHandler, sdkHandler, serve } from "../servers/index.js";
import { ADD } from "../servers/script.mjs";
import { PIPELINE, start, sumOf, transcript } from "./host.js";

const SECRET = "s3cr3t-t0ken-value";
const AUTHORIZATION = ["--header", `Authorization: Bearer ${SECRET}`];
const LISTED = [
  { id: 0, result: {} },
  { id: 1, result: { tools: expect.any(Array) } },
];

/** A server whose tool `add`, on the third page of its list, wants a header. `beforeLastPage` may hold that page back. */
async function headerServer(beforeLastPage) {
  const runs = [];
  const add = { ...ADD, inputSchema: { type: "object", properties: { a: { type: "integer", "x-mcp-header": "A" } } } };
  const handle = scriptedHandler(NEW, {
    "tools/list": ({ cursor = "0" }, { result }) => ({
      result:
        cursor === "2"
          ? { ...result, tools: [add] }
          : { ...result, tools: [tool(cursor)], nextCursor: `${Number(cursor) + 1}` },
    }),
    "tools/call": ({ arguments: { a } }, answer) => runs.push(a) && answer,
  });
  const url = await serve(async (incoming, reply, message) => {
    if (message.params.cursor === "2") await beforeLastPage();
    if (message.method !== "tools/call" || incoming.headers["mcp-param-a"]) return handle(incoming, reply, message);
    reply.writeHead(400, { "Content-Type": "application/json" }).end(JSON.stringify(refusal(null, -32020)));
  });
  return { url, runs };
}

describe("HTTP", () => {
  test("a 401 is named, with --header, and its body's secret is hidden", async () => {
    const url = await serve(({ headers }, reply) => reply.writeHead(401).end(`bad ${headers.authorization}`));
    const host = start(["--url", url, ...AUTHORIZATION]);
    const answer = await host.open(OLD);
    expect(answer.error.message).toMatch(/401.*--header/);
    expect(await host.ended).toBe(2);
    expect(JSON.stringify(answer) + host.stderr).not.toContain(SECRET);
  });

  test("the header goes with every request, and is in no error, remark or recording", async () => {
    const seen = new Set();
    const echo = {
      error: { code: -32603, message: `Bearer ${SECRET} has expired`, data: { token: SECRET, [SECRET]: [4711, 1] } },
    };
    const handle = scriptedHandler(OLD, { "tools/call": () => echo });
    const url = await serve((incoming, ...rest) => {
      seen.add(incoming.headers.authorization);
      handle(incoming, ...rest);
    });
    const host = start(["--url", url, "--out", "secret.jsonl", "--header", "X-Pin: 4711", ...AUTHORIZATION]);
    const answer = await host.add(NEW, 1);
    await host.end();
    expect([...seen]).toEqual([`Bearer ${SECRET}`]);
    expect(answer.error).toEqual({
      code: -32603,
      message: "REDACTED has expired",
      data: { token: "REDACTED", REDACTED: ["0", 1] },
    });
    expect(new Set(transcript("secret.jsonl").map(({ connection }) => connection.split(" ")[0]))).toEqual(
      new Set(["host", "server"]),
    );
    expect(JSON.stringify(transcript("secret.jsonl")) + host.stderr).not.toContain(SECRET);
  });

  test("a pipeline's requests wait for the session, which is the only one", async () => {
    const hosts = [];
    const handle = await sdkHandler("legacy", "sse");
    const url = await serve((incoming, reply, message) => {
      if (message?.method === "initialize") hosts.push(message.params.clientInfo);
      return handle(incoming, reply, message);
    });
    const host = start(["--url", url]);
    host.stdin.write(PIPELINE);
    await vi.waitFor(() => expect(host.others).toHaveLength(2), PATIENT);
    expect([await host.end(), host.others, host.stderr]).toMatchObject([0, LISTED, ""]);
    expect(hosts).toEqual([handshake()[0].message.params.clientInfo]);
  });

  test("a server that fails the probe is known by its refusal of a handshake", async () => {
    const handle = scriptedHandler(NEW);
    let requests = 0;
    const url = await serve((incoming, reply, message) =>
      ++requests === 1 ? reply.writeHead(503).end() : handle(incoming, reply, message),
    );
    const host = start(["--url", url]);
    expect(await host.open(OLD)).toHaveProperty("result.serverInfo.name", "scripted");
  });

  test.each([400, 404])("a server that answers %i to everything cannot be reached", async (status) => {
    const host = start(["--url", await serve((_, reply) => reply.writeHead(status).end())]);
    expect((await host.open(OLD)).error.message).toContain(`HTTP ${status}`);
    expect(await host.ended).toBe(2);
  });

  test("a broken reply fails its own call, and the proxy serves again when the server is back", async () => {
    const handle = scriptedHandler(NEW);
    const server = createServer(async (incoming, reply) => {
      const message = JSON.parse(Buffer.concat(await incoming.toArray()).toString());
      const a = message.params.arguments?.a;
      if (a === 1) reply.writeHead(502).end("<html>Bad Gateway</html>");
      else if (a === 2) reply.destroy();
      else if (a === 4) server.close().closeAllConnections();
      else handle(incoming, reply, message);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const { port } = server.address();
    const host = start(["--url", `http://127.0.0.1:${port}/mcp`]);
    await host.open(OLD);
    expect((await host.add(OLD, 1)).error.message).toContain("HTTP 502");
    expect((await host.add(OLD, 2)).error.message).toContain("failed");
    expect(sumOf(await host.add(OLD, 3))).toBe(4);
    expect((await host.add(OLD, 4)).error.message).toContain("failed");
    expect((await host.add(OLD, 5)).error.message).toContain("refused");
    await once(server.listen(port, "127.0.0.1"), "listening");
    expect([sumOf(await host.add(OLD, 6)), await host.end()]).toEqual([7, 0]);
  });

  test.each([OLD, NEW])("a %s host is not offered a tool with an invalid x-mcp-header", async (revision) => {
    const inputSchema = { type: "object", properties: { a: { type: "number", "x-mcp-header": "A" } } };
    const tools = [{ name: "odd", inputSchema }, ADD];
    const host = start(["--url", await serve(scriptedHandler(NEW, { tools }))]);
    await host.open(revision);
    expect((await host.request(revision, 1, "tools/list")).result.tools).toEqual([ADD]);
    expect(host.stderr).toMatch(/left out the tool "odd".*x-mcp-header/);

    const older = start(["--url", await serve(scriptedHandler(OLD, { tools }))]);
    await older.open(revision);
    expect((await older.request(revision, 1, "tools/list")).result.tools).toEqual(tools);
  });

  test("a call that wants a header runs once, though its tool is on the last page and the refusal has no id", async () => {
    const { url, runs } = await headerServer(() => {});
    const host = start(["--url", url]);
    await host.open(OLD);
    expect([sumOf(await host.add(OLD, 1)), await host.end(), host.others, runs]).toEqual([2, 0, [], [1]]);
  });

  test("a call that is cancelled while the tools are listed is not sent again", async () => {
    const { url, runs } = await headerServer(async () => {
      host.send(notification("notifications/cancelled", { requestId: 1 }));
      await host.ask(request("ping", "ping"));
    });
    const host = start(["--url", url]);
    await host.open(OLD);
    host.send(request(1, "tools/call", { name: "add", arguments: { a: 1 } }));
    expect([sumOf(await host.add(OLD, 2)), await host.end(), host.others, runs]).toEqual([3, 0, [], [2]]);
  });

  test("an expired session is replaced, with a note, and each side's recording is valid", async () => {
    const handle = scriptedHandler(OLD);
    let session = 1;
    const url = await serve((incoming, reply, message) => {
      if (message?.method === "initialize") reply.setHeader("Mcp-Session-Id", session);
      else if (incoming.headers["mcp-session-id"] !== `${session}`) return reply.writeHead(404).end();
      handle(incoming, reply, message);
    });
    const host = start(["--url", url, "--out", "expired.jsonl"]);
    expect(sumOf(await host.add(NEW, 1))).toBe(2);
    session++;
    expect([sumOf(await host.add(NEW, 2)), await host.end()]).toEqual([3, 0]);
    expect(host.stderr).toContain("the session has expired");
    expect((await execute(["lint", "expired.jsonl"])).status).toBe(0);
  });

  test("list changes arrive although the first subscription has failed", async () => {
    const handle = scriptedHandler(NEW, { capabilities: { tools: { listChanged: true } } });
    let listens = 0;
    const url = await serve((incoming, reply, message) => {
      if (message.method !== "subscriptions/listen") return handle(incoming, reply, message);
      if (++listens === 1) return reply.writeHead(500).end();
      const params = {
        notifications: message.params.notifications,
        _meta: { "io.modelcontextprotocol/subscriptionId": message.id },
      };
      const acknowledgement = notification("notifications/subscriptions/acknowledged", params);
      reply
        .writeHead(200, { "Content-Type": "text/event-stream" })
        .write(`data: ${JSON.stringify(acknowledgement)}\n\n`);
    });
    const host = start(["--url", url]);
    await host.open(OLD);
    await vi.waitFor(
      () => expect(host.others).toMatchObject([{ method: "notifications/tools/list_changed" }]),
      PATIENT,
    );
  });

  test.each([
    ["events/poll", { name: "build" }, "build"],
    ["skills/list", {}, undefined],
  ])("%s crosses between equal revisions", async (method, params, name) => {
    const handle = scriptedHandler(NEW, { unknown: () => ({ result: { resultType: "complete", items: [1] } }) });
    const names = new Map();
    const url = await serve((incoming, reply, message) => {
      names.set(message.method, incoming.headers["mcp-name"]);
      handle(incoming, reply, message);
    });
    const host = start(["--url", url]);
    expect((await host.request(NEW, 1, method, params)).result.items).toEqual([1]);
    expect([names.get(method), host.stderr]).toEqual([name, ""]);
  });
});
