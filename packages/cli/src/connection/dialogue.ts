import { forVersion, type Revision } from "@mcp-schema/all";
import { embeddedMessages } from "@mcp-schema/bridge/internal";
import type { Protocol } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import manifest from "../../package.json" with { type: "json" };
import {
  answeredId,
  type Connection,
  type Failure,
  isRequest,
  methodOf,
  type Packet,
  type Receiver,
} from "./connection.js";
import { HandedOverConnection, withMessage } from "./hand-over.js";
import { HttpConnection } from "./http/connection.js";
import { deniesAccess, isBusy } from "./http/failure.js";
import { StdioConnection, type StdioSettings } from "./stdio.js";
import type { Target } from "./target.js";
import { waitAtMost } from "./wait.js";

const CLIENT_INFO = { name: "mcp-schema", version: manifest.version };
const ELICITING = { elicitation: { form: {}, url: {} } };
const MAX_BYTES = 256 * 2 ** 20;
const MAX_PACKETS = 50_000;
/** Each line that is not JSON is a finding, and more of them say nothing new. */
const MAX_KEPT_STRAYS = 1000;
const MAX_LOG_BYTES = 16 * 2 ** 10;
const CLOSED: Failure = { reason: "the connection was closed" };

export interface DialogueSettings extends StdioSettings {
  /** How long to wait for each answer. */
  readonly timeoutMs: number;
  /** For a connection that will be handed over: starts each id, to keep it apart from those of the next client. */
  readonly idPrefix?: string;
  /** Declares elicitation, and declines whatever is asked. */
  readonly elicits?: boolean;
}

export interface AskOptions {
  readonly timeoutMs?: number;
  /** The version to name in place of the revision. */
  readonly version?: string;
}

/** What came of a request: a response, or else a failure. */
export type Reply = { readonly request: Packet; readonly result?: unknown; readonly error?: unknown } & (
  | { readonly response: Packet; readonly failure?: undefined }
  | { readonly response?: undefined; readonly failure: Failure }
);

/** The command as a client: it sends requests, waits for their answers, and keeps every message. */
export class Dialogue implements Receiver {
  /** Why no more answers will come. */
  ending: Failure | undefined;
  /** False for a revision in which a client sends no responses. */
  answersRequests = true;
  /** In wire order. */
  readonly packets: Packet[] = [];
  readonly #settings: DialogueSettings;
  readonly #connection: Connection;
  readonly #waiting = new Map<unknown, (outcome: Packet | Failure) => void>();
  /** The last failure of each request that is being tried again. */
  readonly #delays = new Map<unknown, Failure>();
  readonly #ids = new Set<unknown>();
  readonly #answered = new Set<Packet>();
  readonly #received = { bytes: 0, packets: 0, strays: 0 };
  #log = Buffer.alloc(0);
  /** The server's acceptance of a handshake that was made for the next client. */
  #borrowedHandshake: Reply | undefined;

  private constructor(target: Target, settings: DialogueSettings) {
    this.#settings = settings;
    const log = (bytes: Buffer): void => {
      this.#log = Buffer.concat([this.#log, bytes]).subarray(-MAX_LOG_BYTES);
      settings.log?.(bytes);
    };
    this.#connection =
      "url" in target ? new HttpConnection(target, this) : new StdioConnection(target, this, { ...settings, log });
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

  get isUnused(): boolean {
    return this.#ids.size === 0 && this.#connection.receiver === this;
  }

  /** Whether a request has failed and is being tried again. */
  get isDelayed(): boolean {
    return this.#delays.size > 0;
  }

  /** The end of the server's standard error, in whole lines: half a line could hold a secret without its name. */
  get log(): string {
    return this.#log.toString("utf8", this.#log.length < MAX_LOG_BYTES ? 0 : this.#log.indexOf("\n") + 1);
  }

  async ask(revision: Revision, method: string, params: object = {}, options: AskOptions = {}): Promise<Reply> {
    const { idPrefix, timeoutMs } = { ...this.#settings, ...options };
    const id = idPrefix === undefined ? this.#ids.size + 1 : `${idPrefix}${this.#ids.size + 1}`;
    this.#ids.add(id);
    const capabilities = this.#settings.elicits ? ELICITING : {};
    const meta = metaOf(forVersion(revision).protocol, options.version ?? revision, capabilities, params);
    const answered = new Promise<Packet | Failure>((resolve) => this.#waiting.set(id, resolve));
    void this.#connection.send({ jsonrpc: "2.0", id, method, params: { ...params, ...meta } });
    const request = this.packets.at(-1) as Packet;
    const outcome = this.ending ?? (await waitAtMost(timeoutMs, answered)) ?? this.#delays.get(id);
    this.#waiting.delete(id);
    this.#delays.delete(id);
    if (!outcome) return { request, failure: { reason: `no answer came within ${timeoutMs / 1000} s`, isLate: true } };
    if ("reason" in outcome) return { request, failure: outcome };
    const response = [outcome.message].flat().find((each) => answeredId(each) === id);
    const [result, error] = [valueAt(response, ["result"]), valueAt(response, ["error"])];
    if (!isBusy(outcome.status)) return { request, response: outcome, result, error };
    return { request, failure: { status: outcome.status, reason: `the server replied with HTTP ${outcome.status}` } };
  }

  initialize(revision: Revision, options: AskOptions = {}): Promise<Reply> {
    return this.ask(revision, "initialize", ownHandshake(options.version ?? revision, this.#settings).params, options);
  }

  /** Sends an `initialize` request as given. After `handOver`, the next client's handshake gets the same answer. */
  async shakeHands(revision: Revision, request: object): Promise<Reply> {
    const reply = await this.ask(revision, "initialize", valueAt(request, ["params"]) as object);
    if (reply.result !== undefined) this.#borrowedHandshake = reply;
    return reply;
  }

  async notify(method: string, params?: object): Promise<void> {
    const sent = this.#connection.send({ jsonrpc: "2.0", method, ...(params && { params }) });
    await waitAtMost(this.#settings.timeoutMs, sent);
  }

  close(): Promise<void> {
    this.closed(CLOSED);
    return this.#connection.close();
  }

  /** Gives the connection to another client, which sees all that the server sent but the answers to this one. */
  handOver(receiver: Receiver): Connection {
    const isOwn = ({ requestId }: Packet): boolean => this.#ids.has(requestId);
    const early = this.packets.splice(0).filter((packet) => packet.from === "server" && !this.#answered.has(packet));
    const history = { isOwn, early, handshake: this.#borrowedHandshake, ending: this.ending };
    return new HandedOverConnection(this.#connection, receiver, history);
  }

  sent(packet: Packet): void {
    this.packets.push(packet);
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
    this.packets.push(packet);
    for (const id of [packet.message].flat().map(answeredId)) {
      this.#waiting.get(id)?.(packet);
      this.#waiting.delete(id);
    }
    if (packet.message === undefined && this.#settings.idPrefix !== undefined) this.#takeEmbedded(packet);
    // The next client may have what the server asks for, unless the server holds back an answer for it.
    const isForNextClient = this.#settings.idPrefix !== undefined && this.#waiting.size === 0;
    if (this.answersRequests && !isForNextClient && isRequest(packet.message)) this.#answer(packet);
  }

  failed(packet: Packet, failure: Failure): void {
    const { refusal, status } = failure;
    if (refusal && !deniesAccess(status) && !isBusy(status)) this.packets.push(refusal);
    this.#waiting.get(packet.requestId)?.(failure);
  }

  delayed({ requestId }: Packet, failure: Failure): void {
    if (this.#waiting.has(requestId)) this.#delays.set(requestId, failure);
  }

  closed(failure: Failure): void {
    this.ending ??= failure;
    for (const resolve of this.#waiting.values()) resolve(failure);
  }

  /** A server may print a greeting with no newline before its first answer. The next client should still get it. */
  #takeEmbedded(packet: Packet): void {
    for (const message of embeddedMessages(packet.bytes, { invalid: "pass" })) {
      const requestId = answeredId(message);
      if (this.#waiting.has(requestId)) this.received({ ...withMessage(packet, message), requestId });
    }
  }

  #answer(packet: Packet): void {
    const [id, method] = [valueAt(packet.message, ["id"]), methodOf(packet.message)];
    this.#answered.add(packet);
    const isDeclined = method === "elicitation/create" && this.#settings.elicits;
    const result = isDeclined ? { action: "decline" } : method === "ping" && {};
    const answer = result ? { result } : { error: { code: -32601, message: "Method not found" } };
    void this.#connection.send({ jsonrpc: "2.0", id, ...answer });
  }
}

/** The `initialize` request of this command, without its id. */
export function ownHandshake(protocolVersion: string, { elicits }: DialogueSettings): { readonly params: object } {
  return { params: { protocolVersion, capabilities: elicits ? ELICITING : {}, clientInfo: CLIENT_INFO } };
}

function metaOf({ traits, metaKeys }: Protocol, version: string, capabilities: object, params: object): object {
  if (!traits.metaOnEveryRequest) return {};
  const own = {
    [`${metaKeys.protocolVersion}`]: version,
    [`${metaKeys.clientCapabilities}`]: capabilities,
    [`${metaKeys.clientInfo}`]: CLIENT_INFO,
  };
  return { _meta: { ...(valueAt(params, ["_meta"]) as object), ...own } };
}
