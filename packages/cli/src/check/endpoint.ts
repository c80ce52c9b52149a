import { stringify } from "@mcp-schema/core";
import { type ProbeFinding, probeAuthorization, probeEndpoint, type Send } from "@mcp-schema/lint/internal";
import { type Failure, methodOf, receivedPacket } from "../connection/connection.js";
import type { Frame } from "../connection/frames.js";
import { challengeParameters } from "../connection/http/failure.js";
import { isEventStream, readBody, readEvents } from "../connection/http/reply.js";
import { isLoopback, request } from "../connection/http/request.js";
import type { Endpoint } from "../connection/target.js";
import type { Visit } from "./visit.js";

/** The headers that belong to a conversation, and not to one of its requests. */
const COMMON_HEADER = /^(accept|content-type|mcp-(session-id|protocol-version))$/i;

/** Tries the endpoint of a conversation that is over, and so ends its session. */
export async function tryEndpoint(
  visit: Visit,
  { url, headers }: Endpoint,
  timeoutMs: number,
  facts: { readonly hasHandshake: boolean; readonly mayCall: boolean },
): Promise<ProbeFinding[]> {
  const { revision, capabilities, listings, packets } = visit;
  const last = packets.findLast((packet) => packet.from === "client" && packet.headers);
  const common = Object.entries(last?.headers ?? {}).filter(([name]) => COMMON_HEADER.test(name));
  const served = [...listings.values()].find(({ firstPage }) => firstPage.result !== undefined);
  const listMethod = methodOf(served?.firstPage.request.message) as string | undefined;
  const { findings, notTried } = await probeEndpoint(
    {
      ...facts,
      revision,
      url,
      isLoopback: isLoopback(url),
      capabilities,
      listMethod,
      headers: Object.fromEntries(common),
    },
    sender(headers, timeoutMs),
  );
  visit.notTried.push(...notTried);
  return findings;
}

/** What keeps a client from signing in. The metadata is public, so the user's headers do not go with these requests. */
export function signInProblems({ url }: Endpoint, { challenge }: Failure, timeoutMs: number): Promise<string[]> {
  return probeAuthorization(url, challenge ? challengeParameters(challenge) : undefined, sender({}, timeoutMs));
}

function sender(usersHeaders: Endpoint["headers"], timeoutMs: number): Send {
  return async ({ method, url, headers, message }) => {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), timeoutMs);
    const options = { method, headers, signal: abort.signal, followsRedirects: false };
    try {
      const body = message && { body: Buffer.from(stringify(message)) };
      const reply = await request({ url, headers: usersHeaders }, { ...options, ...body });
      const frame = await new Promise<Frame | undefined>((resolve, reject) => {
        if (!isEventStream(reply)) readBody(reply, resolve).catch(reject);
        else if (message) readEvents(reply, {}, resolve).then(() => resolve(undefined), reject);
        else resolve(undefined);
      });
      const { status, headers: replyHeaders } = reply;
      const text = frame?.bytes.toString() ?? "";
      return { status, headers: replyHeaders, text, message: frame && receivedPacket(frame).message };
    } catch {
      // A probe that gets no reply shows nothing, and the summary says so.
      return undefined;
    } finally {
      clearTimeout(timer);
      abort.abort();
    }
  };
}
