import { declaredVersion } from "@mcp-schema/core";
import { isObject, valueAt } from "@mcp-schema/core/internal";
import type { ImplementationLike, RecordOf } from "../convert/types.js";
import { metaKeysOf, type Revision, SCHEMAS, type Schema } from "../revisions.js";
import { peek } from "./read.js";

const WITH_HANDSHAKE = SCHEMAS.findLast(({ protocol }) => protocol.traits.handshake) as Schema;
const WITH_DISCOVERY = SCHEMAS.findLast(({ protocol }) => protocol.traits.discovery) as Schema;

/** No request that a bridge writes has a string for an id. */
const PROBE_ID = "mcp-schema-probe";

/** The revision to give a client, by its first request. Undefined for anything that is no request. */
export function detectClientRevision(message: unknown): Revision | undefined {
  const request = peek(message, {});
  if (!isObject(request) || typeof request.method !== "string" || request.id === undefined) return undefined;
  const isStateless =
    request.method !== "initialize" && (request.method === "server/discover" || declaredVersion(request) !== undefined);
  return (isStateless ? WITH_DISCOVERY : WITH_HANDSHAKE).revision;
}

/** The `server/discover` request to send a server before anything else. Give its answer to `detectServerRevision`. */
export function serverProbe(clientInfo: ImplementationLike): RecordOf<Revision, "DiscoverRequest"> {
  const { protocol, revision } = WITH_DISCOVERY;
  const keys = metaKeysOf(protocol);
  const _meta = { [keys.protocolVersion]: revision, [keys.clientCapabilities]: {}, [keys.clientInfo]: clientInfo };
  const probe = { jsonrpc: "2.0", id: PROBE_ID, method: "server/discover", params: { _meta } };
  return protocol.methods[probe.method]?.definition.fromValue(probe) as RecordOf<Revision, "DiscoverRequest">;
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
