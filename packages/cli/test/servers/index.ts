import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { NEW, refuse, scripted } from "./script.mjs";
import { currentFactory, legacyServer } from "./sdk.mjs";

const program = (name: string) => [process.execPath, fileURLToPath(new URL(name, import.meta.url))];

export const sdkCommand = (kind: string) => [...program("sdk.mjs"), kind];
export const scriptedCommand = (version: string, overrides = "{}") => [...program("stdio.mjs"), version, overrides];

// biome-ignore lint/suspicious/noExplicitAny: a test's server reads whatever it is sent
type Handler = (request: IncomingMessage, response: ServerResponse, message: any) => unknown;

/** Serves until the test ends, and gives the address. */
export async function serve(handle: Handler, { checksOrigin = true } = {}) {
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => "");
    if (checksOrigin && request.headers.origin) return response.writeHead(403).end();
    handle(request, response, body ? JSON.parse(body) : undefined);
  });
  // On a busy machine, the timer that closes an idle socket can fire while a request waits on it.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

const STATUSES = { "-32022": 400, "-32601": 404 };

/** What a request of the new revision is owed if its `_meta` is incomplete or its headers disagree with it. */
function refusalOf({ id, method, params: { _meta = {}, name, uri } = {} }, headers) {
  const version = _meta["io.modelcontextprotocol/protocolVersion"];
  const isComplete = version && _meta["io.modelcontextprotocol/clientCapabilities"];
  const isMirrored =
    headers["mcp-protocol-version"] === version &&
    headers["mcp-method"] === method &&
    headers["mcp-name"] === (name ?? uri);
  return !(isComplete && isMirrored) && { jsonrpc: "2.0", id, ...refuse(isComplete ? -32020 : -32602) };
}

export function scriptedHandler(version: string, overrides = {}): Handler {
  const respond = scripted(version, overrides);
  return (request, response, message) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    if (message.id === undefined || !message.method) return response.writeHead(202).end();
    const refusal = version === NEW && message.method !== "initialize" && refusalOf(message, request.headers);
    const answer = refusal || respond(message);
    const status = refusal ? 400 : (version === NEW && STATUSES[answer?.error?.code]) || 200;
    if (answer) response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(answer, null, 2));
  };
}

export async function sdkHandler(kind: string, responseMode: "json" | "sse"): Promise<Handler> {
  if (kind === "legacy") return sessionHandler(legacyServer, responseMode);
  const { createMcpHandler } = await import("@modelcontextprotocol/server");
  const legacy = kind === "dual" ? "stateless" : "reject";
  return fetchHandler(createMcpHandler(await currentFactory(), { legacy, responseMode, logger: { warn() {} } }));
}

export function fetchHandler(handler): Handler {
  return async ({ method, headers, url }, response, message) => {
    const body = message && JSON.stringify(message);
    const leaving = new AbortController();
    const request = new Request(`http://${headers.host}${url}`, { method, headers, body, signal: leaving.signal });
    // Holding the request keeps its signal from being collected.
    response.on("close", () => request.signal.aborted || leaving.abort());
    const reply = await handler.fetch(request);
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    Readable.from(reply.body ?? []).pipe(response);
  };
}

export async function sessionHandler(
  makeServer,
  responseMode: "json" | "sse",
  sdk = "@modelcontextprotocol/sdk",
  options = {},
): Promise<Handler> {
  const { StreamableHTTPServerTransport } = await import(`${sdk}/server/streamableHttp.js`);
  const sessions = new Map();
  return async (request, response, message) => {
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport && request.headers["mcp-session-id"]) return response.writeHead(404).end();
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        ...options,
        sessionIdGenerator: randomUUID,
        enableJsonResponse: responseMode === "json",
        onsessioninitialized: (id) => void sessions.set(id, transport),
        onsessionclosed: (id) => void sessions.delete(id),
      });
      await (await makeServer()).connect(transport);
    }
    await transport.handleRequest(request, response, message);
  };
}
