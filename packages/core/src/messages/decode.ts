import { JsonError, type McpSchemaError, MessageError, UnsupportedRevisionError, ValidationError } from "../errors.js";
import { extendProtocol, letsAnythingThrough } from "../extensions/extend.js";
import type { ExtensionsOption } from "../extensions/spec.js";
import { hydrate } from "../hydrate.js";
import { intake } from "../json/copy.js";
import { checkDuplicates, isJsonInput, parseText, textOf } from "../json/parse.js";
import type { Container } from "../json/value.js";
import type { Known } from "../known.js";
import { invalidArgument, limitsOf } from "../options.js";
import { asOwnError, safely } from "../outcome.js";
import type { Side } from "../protocol/method.js";
import type { Protocol } from "../protocol/types.js";
import { checkParsed } from "../read.js";
import { issuesOf } from "../shape/explain.js";
import { shapeOf } from "../shape/shape.js";
import { hydrateCall } from "./call.js";
import { checkAnswerable, checkResult, chooseResult } from "./choose-result.js";
import { checkEnvelope, detailsOf } from "./envelope.js";
import { hydrateResponse } from "./result-response.js";
import type { DecodeMessage, MessageOptions, MessageTypes, RequestLike, SafeDecodeMessage } from "./types.js";
import { unavailable } from "./unavailable.js";
import { versionInMeta } from "./version.js";

type Options = MessageOptions<Side, ExtensionsOption>;

interface Decoding {
  readonly protocol: Protocol;
  readonly options: Options;
  readonly maxDepth: number;
  text: string | undefined;
  message: unknown;
  known: Known | undefined;
  /** The code that a failure of the current step earns. */
  rpcCode: number;
}

export function bindDecodeMessage<Types extends MessageTypes>(protocol: Protocol): DecodeMessage<Types> {
  return (input, options) => decode(protocol, input, options) as never;
}

export function bindSafeDecodeMessage<Types extends MessageTypes>(protocol: Protocol): SafeDecodeMessage<Types> {
  return (input, options) => {
    try {
      return { ok: true, value: decode(protocol, input, options) as never };
    } catch (error) {
      // Anything else is the caller's own fault: a wrong option, or a `requestFor` or a schema that throws.
      if (error instanceof MessageError) return { ok: false, error };
      throw error;
    }
  };
}

function decode(base: Protocol, input: unknown, options: Options): unknown {
  if (options?.from !== "client" && options?.from !== "server")
    throw invalidArgument('from takes "client" or "server"');
  const protocol = extendProtocol(base, options.extensions);
  const { errorCodes, definitions } = protocol;
  const limits = limitsOf(options);
  const { maxDepth } = limits;
  const decoding: Decoding = {
    protocol,
    options,
    maxDepth,
    text: undefined,
    message: undefined,
    known: undefined,
    rpcCode: errorCodes.parse,
  };
  let message: Container;
  try {
    if (isJsonInput(input)) {
      decoding.text = textOf(input, limits);
      decoding.message = parseText(decoding.text, maxDepth);
      checkDuplicates(decoding.text, decoding.message, limits);
    } else ({ plain: decoding.message, known: decoding.known } = intake(input, maxDepth));
    decoding.rpcCode = errorCodes.invalidRequest;
    message = checkEnvelope(protocol, decoding.message);
    if (typeof message.method === "string") return decodeCall(decoding, message, message.method);
    if (message.result === undefined)
      return hydrate(shapeOf(definitions.errorResponse), message, maxDepth, decoding.text, decoding.known);
  } catch (error) {
    throw refusal(decoding, asOwnError(error), input);
  }
  const request = options.requestFor?.(message.id as never) ?? undefined;
  try {
    return decodeResponse(decoding, message, request);
  } catch (error) {
    throw refusal(decoding, asOwnError(error), input);
  }
}

function decodeCall(decoding: Decoding, message: Container, name: string): unknown {
  const { protocol, options } = decoding;
  const { errorCodes, traits } = protocol;
  const entry = protocol.methods[name];
  const hasId = message.id !== undefined;
  const available = entry !== undefined && entry.kind !== "input" && entry.from.includes(options.from);
  if (hasId ? entry?.kind === "notification" : available && entry.kind === "request") {
    const text = hasId ? "a notification has no id" : "a request needs an id";
    const code = hasId ? "wrong_value" : "missing";
    throw new ValidationError([{ pointer: "/id", code, message: `${text} (${name}, ${protocol.revision})` }]);
  }
  const version = traits.metaOnEveryRequest ? versionInMeta(message) : undefined;
  if (version !== undefined && version !== protocol.revision) {
    decoding.rpcCode = errorCodes.unsupportedVersion ?? errorCodes.invalidParams;
    throw new UnsupportedRevisionError(version, [protocol.revision]);
  }
  if (!available && (entry || !letsAnythingThrough(options.extensions))) {
    decoding.rpcCode = errorCodes.methodNotFound;
    throw unavailable(protocol, name);
  }
  decoding.rpcCode = errorCodes.invalidParams;
  return hydrateCall(protocol, message, decoding.maxDepth, decoding.text, decoding.known);
}

function decodeResponse(decoding: Decoding, message: Container, request: RequestLike | undefined): unknown {
  const { protocol, options } = decoding;
  decoding.rpcCode = protocol.errorCodes.internal;
  const isOpen = letsAnythingThrough(options.extensions);
  if (request !== undefined) checkAnswerable(protocol, request, isOpen);
  const result = chooseResult(protocol, request, message.result, isOpen, ["result"]);
  const response = hydrateResponse(protocol, result, message, decoding.maxDepth, decoding.text, decoding.known);
  if (!response) throw new ValidationError(issuesOf(result, message.result, ["result"]));
  checkResult(protocol, request, message.result, ["result"]);
  return response;
}

function refusal(decoding: Decoding, error: McpSchemaError, input: unknown): McpSchemaError {
  const { protocol, message, maxDepth, rpcCode } = decoding;
  if (error.code === "invalid_argument") return error;
  // A fault in the JSON itself comes first, wherever in the message it lies.
  const cause = safely(() => checkParsed(message, maxDepth)).error ?? error;
  // A value that could not be copied may still show its id.
  const details = safely(() => detailsOf(message ?? input)).value ?? { answerable: true };
  return new MessageError(cause instanceof JsonError ? protocol.errorCodes.parse : rpcCode, cause, details);
}
