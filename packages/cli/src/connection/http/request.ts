import { pipeline, type Readable } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import type { Dispatcher } from "undici";
import manifest from "../../../package.json" with { type: "json" };
import type { Endpoint } from "../target.js";

const DEFAULT_HEADERS = { "user-agent": `mcp-schema/${manifest.version}`, "accept-encoding": "gzip" };
const REDIRECTS: readonly number[] = [301, 302, 307, 308];
const MAX_REDIRECTS = 5;
const LOOPBACK = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1\]|(.+\.)?localhost\.?)$/;
/** A request is lost on an idle socket that the server is just closing, and to send it again might run a tool twice. */
const POOL = { keepAliveTimeout: 1000, keepAliveMaxTimeout: 1000, connectTimeout: 30_000 };
/** By default, undici ends a request after five quiet minutes, and reads 64 KiB ahead on each socket. */
const EACH_REQUEST = { headersTimeout: 0, bodyTimeout: 0, highWaterMark: 16 * 2 ** 10 };

export type HeaderValues = Readonly<Record<string, string>>;

export interface HttpRequest {
  readonly method: "POST" | "GET" | "DELETE";
  /** They replace the user's headers of the same name. */
  readonly headers: HeaderValues;
  readonly body?: Buffer;
  readonly signal: AbortSignal;
  /** True by default. If false, a redirect is the reply. */
  readonly followsRedirects?: boolean;
  /** Uses a new socket, and closes it after the reply. */
  readonly hasOwnSocket?: boolean;
}

export interface HttpReply {
  readonly status: number;
  /** By lower-case name. */
  readonly headers: HeaderValues;
  /** Decompressed. Read it to its end, or destroy it. */
  readonly body: Readable;
  /** Where a redirect led, if that is another origin. The user's headers did not go there. */
  readonly foreignOrigin: string | undefined;
}

let undici: typeof import("undici") | undefined;
const dispatchers = new Map<string, Dispatcher>();

/**
 * One HTTP request, with the user's headers. Rejects if no reply comes. It does not use undici's own redirects, which
 * take headers such as `X-Api-Key` to other origins, and turn a POST into a GET at 301 and 302.
 */
export async function request(endpoint: Endpoint, options: HttpRequest): Promise<HttpReply> {
  const { method, signal, followsRedirects = true, hasOwnSocket = false } = options;
  const ownHeaders = Object.fromEntries(Object.entries(options.headers).map(([name, v]) => [name.toLowerCase(), v]));
  let foreignOrigin: string | undefined;
  for (let { url } = endpoint, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const dispatcher = await dispatcherFor(isLoopback(url), hasOwnSocket);
    const reply = await dispatcher.request({
      ...EACH_REQUEST,
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: { ...DEFAULT_HEADERS, ...(!foreignOrigin && endpoint.headers), ...ownHeaders },
      body: options.body ?? null,
      signal,
    });
    // Destroying a body raises an error. A reader still gets the errors of the body that it reads.
    reply.body.on("error", () => {});
    const status = reply.statusCode;
    const headers = Object.fromEntries(Object.entries(reply.headers).map(([name, value]) => [name, `${value}`]));
    if (!followsRedirects || !REDIRECTS.includes(status) || !headers.location) {
      return { status, headers, body: decompressed(reply.body, headers), foreignOrigin };
    }
    void reply.body.dump();
    url = new URL(headers.location, url);
    if (url.origin !== endpoint.url.origin) foreignOrigin = url.origin;
  }
  throw new Error(`more than ${MAX_REDIRECTS} redirects`);
}

export function isLoopback(url: URL): boolean {
  return LOOPBACK.test(url.hostname);
}

/** Follows `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`, but never for this machine, which a proxy cannot reach. */
async function dispatcherFor(isLocal: boolean, hasOwnSocket: boolean): Promise<Dispatcher> {
  // Loaded here, so that a command without --url does not pay for it.
  undici ??= await import("undici");
  const { Agent, EnvHttpProxyAgent, Pool } = undici;
  const pool = { ...POOL, pipelining: hasOwnSocket ? 0 : 1 };
  // Many proxies tunnel only to port 443, so plain HTTP is not tunnelled. That path takes its settings from `factory` alone.
  const factory = (origin: string | URL, settings: object): Dispatcher => new Pool(origin, { ...settings, ...pool });
  const key = `${isLocal} ${hasOwnSocket}`;
  try {
    if (!dispatchers.has(key)) {
      dispatchers.set(key, isLocal ? new Agent(pool) : new EnvHttpProxyAgent({ proxyTunnel: false, factory }));
    }
  } catch {
    throw new Error("HTTP_PROXY or HTTPS_PROXY is no address such as http://proxy.example:3128");
  }
  return dispatchers.get(key) as Dispatcher;
}

/** Undici's own decompression is experimental, and says so on standard error. */
function decompressed(body: Readable, { "content-encoding": encoding = "" }: HeaderValues): Readable {
  if (!/^(gzip|deflate|br)$/i.test(encoding)) return body;
  return pipeline(body, /br/i.test(encoding) ? createBrotliDecompress() : createUnzip(), () => {});
}
