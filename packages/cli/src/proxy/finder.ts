import { forVersion } from "@mcp-schema/all";
import { detectServerRevision, type Revision } from "@mcp-schema/bridge";
import { valueAt } from "@mcp-schema/core/internal";
import { Dialogue, type DialogueSettings, type Reply } from "../connection/dialogue.js";
import { askInTurn, DISCOVERY_REVISION, HANDSHAKE_REVISION, PROBE_PATIENCE_MS } from "../connection/probe.js";
import type { Target } from "../connection/target.js";
import { waitAtMost } from "../connection/wait.js";
import { UsageError } from "../errors.js";

/** Longer than most servers take to start, since a handshake that was only a probe costs a second start. */
const START_PATIENCE_MS = 3000;
/** What an older HTTP server owes a request outside a session. */
const NO_SESSION_STATUS = 400;

export interface FoundServer {
  /** The newest that it speaks. A server older than all of them names its own version in the handshake. */
  readonly revision: Revision;
  /** The versions that it says it speaks. */
  readonly versions: readonly unknown[];
  /** Not initialized, and ready for `handOver`. */
  readonly dialogue: Dialogue;
}

/** Finds a server's revision on the host's behalf. */
export class Finder {
  #latest: Promise<Dialogue> | undefined;
  #isClosed = false;

  constructor(
    private readonly target: Target,
    private readonly settings: DialogueSettings,
  ) {}

  /** Throws a `UsageError` if the server cannot be started or reached. */
  async find(): Promise<FoundServer> {
    const dialogue = await this.#open();
    const ask = (revision: Revision): Promise<Reply> =>
      revision === DISCOVERY_REVISION ? dialogue.ask(revision, "server/discover") : dialogue.initialize(revision);
    const { first: discovery, second: handshake } = await askInTurn(
      dialogue,
      START_PATIENCE_MS,
      ask,
      DISCOVERY_REVISION,
      HANDSHAKE_REVISION,
    );
    const revision = detectServerRevision(discovery?.response?.message);
    const versions = [valueAt(discovery?.result, ["supportedVersions"])].flat();
    if (!forVersion(revision).protocol.traits.handshake) {
      const isUnspoilt = !handshake || (await waitAtMost(PROBE_PATIENCE_MS, handshake))?.error !== undefined;
      return { revision, versions, dialogue: isUnspoilt ? dialogue : await this.#open() };
    }
    if (handshake) return this.#judgeBy(await handshake);
    if (!("url" in this.target)) {
      return { revision, versions, dialogue: (await hasSurvived(dialogue)) ? dialogue : await this.#open() };
    }
    // Some servers have one session to give, so none is opened unless the refusal may be of everything.
    const isInDoubt = discovery?.failure !== undefined && discovery.failure.status !== NO_SESSION_STATUS;
    return isInDoubt ? this.#judgeBy(await dialogue.initialize(revision)) : { revision, versions, dialogue };
  }

  /** Ends the server, whether it has been found or not. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#closeLatest();
  }

  /** For a server that gave the probe no answer. One that takes no handshake says so in its refusal. */
  async #judgeBy({ response, failure }: Reply): Promise<FoundServer> {
    if (failure && ("url" in this.target || failure.isLate)) throw new UsageError(failure.reason);
    return { revision: detectServerRevision(response?.message), versions: [], dialogue: await this.#open() };
  }

  async #open(): Promise<Dialogue> {
    await this.#closeLatest();
    if (this.#isClosed) throw new UsageError("the proxy is closing");
    this.#latest = Dialogue.open(this.target, this.settings);
    return this.#latest;
  }

  async #closeLatest(): Promise<void> {
    const dialogue = await this.#latest?.catch(() => undefined);
    await dialogue?.close();
  }
}

/** Some older servers refuse a probe and then exit or hang. A ping is all that they take before the handshake. */
async function hasSurvived(dialogue: Dialogue): Promise<boolean> {
  const { response } = await dialogue.ask(HANDSHAKE_REVISION, "ping", {}, { timeoutMs: PROBE_PATIENCE_MS });
  return response !== undefined;
}
