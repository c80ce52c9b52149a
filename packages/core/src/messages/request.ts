import { UnavailableError } from "../errors.js";
import { extendProtocol, letsAnythingThrough } from "../extensions/extend.js";
import { intake } from "../json/copy.js";
import type { Container } from "../json/value.js";
import { invalidArgument, limitsOf } from "../options.js";
import { guarded } from "../outcome.js";
import type { Protocol } from "../protocol/types.js";
import { quote } from "../text.js";
import { hydrateCall } from "./call.js";
import { isId } from "./envelope.js";
import { fillIn } from "./fill-in.js";
import type { CreateRequest, MessageTypes, RequestOptions } from "./types.js";
import { unavailable } from "./unavailable.js";

export function bindCreateRequest<Types extends MessageTypes>(protocol: Protocol): CreateRequest<Types> {
  return (method, params, options) => guarded(() => createRequest(protocol, method, params, options)) as never;
}

export function createRequest(base: Protocol, method: string, given: unknown, options: RequestOptions): unknown {
  if (!isId(options?.id)) throw invalidArgument("id takes a string or a safe integer");
  const { id, clientInfo, capabilities = {}, extensions } = options;
  const protocol = extendProtocol(base, extensions);
  const { revision, metaKeys, traits } = protocol;
  const kind = protocol.methods[method]?.kind;
  if (kind === "notification") throw new UnavailableError(`${quote(method)} is a notification, not a request`);
  if (kind ? kind === "input" : !letsAnythingThrough(extensions)) throw unavailable(protocol, method);

  const { maxDepth } = limitsOf(options);
  const { plain, known } = intake({ method, params: given, clientInfo, capabilities }, maxDepth);
  const copy = plain as Container;
  let message: unknown = { jsonrpc: "2.0", id, method, ...(given !== undefined && { params: copy.params }) };
  const declare = (metaKey: string | undefined, handshakeKey: string, value: unknown): void => {
    const path = traits.metaOnEveryRequest ? ["_meta", metaKey as string] : method === "initialize" && [handshakeKey];
    if (path) message = fillIn(message, ["params", ...path], value, known);
  };
  declare(metaKeys.protocolVersion, "protocolVersion", revision);
  declare(metaKeys.clientCapabilities, "capabilities", copy.capabilities);
  declare(metaKeys.clientInfo, "clientInfo", copy.clientInfo);
  return hydrateCall(protocol, message as Container, maxDepth, undefined, known);
}
