import type { InitializeResult } from "@mcp-schema/2025-11-25";
import { quote } from "@mcp-schema/core";
import { childPointer, valueAt } from "@mcp-schema/core/internal";
import { CAUTIOUS_HINTS } from "../../cache-hints.js";
import { type Capabilities, carriedCapabilities, offers } from "../capabilities.js";
import { ANONYMOUS } from "../identity.js";
import { type Link, PACE_MS } from "../link.js";
import { reaches } from "../log-level.js";
import { type Answer, type Request, type Response, stringAt } from "../message.js";
import type { Incoming } from "../peer.js";

/** Makes the handshake for the client, in the terms of its first request, and keeps what the server said. */
export class Session {
  /** What the server was told of the client. */
  clientCapabilities: Capabilities = {};
  /** What the client may be told of the server. */
  serverCapabilities: Capabilities = {};
  #server: InitializeResult | undefined;
  #isOpening = false;
  /** Set if the server agreed to a version that the bridge cannot speak, after which it takes no other handshake. */
  #mismatch: Answer | undefined;
  #logLevel: unknown;
  /** The capabilities behind the server's questions, but for those that have been reported as lost. */
  readonly #features: Set<string>;
  readonly #waiting = new Map<Incoming, () => void>();

  constructor(private readonly link: Link) {
    const rows = Object.values(link.client.protocol.methods);
    this.#features = new Set(rows.flatMap((row) => (row?.kind === "input" && row.capability?.[0]) || []));
  }

  get size(): number {
    return this.#waiting.size;
  }

  get isOpen(): boolean {
    return this.#server !== undefined;
  }

  /** Without this, what a tool says of tasks does not count. */
  get runsToolsAsTasks(): boolean {
    return valueAt(this.#server, ["capabilities", "tasks", "requests", "tools", "call"]) !== undefined;
  }

  /** The option `server` of `convertResult`. */
  get identity(): { info: InitializeResult["serverInfo"] } | undefined {
    return this.#server && { info: this.#server.serverInfo ?? ANONYMOUS };
  }

  /** Runs `serve` once the handshake has succeeded. If it fails, so does the request. */
  whenOpen(incoming: Incoming, serve: () => void): void {
    if (this.#server && !this.#isOpening) serve();
    else if (this.#mismatch) incoming.answer(this.#mismatch);
    else {
      if (!this.#isOpening) this.#open(incoming);
      this.#waiting.set(incoming, serve);
      incoming.onCancel = () => this.#waiting.delete(incoming);
    }
  }

  describeServer(incoming: Incoming): void {
    const { client } = this.link;
    const supportedVersions = [client.schema.revision];
    const { instructions, _meta } = { ...this.#server };
    const capabilities = this.serverCapabilities;
    incoming.answer(this.complete({ supportedVersions, capabilities, instructions, ...CAUTIOUS_HINTS }, _meta));
  }

  /** A result that the bridge writes in the server's name. */
  complete(fields: object, meta?: object): Answer {
    const _meta = { ...meta, [this.link.client.metaKeys.serverInfo]: this.#server?.serverInfo };
    return { result: { resultType: "complete", ...fields, _meta } };
  }

  /** Makes sure that the server logs at `level`. Its level only ever falls, since the bridge filters for each call. */
  requireLogLevel(level: unknown): void {
    const { server, outbox } = this.link;
    if (level === undefined || reaches(server.protocol, level, this.#logLevel)) return;
    if (!offers(server.protocol, this.serverCapabilities, "logging/setLevel")) return;
    this.#logLevel = level;
    server.ask(server.request("logging/setLevel", { level }), ({ error }) => {
      if (error) outbox.drop("loss", `the server refused the log level: ${quote(error.message)}`);
    });
  }

  /** Reports, once for each, a kind of question that the request admits and the server was never told of. */
  compareCapabilities({ params }: Request): void {
    const { client, outbox } = this.link;
    const key = client.metaKeys.clientCapabilities;
    for (const feature of this.#features) {
      if (this.clientCapabilities[feature] || !valueAt(params, ["_meta", key, feature])) continue;
      this.#features.delete(feature);
      const at = childPointer(childPointer("/params/_meta", key), feature);
      outbox.drop("loss", "the server knows only the capabilities of the client's first request", at);
    }
  }

  #open({ request }: Incoming): void {
    const { client, server } = this.link;
    const keys = client.metaKeys;
    const meta = request.params?._meta ?? {};
    const at = childPointer("/params/_meta", keys.clientCapabilities);
    const capabilities = carriedCapabilities(this.link, meta[keys.clientCapabilities] ?? {}, at);
    const clientInfo = meta[keys.clientInfo] ?? ANONYMOUS;
    const initialize = server.request("initialize", {
      protocolVersion: server.schema.revision,
      capabilities,
      clientInfo,
    });
    this.clientCapabilities = capabilities;
    this.#isOpening = true;
    server.ask(initialize, (response) => this.#onAnswer(response));
  }

  #onAnswer(response: Response): void {
    const { toClient } = this.link;
    const failure = response.error ? toClient.answer("initialize", response) : this.#accept(response.result as never);
    // A server that wants the roots asks right after the handshake, and would deny a call that came before them.
    const mayAskForRoots = !failure && this.clientCapabilities.roots !== undefined;
    if (!mayAskForRoots || !this.link.later(PACE_MS, () => this.#serveWaiting(undefined))) this.#serveWaiting(failure);
  }

  #serveWaiting(failure: Answer | undefined): void {
    const { client } = this.link;
    this.#isOpening = false;
    for (const [incoming, serve] of this.#waiting) {
      incoming.onCancel = undefined;
      if (failure) incoming.answer(failure);
      else incoming.attempt(client.protocol.errorCodes.internal, serve);
    }
    this.#waiting.clear();
  }

  /** Gives the answer that requests get if the result is of no use. */
  #accept(result: InitializeResult): Answer | undefined {
    const { client, server, outbox } = this.link;
    const version = stringAt(result, "protocolVersion") || server.schema.revision;
    if (!this.link.standsIn(server, version)) {
      const reason = `the server speaks ${quote(version)}, which is not mapped to ${server.schema.revision}`;
      this.#mismatch = { error: outbox.failure(client.protocol.errorCodes.internal, reason) };
      return this.#mismatch;
    }
    this.serverCapabilities = carriedCapabilities(this.link, result.capabilities, "/result/capabilities");
    this.#server = result;
    server.send({ method: "notifications/initialized" });
    return undefined;
  }
}
