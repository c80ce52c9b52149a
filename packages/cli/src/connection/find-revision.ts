import type { Revision } from "@mcp-schema/all";
import { valueAt } from "@mcp-schema/core/internal";
import { UsageError } from "../errors.js";
import type { Failure } from "./connection.js";
import type { Connector } from "./connector.js";
import type { Dialogue, Reply } from "./dialogue.js";
import {
  askInTurn,
  DISCOVERY_REVISION,
  HANDSHAKE_REVISION,
  isAlive,
  isUnharmedBy,
  PROBE_PATIENCE_MS,
  seemsStateless,
  speaks,
} from "./probe.js";

/** Longer than most servers take to start. It is used where a second question may cost a second start. */
const START_PATIENCE_MS = 3000;
/** Over HTTP a later request can overtake an earlier one by far, so silence must last long to mean anything. */
const HTTP_PATIENCE_MS = 10_000;
/** What an older HTTP server owes a request outside a session. */
const NO_SESSION_STATUS = 400;

export interface FoundServer {
  /** A server that refuses both counts as one with a handshake, whose refusal a host then gets to see. */
  readonly revision: Revision;
  /** Ready for more requests in `revision`, or for `handOver`. */
  readonly dialogue: Dialogue;
  /** The reply to `server/discover` or `initialize`. Undefined if the handshake is left to the caller. */
  readonly opening: Reply | undefined;
  /** What came of asking for the wanted revision, if the server has another. Undefined if it was silent. */
  readonly refusal?: Reply | undefined;
}

/** The server gave no answer in either revision. */
export class NoAnswerError extends UsageError {
  constructor(readonly failure: Failure) {
    const isWrongEndpoint = failure.status === 404 || failure.status === 405;
    const hint = "; is this its Streamable HTTP endpoint? The older HTTP+SSE transport is not supported";
    super(failure.reason + (isWrongEndpoint ? hint : ""));
  }
}

/**
 * Finds the revision to speak to a server: `wanted` if it speaks that at all, and otherwise the other. The server is
 * asked in `wanted` first, since the official SDKs serve the older revision only to a client that opens with it.
 *
 * `handshake` is the `initialize` request that the caller would send. With it, the connection stays initialized.
 * Throws a `UsageError` if the server cannot be started or reached.
 */
export async function findRevision(connector: Connector, wanted: Revision, handshake?: object): Promise<FoundServer> {
  const isHttp = "url" in connector.target;
  const other = wanted === DISCOVERY_REVISION ? HANDSHAKE_REVISION : DISCOVERY_REVISION;
  let dialogue = await connector.open();
  const ask = (revision: Revision): Promise<Reply> => {
    if (revision === DISCOVERY_REVISION) return dialogue.ask(revision, "server/discover");
    return handshake ? dialogue.shakeHands(revision, handshake) : dialogue.initialize(revision);
  };
  const askAnew = async (revision: Revision): Promise<Reply> => {
    dialogue = await connector.open();
    return ask(revision);
  };
  const found = async (revision: Revision, opening: Reply, refusal?: Reply): Promise<FoundServer> => {
    // A handshake that was only a test must not stand in for the caller's.
    if (revision === DISCOVERY_REVISION || handshake) return { revision, dialogue, opening, refusal };
    return { revision, dialogue: await connector.open(), opening: undefined, refusal };
  };

  const stdioPatienceMs = handshake && wanted === DISCOVERY_REVISION ? PROBE_PATIENCE_MS : START_PATIENCE_MS;
  const { first, second } = await askInTurn(dialogue, isHttp ? HTTP_PATIENCE_MS : stdioPatienceMs, ask, wanted, other);
  if (first && speaks(wanted, first)) {
    const isIntact = !second || (await isUnharmedBy(second, other, dialogue));
    return found(wanted, isIntact ? first : await askAnew(wanted));
  }

  // A plain refusal of `server/discover` is proof enough. That saves a start, and some servers have one session to give.
  const isPlainRefusal = first?.response !== undefined || first?.failure.status === NO_SESSION_STATUS;
  if (!handshake && !second && other === HANDSHAKE_REVISION && isPlainRefusal && !seemsStateless(first)) {
    if (!isHttp && !(await isAlive(dialogue))) dialogue = await connector.open();
    return { revision: other, dialogue, opening: undefined, refusal: first };
  }

  let reply = await (second ?? ask(other));
  // The first question may be what ended or hung the server.
  if (!speaks(other, reply) && !isHttp) reply = await askAnew(other);
  if (speaks(other, reply)) return found(other, reply, first);

  const [discovery, initialize] = wanted === DISCOVERY_REVISION ? [first, reply] : [reply, first];
  const isFaultyDiscovery = valueAt(discovery?.result, ["capabilities"]) !== undefined;
  if (isFaultyDiscovery || (initialize && speaks(DISCOVERY_REVISION, initialize))) {
    return found(DISCOVERY_REVISION, await askAnew(DISCOVERY_REVISION));
  }
  const opening = initialize ?? reply;
  if (opening.failure && (isHttp || opening.failure.isLate)) throw new NoAnswerError(opening.failure);
  return { revision: HANDSHAKE_REVISION, dialogue, opening, refusal: first };
}
