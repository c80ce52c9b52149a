import { randomUUID } from "node:crypto";
import { forVersion } from "@mcp-schema/all";
import { type Bridge, createBridge, type Revision, versionMap } from "@mcp-schema/bridge";
import { olderVersions } from "@mcp-schema/lint";
import { TOO_LARGE } from "@mcp-schema/lint/internal";
import { isRequest, methodOf, receivedPacket } from "../connection/connection.js";
import { Connector } from "../connection/connector.js";
import { findRevision } from "../connection/find-revision.js";
import type { Frame } from "../connection/frames.js";
import { HANDSHAKE_REVISION } from "../connection/probe.js";
import type { Target } from "../connection/target.js";
import { sleep, waitAtMost } from "../connection/wait.js";
import { EXIT, UsageError } from "../errors.js";
import { HostRevision } from "./host-revision.js";
import type { ProxyOptions } from "./options.js";
import { Tools } from "./tools.js";
import { type Breakdown, Upstream } from "./upstream.js";
import type { Writer } from "./writer.js";

const VERSIONS = versionMap(Object.fromEntries(olderVersions.map((version) => [version, HANDSHAKE_REVISION])));
/** A launcher such as `npx` may have to download the server first. */
const START_TIMEOUT_MS = 120_000;
/** How long the server gets to take the last messages, to end after its input closes, and to end after SIGTERM. */
const GRACE_MS = 1500;
/** Once the host has closed its input: how long open calls may go with no answer and no progress. */
const SILENCE_MS = 30_000;
const POLL_MS = 10;
/** Far more than a host has open, so that only a runaway peer meets it. */
const MAX_OPEN_CALLS = 100_000;

type ProxyBridge = Bridge<Revision, Revision, true, "pass" | "refuse">;

/** Puts a bridge between the host and the server, once the revision of each is known. */
export class Relay {
  /** Resolves when the server is gone, or was never there. */
  readonly failed: Promise<Breakdown>;
  readonly hostHasSpoken: Promise<void>;
  readonly #connector: Connector;
  readonly #started: Promise<unknown>;
  readonly #host = new HostRevision();
  /** Set while the server's revision is being found, for which the host's messages wait in `#waiting`. */
  #finding: Promise<void> | undefined;
  #waiting: Frame[] = [];
  #upstream: Upstream | undefined;
  #bridge: ProxyBridge;
  #tools: Tools | undefined;
  /** Resolves when the server has taken the latest messages. */
  #sent: Promise<unknown> = Promise.resolve();
  /** Set once the host has closed its input: when its open calls are given up. */
  #deadline: number | undefined;
  #closing: { readonly reason: string | undefined } | undefined;
  #fail!: (breakdown: Breakdown) => void;
  #onHostMessage!: () => void;

  constructor(
    target: Target,
    private readonly writer: Writer,
    private readonly options: ProxyOptions,
  ) {
    this.failed = new Promise((resolve) => (this.#fail = resolve));
    this.hostHasSpoken = new Promise((resolve) => (this.#onHostMessage = resolve));
    this.#bridge = this.#createBridge(this.#host.current);
    this.#connector = new Connector(target, {
      // The host's ids may reach the server as they are, and the host may be another proxy.
      idPrefix: `mcp-schema-${randomUUID()}-`,
      timeoutMs: START_TIMEOUT_MS,
      graceMs: GRACE_MS,
      log: (bytes) => writer.log.relay(bytes),
    });
    this.#started = this.#connector.open().catch((error) => this.#failToReach(error));
  }

  /** Resolves when the message no longer waits for the server. */
  fromHost(frame: Frame): Promise<unknown> {
    this.#onHostMessage();
    if (!this.#finding && !this.#host.isSettled) this.#followHost(frame);
    if (this.#finding) {
      this.#waiting.push(frame);
      return this.#finding;
    }
    if (frame.isTooLarge) this.writer.note(`not carried: the host's message cannot be read: ${TOO_LARGE}`);
    this.writer.record("host", frame);
    if (this.#tools) this.#tools.fromHost(frame.bytes);
    else this.#deliver(this.#bridge.fromClient(frame.bytes));
    return this.#sent;
  }

  /** Waits for the calls of a host that has closed its input, as in a shell's pipeline. */
  async finishCalls(): Promise<Breakdown | undefined> {
    this.#deadline = Date.now() + SILENCE_MS;
    await this.#started;
    while (this.#finding || this.#bridge.unanswered > 0) {
      // While the host does not read, the server is not read either, and its silence means nothing.
      const waitedSince = Date.now();
      await this.writer.room("server");
      this.#deadline += Date.now() - waitedSince;
      if (Date.now() > this.#deadline) {
        const reason = `the host has closed its input, and open calls are given up after ${SILENCE_MS / 1000} s of silence`;
        return { reason, exitCode: EXIT.faulty };
      }
      await sleep(POLL_MS);
    }
    return undefined;
  }

  /** Answers what is open, with `reason` if something has failed, and ends the server. */
  async close(reason: string | undefined): Promise<void> {
    this.#closing = { reason };
    this.#deliver(this.#bridge.close(reason));
    this.#takeWaiting();
    await waitAtMost(GRACE_MS, this.#sent);
    await this.#connector.close();
  }

  /** Looks for the server's revision at the host's first request, and again if the host changes its own. */
  #followHost(frame: Frame): void {
    const before = this.#host.chosen;
    this.#host.see(receivedPacket(frame).message);
    if (this.#host.chosen === before) return;
    this.#deliver(this.#bridge.close("the host has gone on in another revision"));
    this.#bridge = this.#createBridge(this.#host.current);
    if (this.#closing) return;
    if (this.#upstream) for (const side of ["host", "server"] as const) this.writer.recordAsNewConnection(side);
    this.#upstream?.detach();
    // The host's handshake is the probe, so the server must get it as the bridge would send it: checked and mended.
    const [request] = this.#createBridge(this.#host.current).fromClient(frame.bytes).toServer;
    const handshake = methodOf(request) === "initialize" ? request : undefined;
    this.#finding = this.#findServer(handshake).catch((error) => this.#failToReach(error));
  }

  async #findServer(handshake: object | undefined): Promise<void> {
    const { writer, options } = this;
    const found = await findRevision(this.#connector, this.#host.current, handshake);
    if (this.#closing) return;
    this.#bridge = this.#createBridge(found.revision);
    this.#upstream = new Upstream(found, writer, {
      // This never waits for the server to read, since the server may itself be waiting to write.
      received: (message, requestId) => {
        this.#deliver(this.#bridge.fromServer(message, { relatedRequestId: requestId as string | number }));
        return writer.room("server");
      },
      closed: this.#fail,
    });
    const needsHeaders = options.url !== undefined && forVersion(found.revision).protocol.traits.mirroredHeaders;
    const send = (message: unknown): void => this.#deliver(this.#bridge.fromClient(message));
    const hasWork = needsHeaders || options.repair || options.host;
    this.#tools = hasWork
      ? new Tools({ ...options, needsHeaders, revision: this.#host.current }, writer, send)
      : undefined;
    this.#takeWaiting();
  }

  #failToReach(error: unknown): void {
    if (!(error instanceof UsageError)) throw error;
    this.#fail({ reason: error.message, exitCode: EXIT.unusable });
  }

  #takeWaiting(): void {
    this.#finding = undefined;
    for (const frame of this.#waiting.splice(0)) void this.fromHost(frame);
  }

  #createBridge(server: Revision): ProxyBridge {
    const bridge = createBridge({
      client: this.#host.current,
      server,
      versions: VERSIONS,
      extensions: true,
      maxOpenCalls: MAX_OPEN_CALLS,
      invalid: this.options.strict ? "refuse" : "pass",
      repair: this.options.repair && { dropInvalidItems: "listings" },
      setTimer: (milliseconds, resume) => setTimeout(() => this.#deliver(resume()), milliseconds).unref(),
    });
    if (this.#closing) bridge.close(this.#closing.reason);
    return bridge;
  }

  #deliver({ toClient, toServer, changes }: ReturnType<ProxyBridge["close"]>): void {
    // While closing, report no losses: the shutdown message already explains them.
    if (!this.#closing) this.writer.report(changes);
    const connection = this.#upstream?.connection;
    if (toServer.length > 0) this.#sent = Promise.all(toServer.map((message) => connection?.send(message)));
    for (const message of toClient) {
      if (this.#tools) this.#tools.toHost(message);
      else this.writer.toHost(message);
      if (this.#deadline !== undefined) this.#afterHostLeft(message);
    }
  }

  #afterHostLeft(message: { readonly id?: unknown; readonly method?: unknown }): void {
    if (message.method === undefined || message.method === "notifications/progress")
      this.#deadline = Date.now() + SILENCE_MS;
    if (!isRequest(message)) return;
    const { internal } = forVersion(this.#host.current).protocol.errorCodes;
    const error = { code: internal, message: "the host has closed its input, so it cannot answer" };
    // The rest of the current step must go out first.
    queueMicrotask(() => this.#deliver(this.#bridge.fromClient({ jsonrpc: "2.0", id: message.id, error })));
  }
}
