import { createHash } from "node:crypto";
import { request } from "node:http";
import { serve } from "./index.js";

export const FAULTS = ["409", "429", "503", "502 after", "reset", "cut", "expiry"];

/**
 * Stands in front of a server and, while `isFaulty`, spoils about half of the requests. What happens to a request
 * follows from the seed, what it asks and how often it has come, and so not from the order in which requests arrive.
 */
export async function faultyRelay(upstream: string, seed: number) {
  const relay = { url: "", isFaulty: false, faults: new Set<string>() };
  const counts = new Map();
  const expired = new Set();

  function draw(what: string) {
    counts.set(what, (counts.get(what) ?? 0) + 1);
    return createHash("sha256")
      .update(`${seed} ${what} ${counts.get(what)}`)
      .digest();
  }

  relay.url = await serve(({ method, headers }, reply, message) => {
    const [choice, amount] = draw(`${method} ${message?.method} ${JSON.stringify(message?.params?.arguments)}`);
    const fault = relay.isFaulty ? FAULTS[choice % (2 * FAULTS.length)] : undefined;
    const session = headers["mcp-session-id"];
    if (fault) relay.faults.add(fault);
    if (fault === "expiry" && session) expired.add(session);
    if (expired.has(session)) return reply.writeHead(amount % 2 ? 404 : 400).end("No valid session");
    if (fault === "reset") return reply.destroy();
    if (Number(fault)) return reply.writeHead(Number(fault), { "Retry-After": `${amount % 3}` }).end();

    const { "content-length": _, ...passed } = headers;
    const forwarded = request(upstream, { method, headers: passed, agent: false }, (answer) => {
      answer.on("error", () => {});
      if (fault === "502 after") return reply.writeHead(502).end();
      reply.writeHead(answer.statusCode, answer.headers).flushHeaders();
      if (fault !== "cut") return answer.pipe(reply);
      // Within the first event, or some way after it.
      answer.once("data", (chunk) => reply.write(chunk.subarray(0, amount), () => reply.destroy()));
      answer.once("end", () => reply.destroy());
    });
    reply.on("close", () => forwarded.destroy());
    forwarded.on("error", () => reply.destroy()).end(message && JSON.stringify(message));
  });
  return relay;
}
