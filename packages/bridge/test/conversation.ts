import { createBridge } from "@mcp-schema/bridge";
import { isRecord } from "@mcp-schema/core/internal";
import { createLinter } from "@mcp-schema/lint";
import { expect } from "vitest";
import { plain } from "./support.js";

export const OLD = "2025-11-25";
export const NEW = "2026-07-28";

export const key = (name) => `io.modelcontextprotocol/${name}`;
export const clientInfo = { name: "host", version: "1" };
export const serverInfo = { name: "weather", version: "2" };
export const CLIENT_CAPABILITIES = { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} };
export const SERVER_CAPABILITIES = { tools: {}, prompts: {}, resources: { subscribe: true }, logging: {} };

export const request = (id, method, params?) => ({ jsonrpc: "2.0", id, method, params });
export const notification = (name, params?) => ({ jsonrpc: "2.0", method: `notifications/${name}`, params });
export const response = (id, result) => ({ jsonrpc: "2.0", id, result });
export const failure = (id, code, message = "no", data?) => ({ jsonrpc: "2.0", id, error: { code, message, data } });
export const cancel = (requestId, reason?) => notification("cancelled", { requestId, reason });
export const text = (value) => ({ content: [{ type: "text", text: value }] });
export const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
export const hints = { ttlMs: 0, cacheScope: "private" };

/** A 2026-07-28 client's request. */
export function stateless(id, method, params = {}, meta = {}) {
  const own = { [key("clientCapabilities")]: CLIENT_CAPABILITIES, [key("clientInfo")]: clientInfo };
  return request(id, method, { ...params, _meta: { [key("protocolVersion")]: NEW, ...own, ...meta } });
}

/** A 2026-07-28 server's result. */
export function typed(fields, meta = {}) {
  return { resultType: "complete", ...fields, _meta: { [key("serverInfo")]: serverInfo, ...meta } };
}

export const form = (message) => ({
  method: "elicitation/create",
  params: { message, requestedSchema: { type: "object", properties: { word: { type: "string" } } } },
});
export const accepted = (word) => ({ action: "accept", content: { word } });
export const sampling = {
  method: "sampling/createMessage",
  params: { messages: [{ role: "user", content: { type: "text", text: "hi" } }], maxTokens: 9 },
};
export const sampled = { role: "assistant", content: { type: "text", text: "ho" }, model: "m" };

/** A bridge with a linter on each of its sides. A step comes back as plain data, its changes also as `cause pointer`. */
export class Conversation {
  readonly bridge;
  readonly #linters;
  readonly #findings = [];
  readonly #mayBePlain;
  #timers = [];
  #now = 0;

  /** With `timed`, the bridge gets timers, which `wait` runs. */
  constructor({ timed = false, ...options }) {
    const setTimer = (milliseconds, resume) => this.#timers.push({ at: this.#now + milliseconds, resume });
    this.bridge = createBridge({ ...options, ...(timed && { setTimer }) });
    this.#mayBePlain = options.invalid === "pass";
    this.#linters = { client: createLinter(options.client), server: createLinter(options.server) };
  }

  client(message) {
    this.#lint("client", "client", message, false);
    return this.#written(this.bridge.fromClient(message));
  }

  server(message, options?) {
    this.#lint("server", "server", message, false);
    return this.#written(this.bridge.fromServer(message, options));
  }

  /** Lets time pass, and gives the steps of the timers that were due, as one. */
  wait(milliseconds) {
    this.#now += milliseconds;
    const due = this.#timers.filter(({ at }) => at <= this.#now);
    this.#timers = this.#timers.filter(({ at }) => at > this.#now);
    const steps = due.map(({ resume }) => resume());
    const all = (key) => steps.flatMap((step) => step[key]);
    return this.#written({ toClient: all("toClient"), toServer: all("toServer"), changes: all("changes") });
  }

  close(reason?) {
    return this.#written(this.bridge.close(reason));
  }

  /** The bridge holds nothing more, and the linter has no fault to find with what the bridge wrote. */
  expectSettled() {
    expect(this.#findings).toEqual([]);
    expect(this.bridge.size).toBe(0);
  }

  #written(step) {
    for (const message of [...step.toClient, ...step.toServer])
      expect(this.#mayBePlain || isRecord(message)).toBe(true);
    for (const message of step.toClient) this.#lint("client", "server", message, true);
    for (const message of step.toServer) this.#lint("server", "client", message, true);
    return {
      toClient: plain(step.toClient),
      toServer: plain(step.toServer),
      related: step.toClient.map((message) => this.bridge.relatedRequestId(message)),
      changes: step.changes,
      notes: step.changes.filter(({ cause }) => cause !== "conversion").map((c) => `${c.cause} ${c.pointer}`.trim()),
    };
  }

  #lint(side, from, message, isWritten) {
    const findings = this.#linters[side].push({
      from,
      message: typeof message === "string" ? message : plain(message),
    });
    if (isWritten) this.#findings.push(...findings.map((finding) => ({ side, ...finding })));
  }
}

export function initialize(id = 0, capabilities = CLIENT_CAPABILITIES, protocolVersion = OLD) {
  return request(id, "initialize", { protocolVersion, capabilities, clientInfo });
}

export const discovered = (capabilities = SERVER_CAPABILITIES) =>
  typed({ supportedVersions: [NEW], capabilities, instructions: "Be brief.", ...hints });
export const initialized = (capabilities = SERVER_CAPABILITIES, protocolVersion = OLD) => ({
  protocolVersion,
  capabilities,
  serverInfo,
  instructions: "Be brief.",
});

/** A 2025-11-25 client past its handshake with a 2026-07-28 server. */
export function openUp({ offers = SERVER_CAPABILITIES, declares = CLIENT_CAPABILITIES, ...options } = {}) {
  const talk = new Conversation({ client: OLD, server: NEW, ...options });
  const [discover] = talk.client(initialize("init", declares)).toServer;
  talk.server(response(discover.id, discovered(offers)));
  return Object.assign(talk, { opening: talk.client(notification("initialized")) });
}

/** A 2026-07-28 client that has discovered a 2025-11-25 server. */
export function openDown({ offers = SERVER_CAPABILITIES, declares = CLIENT_CAPABILITIES, ...options } = {}) {
  const talk = new Conversation({ client: NEW, server: OLD, ...options });
  const [handshake] = talk.client(
    stateless("d", "server/discover", {}, { [key("clientCapabilities")]: declares }),
  ).toServer;
  const opening = talk.server(response(handshake.id, initialized(offers)));
  talk.wait(250);
  return Object.assign(talk, { opening });
}

export function openSame(revision, options) {
  const talk = new Conversation({ client: revision, server: revision, ...options });
  if (revision === NEW) return talk;
  talk.client(initialize("init"));
  talk.server(response("init", initialized()));
  talk.client(notification("initialized"));
  return talk;
}
