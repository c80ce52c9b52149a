import { JsonError, type McpSchemaError, MessageError, UnsupportedRevisionError, ValidationError } from "../errors.js";
import { hydrate, tryHydrate } from "../hydrate.js";
import { snapshot } from "../json/copy.js";
import { checkDuplicates, isJsonInput, parseText, textOf } from "../json/parse.js";
import type { Container } from "../json/value.js";
import { invalidArgument, limitsOf } from "../options.js";
import { asOwnError, safely } from "../outcome.js";
import { checkParsed, type Pass, type Reader } from "../read.js";
import { issuesOf } from "../shape/explain.js";
import { shapeOf } from "../shape/shape.js";
import {
  INTERNAL_ERROR,
  INVALID_PARAMS,
  INVALID_REQUEST,
  METHOD_NOT_FOUND,
  PARSE_ERROR,
  UNSUPPORTED_VERSION,
} from "./codes.js";
import { checkEnvelope, detailsOf } from "./envelope.js";
import { type Protocol, unavailable } from "./protocol.js";
import { chooseResult, resultsFor } from "./result.js";
import type { DecodeMessage, MessageOptions, MessageTypes, RequestLike, SafeDecodeMessage } from "./types.js";
import { versionInMeta } from "./version.js";

/** The generated reader of a result response takes the reader of its result. */
type ResponseReader = (input: unknown, room: number, pass: Pass, readResult: Reader) => unknown;

interface Decoding {
  readonly protocol: Protocol;
  readonly options: MessageOptions;
  readonly maxDepth: number;
  text: string | undefined;
  message: unknown;
  /** The code that a failure of the current step earns. */
  rpcCode: number;
}

export function messageDecoder<Types extends MessageTypes>(protocol: Protocol): DecodeMessage<Types> {
  return (input, options) => decode(protocol, input, options) as never;
}

export function safeMessageDecoder<Types extends MessageTypes>(protocol: Protocol): SafeDecodeMessage<Types> {
  return (input, options) => {
    try {
      return { ok: true, value: decode(protocol, input, options) as never };
    } catch (error) {
      // Anything else is the caller's own fault: a wrong option, or a throwing `requestFor`.
      if (error instanceof MessageError) return { ok: false, error };
      throw error;
    }
  };
}

function decode(protocol: Protocol, input: unknown, options: MessageOptions): unknown {
  if (options?.from !== "client" && options?.from !== "server")
    throw invalidArgument('from takes "client" or "server"');
  const limits = limitsOf(options);
  const { maxDepth } = limits;
  const decoding: Decoding = { protocol, options, maxDepth, text: undefined, message: undefined, rpcCode: PARSE_ERROR };
  let message: Container;
  try {
    if (isJsonInput(input)) {
      decoding.text = textOf(input, limits);
      decoding.message = parseText(decoding.text, maxDepth);
      checkDuplicates(decoding.text, decoding.message, limits);
    } else decoding.message = snapshot(input, maxDepth);
    decoding.rpcCode = INVALID_REQUEST;
    message = checkEnvelope(protocol, decoding.message);
    if (typeof message.method === "string") return decodeCall(decoding, message, message.method);
    if (message.result === undefined) return hydrate(shapeOf(protocol.errorResponse), message, maxDepth, decoding.text);
  } catch (error) {
    throw refusal(decoding, asOwnError(error), input);
  }
  const request = options.requestFor?.(message.id as never) ?? undefined;
  try {
    return decodeResultResponse(decoding, message, request);
  } catch (error) {
    throw refusal(decoding, asOwnError(error), input);
  }
}

function decodeCall(decoding: Decoding, message: Container, name: string): unknown {
  const { protocol, options } = decoding;
  const entry = protocol.methods.get(name);
  const hasId = message.id !== undefined;
  const available = entry !== undefined && entry.kind !== "input" && entry.from.includes(options.from);
  if (hasId ? entry?.kind === "notification" : available && entry.kind === "request") {
    const text = hasId ? "a notification has no id" : "a request needs an id";
    const code = hasId ? "wrong_value" : "missing";
    throw new ValidationError([{ pointer: "/id", code, message: `${text} (${name}, ${protocol.revision})` }]);
  }
  const version = protocol.hasVersionInMeta ? versionInMeta(message) : undefined;
  if (version !== undefined && version !== protocol.revision) {
    decoding.rpcCode = UNSUPPORTED_VERSION;
    throw new UnsupportedRevisionError(version, [protocol.revision]);
  }
  if (!available && (entry || !options.extensions)) {
    decoding.rpcCode = METHOD_NOT_FOUND;
    throw unavailable(protocol, name);
  }
  decoding.rpcCode = INVALID_PARAMS;
  const definition = entry?.definition ?? (hasId ? protocol.request : protocol.notification);
  return hydrate(shapeOf(definition), message, decoding.maxDepth, decoding.text);
}

function decodeResultResponse(decoding: Decoding, message: Container, request: RequestLike | undefined): unknown {
  const { protocol, options } = decoding;
  decoding.rpcCode = INTERNAL_ERROR;
  const results = request === undefined ? undefined : resultsFor(protocol, request, options.extensions);
  const result = chooseResult(protocol, request, results, message.result, options.extensions, ["result"]);
  const readResponse: ResponseReader = shapeOf(protocol.resultResponse).read;
  const read: Reader = (input, room, pass) => readResponse(input, room, pass, result.read);
  const response = tryHydrate(read, message, decoding.maxDepth, decoding.text);
  if (response) return response;
  throw new ValidationError(issuesOf(result, message.result, ["result"]));
}

function refusal({ message, maxDepth, rpcCode }: Decoding, error: McpSchemaError, input: unknown): MessageError {
  // A fault in the JSON itself comes first, wherever in the message it lies.
  const cause = safely(() => checkParsed(message, maxDepth)).error ?? error;
  // A value that could not be copied may still show its id.
  const details = safely(() => detailsOf(message ?? input)).value ?? { answerable: true };
  return new MessageError(cause instanceof JsonError ? PARSE_ERROR : rpcCode, cause, details);
}
