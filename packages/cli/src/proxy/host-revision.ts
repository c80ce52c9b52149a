import { forVersion } from "@mcp-schema/all";
import { detectClientRevision, type Revision } from "@mcp-schema/bridge";
import { declaredVersion } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { HANDSHAKE_REVISION } from "../connection/probe.js";

/** Follows the host's choice of revision. It may go on in another after a probe, or after naming an unknown version. */
export class HostRevision {
  /** Undefined until the host has sent a request. */
  chosen: Revision | undefined;
  /** Whether the host can no longer change its revision. */
  isSettled = false;

  /** Before the first request, a faulty message is answered in the revision that most hosts know. */
  get current(): Revision {
    return this.chosen ?? HANDSHAKE_REVISION;
  }

  see(message: unknown): void {
    const revision = detectClientRevision(message);
    if (revision === undefined) return;
    const method = valueAt(message, ["method"]);
    const { handshake } = forVersion(revision).protocol.traits;
    // A request that names no revision, such as an early ping, is no reason to change.
    if (handshake && method !== "initialize") this.chosen ??= revision;
    else {
      this.chosen = revision;
      this.isSettled = handshake || (method !== "server/discover" && declaredVersion(message) === revision);
    }
  }
}
