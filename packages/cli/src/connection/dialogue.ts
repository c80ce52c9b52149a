import { forVersion, type Revision } from "@mcp-schema/all";
import type { Protocol } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import manifest from "../../package.json" with { type: "json" };
import { answeredId, type Connection, type Failure, type Packet, type Receiver } from "./connection.js";
import { HttpConnection } from "./http/connection.js";
import { StdioConnection, type StdioSettings } from "./stdio.js";
import type { Target } from "./target.js";
import { waitAtMost } from "./wait.js";

const CLIENT_INFO = { name: "mcp-schema", version: manifest.version };
const MAX_BYTES = 256 * 2 ** 20;
const MAX_PACKETS = 50_000;
/** Each line that is not JSON is a finding, and more of them say nothing new. */
const MAX_KEPT_STRAYS = 1000;
const CLOSED: Failure = { reason: "the connection was closed" };

export interface DialogueSettings extends StdioSettings {
  /** How long to wait for each answer. */
  readonly timeoutMs: number;
  /** Makes the ids strings that start so, for a connection on which another client will number its own. */
  readonly idPrefix?: string;
}

export interface AskOptions {
  readonly timeoutMs?: number;
  /** To name in place of the revision. */
  readonly version?: string;
}

/** What came of a request: a response, or else a failure. */
export type Reply = { readonly request: Packet } & (
  | { readonly response: Packet; readonly result: unknown; readonly error: unknown; readonly failure?: undefined }
  | {
      readonly response?: undefined;
      readonly result?: undefined;
      readonly error?: undefined;
      readonly failure: Failure;
    }
);

/** The command as a client in its own right: it asks, waits for answers, and keeps all that passed. */
export class Dialogue implements Receiver {
  /** Why no more answers will come. */
  ending: Failure | undefined;
  /** False for a revision in which a client sends no responses. */
  answersRequests = true;
  readonly #settings: DialogueSettings;
  readonly #connection: Connection;
  readonly #waiting = new Map<unknown, (outcome: Packet | Failure) => void>();
  readonly #ids = new Set<unknown>();
  readonly #packets: Packet[] = [];
  readonly #received = { bytes: 0, packets: 0, strays: 0 };

  private constructor(target: Target, settings: DialogueSettings) {
    this.#settings = settings;
    this.#connection = "url" in target ? new HttpConnection(target, this) : new StdioConnection(target, this, settings);
  }

  /** Throws a `UsageError` if the server's program cannot be started. */
  static async open(target: Target, settings: DialogueSettings): Promise<Dialogue> {
    const dialogue = new Dialogue(target, settings);
    if (dialogue.#connection instanceof StdioConnection) await dialogue.#connection.started;
    return dialogue;
  }

  /** Whether the server ended the connection. */
  get hasBroken(): boolean {
    return this.ending !== undefined && this.ending !== CLOSED;
  }

  get isFull(): boolean {
    return this.#received.packets > MAX_PACKETS || this.#received.bytes > MAX_BYTES;
  }

  /** In wire order. */
  get packets(): readonly Packet[] {
    return this.#packets;
  }

  async ask(revision: Revision, method: string, params: object = {}, options: AskOptions = {}): Promise<Reply> {
    const { idPrefix, timeoutMs } = { ...this.#settings, ...options };
    const id = idPrefix === undefined ? this.#ids.size + 1 : `${idPrefix}${this.#ids.size + 1}`;
    this.#ids.add(id);
    const meta = metaOf(forVersion(revision).protocol, options.version ?? revision);
    const answered = new Promise<Packet | Failure>((resolve) => this.#waiting.set(id, resolve));
    void this.#connection.send({ jsonrpc: "2.0", id, method, params: { ...params, ...meta } });
    const request = this.#packets.at(-1) as Packet;
    const outcome = this.ending ?? (await waitAtMost(timeoutMs, answered));
    this.#waiting.delete(id);
    if (!outcome) return { request, failure: { reason: `no answer came within ${timeoutMs / 1000} s`, isLate: true } };
    if ("reason" in outcome) return { request, failure: outcome };
    return {
      request,
      response: outcome,
      result: valueAt(outcome.message, ["result"]),
      error: valueAt(outcome.message, ["error"]),
    };
  }

  initialize(revision: Revision, options: AskOptions = {}): Promise<Reply> {
    const params = { protocolVersion: options.version ?? revision, capabilities: {}, clientInfo: CLIENT_INFO };
    return this.ask(revision, "initialize", params, options);
  }

  async notify(method: string, params?: object): Promise<void> {
    const sent = this.#connection.send({ jsonrpc: "2.0", method, ...(params && { params }) });
    await waitAtMost(this.#settings.timeoutMs, sent);
  }

  close(): Promise<void> {
    this.closed(CLOSED);
    return this.#connection.close();
  }

  /** Gives the connection to another client, which sees all that the server sent but this one's exchanges. */
  handOver(receiver: Receiver): Connection {
    const isOwn = ({ requestId }: Packet): boolean => this.#ids.has(requestId);
    this.#connection.receiver = {
      sent: (packet) => receiver.sent(packet),
      received: (packet) => (isOwn(packet) ? undefined : receiver.received(packet)),
      failed: (packet, failure) => isOwn(packet) || receiver.failed(packet, failure),
      closed: (failure) => receiver.closed(failure),
    };
    const early = this.#packets
      .splice(0)
      .filter((packet) => packet.from === "server" && !isOwn(packet) && !isRequest(packet.message));
    // The receiver may need the connection that this returns.
    queueMicrotask(() => {
      for (const packet of early) void receiver.received(packet);
      if (this.ending) receiver.closed(this.ending);
    });
    return this.#connection;
  }

  sent(packet: Packet): void {
    this.#packets.push(packet);
  }

  received(packet: Packet): void {
    const received = this.#received;
    received.bytes += packet.bytes.length;
    received.packets++;
    if (this.isFull) {
      this.closed({ reason: "the server went past the limit of 50,000 messages or 256 MiB" });
      return;
    }
    if (packet.message === undefined && ++received.strays > MAX_KEPT_STRAYS) return;
    this.#packets.push(packet);
    this.#waiting.get(answeredId(packet.message))?.(packet);
    if (this.answersRequests && isRequest(packet.message)) this.#answer(packet.message);
  }

  failed(packet: Packet, failure: Failure): void {
    this.#waiting.get(packet.requestId)?.(failure);
  }

  closed(failure: Failure): void {
    this.ending ??= failure;
    for (const resolve of this.#waiting.values()) resolve(failure);
  }

  /** This client declares no capability, so it owes a result to a ping alone. */
  #answer(message: unknown): void {
    const [id, method] = [valueAt(message, ["id"]), valueAt(message, ["method"])];
    const answer = method === "ping" ? { result: {} } : { error: { code: -32601, message: "Method not found" } };
    void this.#connection.send({ jsonrpc: "2.0", id, ...answer });
  }
}

function isRequest(message: unknown): boolean {
  const id = valueAt(message, ["id"]);
  return valueAt(message, ["method"]) !== undefined && (typeof id === "string" || Number.isSafeInteger(id));
}

function metaOf({ traits, metaKeys }: Protocol, version: string): object | undefined {
  if (!traits.metaOnEveryRequest) return undefined;
  const { protocolVersion, clientCapabilities, clientInfo } = metaKeys;
  return { _meta: { [`${protocolVersion}`]: version, [`${clientCapabilities}`]: {}, [`${clientInfo}`]: CLIENT_INFO } };
}
