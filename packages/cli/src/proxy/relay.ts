import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Bridge, createBridge, type Step, versionMap } from "@mcp-schema/bridge";
import { olderVersions } from "@mcp-schema/lint";
import { receivedPacket } from "../connection/connection.js";
import type { Frame } from "../connection/frames.js";
import { HANDSHAKE_REVISION } from "../connection/probe.js";
import type { Target } from "../connection/target.js";
import { waitAtMost } from "../connection/wait.js";
import { EXIT, UsageError } from "../errors.js";
import { Finder } from "./finder.js";
import { HostRevision } from "./host-revision.js";
import type { Outlet } from "./outlet.js";
import { type Breakdown, Upstream } from "./upstream.js";

const VERSIONS = versionMap(Object.fromEntries(olderVersions.map((version) => [version, HANDSHAKE_REVISION])));
/** A launcher such as `npx` may have to download the server first. */
const START_TIMEOUT_MS = 120_000;
/** Each step of the end gets this long: the open calls, the server after its input closes, and after SIGTERM. */
const GRACE_MS = 1500;
/** For a host that has left already: how long the server gets to be found, and then to give its first answer. */
const START_GRACE_MS = 7000;
const POLL_MS = 10;

/** Puts a bridge between the host and the server, once the revision of each is known. */
export class Relay {
  /** Resolves when the server is gone, or was never there. */
  readonly failed: Promise<Breakdown>;
  readonly #finder: Finder;
  readonly #host = new HostRevision();
  #early: Frame[] = [];
  #finding: Promise<void>;
  #upstream: Upstream | undefined;
  #bridge: Bridge | undefined;
  /** Resolves when the server has taken the latest messages. */
  #sent: Promise<unknown> = Promise.resolve();
  #closing: { readonly reason: string | undefined } | undefined;
  #fail!: (breakdown: Breakdown) => void;

  constructor(
    private readonly target: Target,
    private readonly outlet: Outlet,
    private readonly repair: boolean,
  ) {
    this.failed = new Promise((resolve) => (this.#fail = resolve));
    this.#finder = new Finder(target, {
      // The host's ids may reach the server as they are, and the host may be another proxy.
      idPrefix: `mcp-schema-${randomUUID()}-`,
      timeoutMs: START_TIMEOUT_MS,
      graceMs: GRACE_MS,
      log: (bytes) => outlet.log(bytes),
    });
    this.#finding = this.#find();
  }

  /** Resolves when the frame no longer waits for the server. */
  fromHost(frame: Frame): Promise<unknown> {
    const isReady = (): boolean => this.#upstream !== undefined || this.#closing !== undefined;
    if (isReady() && !this.#host.isSettled) this.#followHost(frame);
    if (!isReady()) {
      this.#early.push(frame);
      return this.#finding;
    }
    if (frame.isTooLarge) this.outlet.note("not carried: the host's message is larger than 128 MiB");
    this.outlet.record("host", frame);
    this.#bridge ??= this.#createBridge();
    this.#emit(this.#bridge.fromClient(frame.bytes));
    return this.#sent;
  }

  /** Waits for the calls of a host that has closed its input, as in a shell's pipeline, while answers keep coming. */
  async finishCalls(): Promise<void> {
    const patienceMs = this.#early.length > 0 ? START_GRACE_MS : GRACE_MS;
    // The server is sought again if a waiting message changes the host's revision.
    for (let finding: Promise<void> | undefined; finding !== this.#finding; ) {
      finding = this.#finding;
      await waitAtMost(patienceMs, finding);
    }
    let deadline = performance.now() + patienceMs;
    let open = this.#bridge?.unanswered ?? 0;
    while (open > 0 && performance.now() < deadline) {
      await sleep(POLL_MS);
      const before = open;
      open = this.#bridge?.unanswered ?? 0;
      if (open < before) deadline = performance.now() + GRACE_MS;
    }
    if (open + this.#early.length > 0) this.outlet.note("the host has closed its input, so open calls are given up");
  }

  /** Answers what is open, with `reason` if the server has failed, and ends the server. */
  async close(reason: string | undefined): Promise<void> {
    this.#closing = { reason };
    if (this.#bridge) this.#emit(this.#bridge.close(reason));
    this.#takeEarly();
    if (reason === undefined) await waitAtMost(GRACE_MS, this.#sent);
    await this.#finder.close();
  }

  async #find(): Promise<void> {
    try {
      const found = await this.#finder.find();
      if (this.#closing) return;
      this.#upstream = new Upstream(this.target, found, this.outlet, {
        received: (message, requestId) => this.#fromServer(message, requestId),
        closed: this.#fail,
      });
      this.#takeEarly();
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      this.#fail({ reason: error.message, exitCode: EXIT.unusable });
    }
  }

  #takeEarly(): void {
    for (const frame of this.#early.splice(0)) void this.fromHost(frame);
  }

  #followHost(frame: Frame): void {
    const before = this.#host.current;
    this.#host.see(receivedPacket(frame).message);
    if (!this.#bridge || this.#host.current === before) return;
    this.#emit(this.#bridge.close("the host has gone on in another revision"));
    this.#bridge = undefined;
    if (this.#closing || !this.#upstream?.isUsed) return;
    // The server may have had a handshake in the host's name, and takes no second one.
    this.#upstream.detach();
    this.#upstream = undefined;
    this.outlet.reopen();
    this.#finding = this.#find();
  }

  #createBridge(): Bridge {
    const client = this.#host.current;
    const server = this.#upstream?.revisionFor(client) ?? client;
    const bridge = createBridge({ client, server, versions: VERSIONS, extensions: true, repair: this.repair });
    if (this.#closing) bridge.close(this.#closing.reason);
    return bridge;
  }

  /** Never waits for the server to read, which may itself be waiting to write. */
  #fromServer(message: Uint8Array | object, relatedRequestId: string | number | undefined): Promise<void> {
    if (this.#bridge) this.#emit(this.#bridge.fromServer(message, { relatedRequestId }));
    else this.outlet.note("left out: the server wrote before the host's first request");
    return this.outlet.room();
  }

  #emit({ toClient, toServer, changes }: Step): void {
    // The end has been told of, and explains all that is lost to it.
    if (!this.#closing) this.outlet.report(changes);
    for (const message of toClient) this.outlet.toHost(message);
    if (toServer.length > 0) this.#sent = Promise.all(toServer.map((message) => this.#upstream?.send(message)));
  }
}
