import { type RequestLike, resultDefinition, type Side, type SomeDefinition, ValidationError } from "@mcp-schema/core";
import type { Fault, Field } from "./field.js";
import { findParts, type Parts } from "./parts.js";
import type { Call } from "./state/exchange.js";
import type { Vocabulary } from "./vocabulary.js";

/** What a message is meant to be, judged leniently so that a faulty one still takes its place in the conversation. */
export type Kind = "request" | "notification" | "result" | "error" | "unknown";

/** What decoding needs to know of a line. */
interface Subject {
  readonly vocabulary: Vocabulary;
  readonly from: Side;
  readonly kind: Kind;
  readonly message: Field;
  readonly body: Field;
  readonly method: string | undefined;
  readonly request: Call | undefined;
  readonly origin: Call | undefined;
}

/** What the protocol's definitions make of a message. */
export interface Decoded extends Parts {
  /** Faults of the envelope and the params. */
  readonly messageFaults: readonly Fault[];
  /** Faults of a result, or of an error, against the definition that its method or code calls for. */
  readonly bodyFaults: readonly Fault[];
  readonly resultName: string | undefined;
  /** The error code that a decoder would answer with. */
  readonly earns: number | undefined;
}

export function kindOf(message: Field, vocabulary?: Vocabulary): Kind {
  const method = message.get("method").string;
  if (method !== undefined) {
    const known = vocabulary?.method(method)?.kind;
    if (known === undefined) return message.has("id") ? "request" : "notification";
    return known === "notification" ? "notification" : "request";
  }
  if (message.has("method")) return "unknown";
  if (message.get("error").isObject) return "error";
  if (message.has("result")) return "result";
  return message.has("error") ? "error" : "unknown";
}

export function decode(line: Subject): Decoded {
  return line.kind === "result" ? decodeResult(line) : decodeOther(line);
}

function decodeOther({ vocabulary, message, from, kind, method, body }: Subject): Decoded {
  const { errorCodes, errorResponses } = vocabulary.protocol;
  const refusal = vocabulary.refusal(message.value as object, from);
  // Asking for another version or an unknown method is how peers find out what the other supports.
  const known = vocabulary.method(method);
  const isOfEarlierRevision = !known && vocabulary.removed.has(method) && refusal?.rpcCode === errorCodes.invalidParams;
  const excused =
    isOfEarlierRevision || [errorCodes.unsupportedVersion, errorCodes.methodNotFound].includes(refusal?.rpcCode);
  const definition = kind === "error" ? errorResponses[body.get("code").number ?? ""] : known?.definition;
  return {
    messageFaults: excused ? [] : faultsOf(refusal, message),
    bodyFaults: kind === "error" && definition ? violations(definition, message) : [],
    resultName: undefined,
    earns: refusal?.rpcCode,
    ...findParts(message, definition, body),
  };
}

function decodeResult(line: Subject): Decoded {
  const { vocabulary, message, from, body } = line;
  const request = requestOf(line);
  const chosen = request === undefined ? undefined : resultDefinition(vocabulary.protocol, request, body.value);
  const refusal = vocabulary.refusal(message.value as object, from, chosen && request);
  const messageFaults = faultsOf(refusal, message);
  const definition = chosen ?? nearestDefinition(line, request);

  // The decoder stops at a fault of the envelope, and it alone knows an extension's own schemas.
  const inBody = chosen ? messageFaults.filter(({ pointer }) => pointer.startsWith(body.pointer)) : [];
  const isDecided = chosen && (!refusal || inBody.length > 0);
  const bodyFaults = !definition || !body.isObject ? [] : isDecided ? inBody : violations(definition, body);
  const resultName = definition?.name;
  return { messageFaults, bodyFaults, resultName, earns: refusal?.rpcCode, ...findParts(body, definition, body) };
}

/** The request that a result is held to. */
function requestOf({ vocabulary, method, request, origin, body }: Subject): RequestLike | undefined {
  if (origin && origin !== request) return origin.method;
  if (method === undefined || vocabulary.method(method)?.kind !== "request") return undefined;
  // A request that was not seen may have asked for a task.
  const params = request ? request.params.value : { task: body.get("task").has("taskId") ? {} : undefined };
  return { method, params } as RequestLike;
}

/** What a result was meant to be, where its `resultType` is missing or cannot answer its request. */
function nearestDefinition({ vocabulary, body }: Subject, request?: RequestLike): SomeDefinition | undefined {
  const { protocol } = vocabulary;
  const type = protocol.traits.resultType ? body.get("resultType").string : undefined;
  if (type !== undefined && type !== "complete") return vocabulary.resultOfType(type);
  return request === undefined ? undefined : resultDefinition(protocol, request, undefined);
}

/** Where a value breaks a definition. */
export function violations(definition: SomeDefinition, field: Field): Fault[] {
  const result = definition.safeFromValue(field.value);
  return result.ok ? [] : faultsOf(result.error, field);
}

/** The faults behind a decoder's error. One that names no place lies at `unplaced`. */
export function faultsOf(error: Error | undefined, field: Field, unplaced = field): Fault[] {
  if (!error) return [];
  const cause = error instanceof ValidationError ? error : error.cause;
  if (!(cause instanceof ValidationError)) return [unplaced.fault(error.message)];
  return cause.issues.map(({ pointer, message }) => ({ pointer: field.pointer + pointer, message }));
}
