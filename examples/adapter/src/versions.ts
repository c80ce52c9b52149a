import type { IncomingHttpHeaders } from "node:http";
import { type Revision, versionMap } from "@mcp-schema/bridge";
import { declaredVersion, quote, UnsupportedRevisionError } from "@mcp-schema/core";
import { HEADER_MISMATCH, Refusal, UNSUPPORTED_VERSION } from "./refusal.js";

/** Which versions a revision may stand in for is this server's decision, not the library's. */
const VERSIONS = {
  "2026-07-28": "2026-07-28",
  "2025-11-25": "2025-11-25",
  "2025-06-18": "2025-11-25",
  "2024-11-05": "2025-11-25",
} as const;

export const SUPPORTED_VERSIONS = Object.keys(VERSIONS);
const revisionFor = versionMap(VERSIONS);

/** What any JSON value can safely be asked before it is decoded. */
export type Undecoded = {
  readonly id?: unknown;
  readonly method?: unknown;
  readonly params?: { readonly _meta?: Readonly<Record<string, unknown>> | null } | null;
  readonly result?: unknown;
  readonly error?: unknown;
} | null;

/** The revision to decode a message with. It depends on this message alone, so the server keeps no sessions. */
export function chooseRevision(message: Undecoded, headers: IncomingHttpHeaders | undefined): Revision {
  const header = headers?.["mcp-protocol-version"]?.toString();
  const isStateless = looksStateless(message);
  // The version in a handshake is only a wish: `negotiate` answers it.
  const declared = isStateless ? declaredVersion(message) : undefined;
  const version = header ?? declared;
  if (version === undefined) return isStateless ? "2026-07-28" : "2025-11-25";

  const revision = supportedRevision(version);
  if (declared !== undefined && declared !== version) {
    throw new Refusal(HEADER_MISMATCH, `MCP-Protocol-Version says ${version}, but _meta says ${quote(declared)}`);
  }
  return revision;
}

/** The version that answers `initialize`: the client's if a handshake can lead to it, or else a counter-offer. */
export function negotiate(requested: string): string {
  return SUPPORTED_VERSIONS.includes(requested) && revisionFor(requested) === "2025-11-25" ? requested : "2025-11-25";
}

/** True also when the version is missing or malformed, so that 2026-07-28's decoder gets to say so. */
function looksStateless(message: Undecoded): boolean {
  const meta = message?.params?._meta;
  return (
    message?.method === "server/discover" ||
    meta?.["io.modelcontextprotocol/protocolVersion"] !== undefined ||
    meta?.["io.modelcontextprotocol/clientCapabilities"] !== undefined
  );
}

function supportedRevision(version: string): Revision {
  try {
    return revisionFor(version);
  } catch (error) {
    if (!(error instanceof UnsupportedRevisionError)) throw error;
    throw new Refusal(UNSUPPORTED_VERSION, error.message, {
      supported: error.supported,
      requested: error.requested.slice(0, 64),
    });
  }
}
