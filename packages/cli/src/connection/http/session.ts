import { valueAt } from "@mcp-schema/core/internal";
import { answeredId, type Failure, isRequest, methodOf, type Packet, receivedPacket } from "../connection.js";
import type { Endpoint } from "../target.js";
import { waitAtMost } from "../wait.js";
import { type HeaderValues, request } from "./request.js";
import { EventStream } from "./stream.js";

/** A server may hold back the headers of a stream until its first event. */
const LISTEN_PATIENCE_MS = 200;
const DELETE_PATIENCE_MS = 2000;
/** What servers reply to a GET when they offer no stream. */
const NO_STREAM: readonly unknown[] = [404, 405];
export const CANCELLED = "notifications/cancelled";

export interface SessionListener {
  received(packet: Packet): void | Promise<void>;
  note(text: string): void;
  /** Asks for a new session in place of this one. */
  expired(): Promise<Failure | undefined>;
}

/** What `initialize` opens: the headers of later requests, and a stream for the server's own messages. */
export class Session {
  readonly headers: Record<string, string> = {};
  isListening = false;
  /** The ids of the server's requests that the client has yet to answer. */
  readonly #questions = new Set<unknown>();
  readonly #ending = new AbortController();

  constructor(private readonly endpoint: Endpoint) {}

  learnId({ "mcp-session-id": id }: HeaderValues): void {
    if (id !== undefined) this.headers["MCP-Session-Id"] = id;
  }

  learnVersion(answer: unknown): void {
    const version = valueAt(answer, ["result", "protocolVersion"]);
    if (typeof version === "string") this.headers["MCP-Protocol-Version"] = version;
  }

  /** Sees the messages of both sides. */
  trackQuestions({ from, message }: Packet): void {
    if (from === "client") this.#questions.delete(answeredId(message));
    else if (isRequest(message)) this.#questions.add(valueAt(message, ["id"]));
    else if (methodOf(message) === CANCELLED) this.#questions.delete(valueAt(message, ["params", "requestId"]));
  }

  /** Cancels the server's open requests in its name. The next session may use their ids for other questions. */
  *withdrawQuestions(): Generator<Packet> {
    for (const requestId of this.#questions) {
      this.#questions.delete(requestId);
      const message = { jsonrpc: "2.0", method: CANCELLED, params: { requestId, reason: "the session has expired" } };
      yield receivedPacket({ from: "server", bytes: Buffer.from(JSON.stringify(message)) });
    }
  }

  /** Starts to listen. Resolves once the server has replied, or is slow to. */
  async listen(listener: SessionListener): Promise<void> {
    if (this.isListening) return;
    this.isListening = true;
    const replied = new Promise<void>((resolve) => {
      // It rejects when the session ends.
      void this.#listen(listener, resolve)
        .catch(() => {})
        .finally(() => (this.isListening = false));
    });
    await waitAtMost(LISTEN_PATIENCE_MS, replied);
  }

  stopListening(): void {
    this.#ending.abort();
  }

  /** A server may refuse this, and then ends the session in its own time. */
  async delete(): Promise<void> {
    this.stopListening();
    if (!("MCP-Session-Id" in this.headers)) return;
    const signal = AbortSignal.timeout(DELETE_PATIENCE_MS);
    const reply = await request(this.endpoint, { method: "DELETE", headers: this.headers, signal }).catch(() => {});
    reply?.body.destroy();
  }

  /** Gives up only on a server that has never opened the stream and refuses to. */
  async #listen(listener: SessionListener, onReply: () => void): Promise<void> {
    const stream = new EventStream(this.endpoint, this.#ending.signal, (frame) =>
      listener.received(receivedPacket(frame)),
    );
    for (let wasStalled = false; ; wasStalled = stream.hasStalled) {
      const end = await stream.connect(this.headers, onReply);
      if (end.isFinal && !stream.hasOpened) {
        if (!NO_STREAM.includes(end.status))
          listener.note(`the server's own messages cannot be received: ${end.reason}`);
        return;
      }
      if (end.isSessionGone && "MCP-Session-Id" in this.headers) await listener.expired();
      else if (end.isFinal) stream.forgetPosition();
      await stream.pause(end);
      if (stream.hasStalled && !wasStalled) {
        listener.note(`the stream of the server's own messages is down, and is still being tried: ${end.reason}`);
      }
    }
  }
}

/** The client's requests that set up a session's state. A new session gets them again. */
export class SessionSetup {
  readonly #params = new Map<string, readonly [method: string, params: unknown]>();

  /** The handshake first. */
  get requests(): (readonly [method: string, params: unknown])[] {
    return [...this.#params.values()];
  }

  /** Takes a request that has succeeded. */
  learn(request: unknown): void {
    const [method, params] = [methodOf(request), valueAt(request, ["params"])];
    const subscription = `subscription ${valueAt(params, ["uri"])}`;
    if (method === "initialize") this.#params.clear();
    if (method === "initialize" || method === "logging/setLevel") this.#params.set(method, [method, params]);
    if (method === "resources/subscribe") this.#params.set(subscription, [method, params]);
    if (method === "resources/unsubscribe") this.#params.delete(subscription);
  }
}
