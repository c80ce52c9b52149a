import { UnsupportedRevisionError } from "@mcp-schema/core";
import { invalidArgument } from "@mcp-schema/core/internal";
import { Crossing } from "./crossing.js";
import type { Id, Notification, Response } from "./message.js";
import { Outbox } from "./outbox.js";
import { type Incoming, Peer } from "./peer.js";
import type { AnyBridgeOptions } from "./types.js";

/** What to do with the requests and notifications of a pair of revisions. `origin` is `relatedRequestId`. */
export interface Flow {
  /** How many entries it holds. */
  readonly size: number;
  onRequest(incoming: Incoming, origin: Id | undefined): void;
  /** A cancellation gets here only if it names no open request of its sender. */
  onNotification(from: Peer, notification: Notification, origin: Id | undefined): void;
  /** The sender is at `maxOpenCalls`. Says whether the request may be taken all the same. */
  makeRoomFor?(incoming: Incoming): boolean;
  /** An error that names no request. Without this, it is reported as a loss. */
  onStrayError?(from: Peer, response: Response): void;
  /** The connection ends in good order: the last chance to answer with something other than an error. */
  onClose?(): void;
}

/** How long a server gets to catch up before a call. The official client waits as long before it asks a busy one again. */
export const PACE_MS = 250;

/** The two sides, and all that the parts of a flow share. */
export class Link {
  readonly outbox = new Outbox();
  readonly client: Peer;
  readonly server: Peer;
  readonly toClient: Crossing;
  readonly toServer: Crossing;
  readonly maxOpenCalls: number;
  readonly maxRounds: number;
  isClosed = false;

  constructor(readonly options: AnyBridgeOptions) {
    const { client, server, extensions = client === server, versions, invalid = "refuse" } = options;
    const { maxOpenCalls = 10_000, maxRounds = 100 } = options;
    if (!(maxOpenCalls >= 1 && maxRounds >= 0)) {
      throw invalidArgument("maxOpenCalls takes a number from 1, maxRounds a number from 0");
    }
    if (versions !== undefined && typeof versions !== "function") throw invalidArgument("versions takes a versionMap");
    if (invalid !== "refuse" && invalid !== "pass") throw invalidArgument('invalid takes "refuse" or "pass"');
    this.toClient = new Crossing({ from: server, to: client, extensions }, options, this.outbox);
    this.toServer = new Crossing({ from: client, to: server, extensions }, options, this.outbox);
    this.client = new Peer("client", this.toServer.from, this.outbox, invalid);
    this.server = new Peer("server", this.toServer.to, this.outbox, invalid);
    this.maxOpenCalls = maxOpenCalls;
    this.maxRounds = maxRounds;
  }

  /** Does `work` in a later step, unless the bridge has closed by then. False if the caller gave no `setTimer`. */
  later(milliseconds: number, work: () => void): boolean {
    this.options.setTimer?.(milliseconds, () => {
      if (!this.isClosed) work();
      return this.outbox.take();
    });
    return this.options.setTimer !== undefined;
  }

  otherThan(peer: Peer): Peer {
    return peer === this.client ? this.server : this.client;
  }

  /** Whether the peer's revision may stand in for `version`. */
  standsIn({ schema }: Peer, version: string): boolean {
    try {
      return version === schema.revision || this.options.versions?.(version) === schema.revision;
    } catch (error) {
      if (error instanceof UnsupportedRevisionError) return false;
      throw error;
    }
  }
}
