import {
  McpSchemaError,
  type MessageError,
  type MutableJsonValue,
  type ParseOptions,
  type SafeResult,
  ValidationError,
} from "@mcp-schema/core";
import { isObject, readJson } from "../json.js";
import { repairMessage } from "../repair/message.js";
import type { Link } from "./link.js";
import type { Id, Message } from "./message.js";
import type { Peer } from "./peer.js";

/** Decodes a peer's message. As far as the options allow, an invalid one is mended, or else given as plain JSON. */
export function readMessage(link: Link, peer: Peer, input: unknown): SafeResult<Message, MessageError> {
  const { invalid, repair, maxDepth, maxBytes, duplicateKeys } = link.options;
  const requestFor = (id: Id) => peer.awaited(id)?.request;
  const decoding = { from: peer.side, extensions: peer.extensions, requestFor, maxDepth, maxBytes, duplicateKeys };
  const decode = (message: unknown) =>
    peer.schema.safeDecodeMessage(message, decoding) as unknown as SafeResult<Message, MessageError>;

  const decoded = decode(input);
  if (decoded.ok || (!repair && invalid !== "pass")) return decoded;
  const message = peek(input, link.options);
  if (!isObject(message)) return decoded;
  const request = requestFor(message.id as Id);
  const changes = repair ? repairMessage(peer.protocol, message, request, repair === true ? {} : repair) : [];
  const mended = changes.length > 0 ? decode(message) : decoded;
  if (!mended.ok && !(invalid === "pass" && mayPass(link, peer, mended.error))) return mended;
  peer.outbox.report("repair", changes);
  if (mended.ok) return mended;
  const { cause } = mended.error;
  const pointer = cause instanceof ValidationError ? cause.issues[0]?.pointer : "";
  peer.outbox.passed(`the ${peer.side} sent an invalid message: ${cause.message}`, pointer);
  return { ok: true, value: message as unknown as Message };
}

/** The envelope must be sound. A method or a version that the sender's revision lacks cannot be converted. */
function mayPass({ toServer }: Link, { protocol }: Peer, { rpcCode, cause }: MessageError): boolean {
  const { parse, invalidRequest } = protocol.errorCodes;
  return rpcCode !== parse && rpcCode !== invalidRequest && (toServer.isIdentity || cause instanceof ValidationError);
}

/** The JSON of a message that does not decode, if it is JSON. */
export function peek(input: unknown, options: ParseOptions): MutableJsonValue | undefined {
  try {
    return readJson(input, options);
  } catch (error) {
    if (error instanceof McpSchemaError) return undefined;
    throw error;
  }
}
