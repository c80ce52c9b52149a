import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { LimitedBuffer, TOO_LARGE } from "./limited-buffer.js";
import { type Reply, type Router, refusal } from "./router.js";

const LOOPBACK_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;
const JSON_TYPE = /^application\/json\s*(;|$)/i;

/** Serves `POST /mcp` on 127.0.0.1, with no sessions and no event streams. Resolves once it listens. */
export async function serveHttp(router: Router, port: number): Promise<Server> {
  const server = createServer(async (request, response) => {
    const { status, body } = checkRequest(request) ?? (await replyTo(request, router));
    if (status === 405) response.setHeader("Allow", "POST");
    if (body !== undefined) response.setHeader("Content-Type", "application/json");
    response.statusCode = status;
    response.end(body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server;
}

function checkRequest({ headers, method, url }: IncomingMessage): Reply | undefined {
  // A web page can point its own host name at 127.0.0.1, but it cannot forge these two.
  if (!LOOPBACK_ORIGIN.test(`http://${headers.host}`)) return refusal(403, "Host must be a loopback name");
  if (headers.origin !== undefined && !LOOPBACK_ORIGIN.test(headers.origin)) {
    return refusal(403, "Origin must be a loopback name");
  }
  if (url?.split("?")[0] !== "/mcp") return refusal(404, "the endpoint is /mcp");
  if (method !== "POST") return refusal(405, "the endpoint takes only POST");
  if (!JSON_TYPE.test(headers["content-type"] ?? "")) return refusal(415, "Content-Type must be application/json");
  return undefined;
}

/** Past the limit it answers at once, and discards the rest: closing could reset the connection before the answer. */
function replyTo(request: IncomingMessage, router: Router): Promise<Reply> {
  return new Promise((resolve) => {
    const body = new LimitedBuffer();
    request.on("data", (chunk: Buffer) => {
      body.add(chunk);
      if (body.isOverfull) resolve(TOO_LARGE);
    });
    request.on("end", () => {
      const bytes = body.take();
      if (bytes) resolve(router(bytes, request.headers));
    });
    request.on("error", () => resolve({ status: 400 }));
  });
}
