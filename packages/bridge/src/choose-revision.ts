import { MessageError, quote, UnsupportedRevisionError, ValidationError } from "@mcp-schema/core";
import type { HeaderSource } from "@mcp-schema/core/http";
import { detailsOf, headerReader, invalidArgument, peekJson, pointerTo, valueAt } from "@mcp-schema/core/internal";
import { metaKeysOf, type Revision, SCHEMAS, type Schema, schemaOf } from "./revisions.js";

export interface ChooseRevisionOptions {
  /** Over HTTP: the request's headers, as a `Headers` or a plain object. */
  readonly headers?: HeaderSource | undefined;
  /** A `versionMap` of the versions that you serve. Default: the exact identifiers of the revisions. */
  readonly versions?: ((version: string) => Revision) | undefined;
}

const VERSION_HEADER = "MCP-Protocol-Version";

/**
 * The revision to decode a client's message with. Takes JSON text, bytes or a value, and leaves it to the decoder to
 * say that it is invalid. Throws the `MessageError` that is owed for a version that is unsupported or contradicted.
 */
export function chooseRevision(input: unknown, options: ChooseRevisionOptions = {}): Revision {
  const { headers, versions = (version) => schemaOf(version).revision } = options;
  if (typeof versions !== "function") throw invalidArgument("versions takes what versionMap gives");
  const stateless = SCHEMAS.findLast(({ protocol }) => protocol.traits.metaOnEveryRequest) as Schema;
  const { headerMismatch, unsupportedVersion } = stateless.protocol.errorCodes;
  const keys = metaKeysOf(stateless.protocol);
  const message = peekJson(input);
  const versionPath = ["params", "_meta", keys.protocolVersion];
  const declared = valueAt(message, versionPath);
  const inHeader = headers && headerReader(headers)(VERSION_HEADER);
  const version = typeof declared === "string" ? declared : inHeader;

  if (version === undefined) {
    // A version that is no string is for that revision's decoder to refuse.
    const isStateless =
      declared !== undefined ||
      valueAt(message, ["method"]) === "server/discover" ||
      valueAt(message, ["params", "_meta", keys.clientCapabilities]) !== undefined;
    return (isStateless ? stateless : (SCHEMAS.findLast(({ protocol }) => protocol.traits.handshake) as Schema))
      .revision;
  }
  if (inHeader !== undefined && inHeader !== version) {
    const text = `the ${quote(VERSION_HEADER)} header is ${quote(inHeader)}, but the body has ${quote(version)}`;
    const cause = new ValidationError([{ pointer: pointerTo(versionPath), code: "wrong_value", message: text }]);
    throw new MessageError(headerMismatch as number, cause, detailsOf(message));
  }
  try {
    return versions(version);
  } catch (error) {
    if (!(error instanceof UnsupportedRevisionError)) throw error;
    throw new MessageError(unsupportedVersion as number, error, detailsOf(message));
  }
}
