import { createRequest, type Implementation } from "@mcp-schema/2026-07-28";
import { isObject, valueAt } from "@mcp-schema/core/internal";
import { chooseRevision } from "../choose-revision.js";
import type { ImplementationLike, RecordOf } from "../convert/types.js";
import { type Revision, SCHEMAS, type Schema } from "../revisions.js";
import { peek } from "./read.js";

const WITH_HANDSHAKE = SCHEMAS.findLast(({ protocol }) => protocol.traits.handshake) as Schema;
const WITH_DISCOVERY = SCHEMAS.findLast(({ protocol }) => protocol.traits.discovery) as Schema;

/** No request that a bridge writes has a string for an id. */
const PROBE_ID = "mcp-schema-probe";

/** The revision to give a client, by its first request. Undefined for anything that is no request. */
export function detectClientRevision(message: unknown): Revision | undefined {
  const request = peek(message, {});
  if (!isObject(request) || typeof request.method !== "string" || request.id === undefined) return undefined;
  if (request.method === "initialize") return WITH_HANDSHAKE.revision;
  // Whatever version it names, only that revision can refuse it with the supported ones.
  return chooseRevision(request, { versions: () => WITH_DISCOVERY.revision });
}

/** The `server/discover` request to send a server before anything else. Give its answer to `detectServerRevision`. */
export function serverProbe(clientInfo: ImplementationLike): RecordOf<Revision, "DiscoverRequest"> {
  return createRequest("server/discover", {}, { id: PROBE_ID, clientInfo: clientInfo as Implementation });
}

/**
 * The revision to give a server, by its answer to `serverProbe`; pass undefined if none came. Anything but a list of
 * versions, or an error that only a stateless server sends, means a handshake.
 */
export function detectServerRevision(answer: unknown): Revision {
  const response = peek(answer, {});
  const { headerMismatch, missingCapability, unsupportedVersion } = WITH_DISCOVERY.protocol.errorCodes;
  const code = valueAt(response, ["error", "code"]);
  const offered = valueAt(
    response,
    code === unsupportedVersion ? ["error", "data", "supported"] : ["result", "supportedVersions"],
  );
  if (!Array.isArray(offered)) {
    return (code === headerMismatch || code === missingCapability ? WITH_DISCOVERY : WITH_HANDSHAKE).revision;
  }
  return (SCHEMAS.findLast(({ revision }) => offered.includes(revision)) ?? WITH_DISCOVERY).revision;
}
