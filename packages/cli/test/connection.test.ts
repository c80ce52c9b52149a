import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Dialogue } from "../src/connection/dialogue.js";
import { targetOf } from "../src/connection/target.js";
import { transcriptLine } from "../src/connection/transcript.js";
import { meta, NEW, notification, OLD, request, response } from "./helpers.js";
import { PATIENT } from "./processes.js";
import { scriptedHandler, sdkHandler, serve } from "./servers/index.js";

const SETTINGS = { timeoutMs: 60_000, graceMs: 500, log() {} };
const SSE = { "Content-Type": "text/event-stream" };
const event = (message: unknown) => `data: ${JSON.stringify(message)}\n\n`;

async function open(url: string, header: string[] = []) {
  const dialogue = await Dialogue.open(targetOf([], { url, header }), SETTINGS);
  onTestFinished(() => dialogue.close());
  return dialogue;
}

async function openSession(url: string) {
  const dialogue = await open(url);
  await dialogue.initialize(OLD);
  await dialogue.notify("notifications/initialized");
  return dialogue;
}

/** A server with a session, which leaves all but the handshake to `handle`. */
function serveSession(handle: Parameters<typeof serve>[0]) {
  const correct = scriptedHandler(OLD);
  return serve((incoming, outgoing, message) => {
    if (message?.method === "initialize") outgoing.setHeader("Mcp-Session-Id", "s-1");
    (message?.method?.includes("initialize") ? correct : handle)(incoming, outgoing, message);
  });
}

describe("HTTP", () => {
  test("300 calls at once each get their answer, with the headers that their tool asks for", async () => {
    const dialogue = await open(await serve(await sdkHandler("modern", "sse")));
    await dialogue.ask(NEW, "tools/list");
    const regions = Array.from({ length: 300 }, (_, index) => `région ${index}`);
    const calls = regions.map((region) => dialogue.ask(NEW, "tools/call", { name: "locate", arguments: { region } }));
    expect((await Promise.all(calls)).map(({ result }) => result.content[0].text)).toEqual(regions);
  });

  test("a socket may wait for a slow answer, but is not used again after it has been idle", async () => {
    const sockets = new Set();
    const correct = scriptedHandler(NEW);
    const dialogue = await open(
      await serve((...args) => setTimeout(() => correct(...args), sockets.add(args[0].socket).size === 1 ? 1200 : 0)),
    );
    expect((await dialogue.ask(NEW, "tools/list")).result).toBeDefined();
    await sleep(1500);
    await dialogue.ask(NEW, "tools/list");
    expect(sockets.size).toBe(2);
  });

  test("events arrive as they were sent, however they are cut and whatever they hold", async () => {
    const stream = Buffer.concat([
      Buffer.from('\ufeffdata: {"a":\r\ndata: "é"}\r\n\r\n: alive\n\nid: 1\ndata:\n\ndata: oops\n\ndata: "'),
      Buffer.from([0xff]),
      Buffer.from(`"\n\n${event(response(1, {}))}`),
    ]);
    const url = await serve((_, outgoing) => {
      outgoing.writeHead(200, SSE);
      for (const byte of stream) outgoing.write(Buffer.from([byte]));
    });
    const dialogue = await open(url);
    await dialogue.ask(NEW, "tools/list");
    const messages = dialogue.packets.slice(1).map((packet) => JSON.parse(String(transcriptLine(packet))).message);
    expect(messages).toEqual([{ a: "é" }, "oops", '"\ufffd"', response(1, {})]);
  });

  test("with no session, a cancellation closes the request's stream and is not posted", async () => {
    const posts = [];
    const url = await serve((_, outgoing) => posts.push(outgoing.writeHead(200, SSE)));
    const receiver = { sent: vi.fn(), received: vi.fn(), failed: vi.fn(), closed: vi.fn() };
    const connection = (await open(url)).handOver(receiver);
    await connection.send(request("a", "subscriptions/listen", meta()));
    await vi.waitFor(() => expect(posts).toHaveLength(1), PATIENT);
    await Promise.all([
      once(posts[0], "close"),
      connection.send(notification("notifications/cancelled", { requestId: "a" })),
    ]);
    expect([posts.length, receiver.failed.mock.calls]).toEqual([1, []]);
  });

  test("a session is named, listened to again after a break, and deleted", async () => {
    const seen = [];
    const url = await serveSession(({ method, headers }, outgoing, message) => {
      seen.push([
        method,
        headers["mcp-session-id"],
        headers["mcp-protocol-version"],
        headers["last-event-id"],
        message,
      ]);
      if (method !== "GET") outgoing.writeHead(202).end();
      else if (seen.length === 1) outgoing.writeHead(200, SSE).end("id: e-1\nretry: 1\ndata:\n\n");
      else outgoing.writeHead(200, SSE).write(event(request("p", "ping")));
    });
    const dialogue = await openSession(url);
    await vi.waitFor(() => expect(seen).toHaveLength(3), PATIENT);
    await dialogue.close();
    expect(seen).toEqual([
      ["GET", "s-1", OLD, undefined, undefined],
      ["GET", "s-1", OLD, "e-1", undefined],
      ["POST", "s-1", OLD, undefined, response("p", {})],
      ["DELETE", "s-1", OLD, undefined, undefined],
    ]);
  });

  test("an answer's stream is resumed where the server broke it off", async () => {
    const url = await serveSession(({ method, headers }, outgoing) => {
      if (method === "POST") outgoing.writeHead(200, SSE).end("id: e-7\nretry: 1\ndata:\n\n");
      else if (headers["last-event-id"] === "e-7") outgoing.writeHead(200, SSE).end(event(response(2, { tools: [] })));
      else outgoing.writeHead(405).end();
    });
    expect((await (await openSession(url)).ask(OLD, "tools/list")).result).toEqual({ tools: [] });
  });

  test.each([
    ["an empty stream", 200, SSE, "", "ended with no answer"],
    ["a gateway's page", 502, { "Content-Type": "text/html" }, "<h1>Bad</h1>", "HTTP 502"],
    ["an error with no id", 400, {}, '{"jsonrpc":"2.0","id":null,"error":{"code":1,"message":"Why"}}', '"Why"'],
  ])("%s fails a tool call at once", async (_name, status, headers, body, reason) => {
    const url = await serveSession((_, outgoing) => outgoing.writeHead(status, headers).end(body));
    expect((await (await openSession(url)).ask(OLD, "tools/call")).failure?.reason).toContain(reason);
  });

  test("the user's headers and credentials follow a redirect within the origin only", async () => {
    const seen = [];
    const correct = scriptedHandler(NEW);
    const note = ({ url, headers }) => seen.push([url, headers["x-key"], headers.authorization]);
    const other = await serve((...args) => note(args[0]) && correct(...args));
    const url = await serve((incoming, outgoing) => {
      note(incoming);
      outgoing.writeHead(307, { Location: incoming.url === "/mcp" ? "/mcp/" : other }).end();
    });
    const dialogue = await open(url.replace("//", "//me:p%40ss@"), ["X-Key:  secret "]);
    expect((await dialogue.ask(NEW, "tools/list")).result).toBeDefined();
    const basic = `Basic ${btoa("me:p@ss")}`;
    expect(seen).toEqual([
      ["/mcp", "secret", basic],
      ["/mcp/", "secret", basic],
      ["/mcp", undefined, undefined],
    ]);
  });
});
