import { type IssueCode, type MessageErrorDetails, ValidationError } from "../errors.js";
import { type Container, isObject } from "../json/value.js";
import { issuesOf } from "../shape/explain.js";
import { shapeOf } from "../shape/shape.js";
import type { Protocol, SomeDefinition } from "./protocol.js";

function isId(id: unknown): id is string | number {
  return typeof id === "string" || Number.isSafeInteger(id);
}

function isResponse(message: Container): boolean {
  return typeof message.method !== "string" && (message.result !== undefined || message.error !== undefined);
}

/** The id of a message, valid or not, and whether a fault in it is owed an answer. */
export function detailsOf(message: unknown): MessageErrorDetails {
  if (!isObject(message)) return { answerable: true };
  const { id, method } = message;
  const isNotification = typeof method === "string" && id === undefined;
  return { id: isId(id) ? id : undefined, answerable: !isNotification && !isResponse(message) };
}

/** Passes one request, notification or response of JSON-RPC 2.0, whatever it carries. */
export function checkEnvelope(protocol: Protocol, message: unknown): Container {
  if (!isObject(message)) {
    if (Array.isArray(message)) throw fault(protocol, "", "wrong_type", "a batch is not allowed");
    throw faultsAs(protocol.request, message);
  }
  const { id, method, result } = message;
  const isSound = message.jsonrpc === "2.0" && (id === undefined || isId(id));
  if (result !== undefined && message.error !== undefined) {
    throw fault(protocol, "/error", "wrong_value", "a message has result or error, not both");
  }
  if (!isResponse(message)) {
    if (isSound && typeof method === "string") return message;
    // Faulty params are not the envelope's fault.
    throw faultsAs(id === undefined ? protocol.notification : protocol.request, { ...message, params: {} });
  }
  if (method !== undefined) throw fault(protocol, "/method", "wrong_type", "a response has no method");
  if (result === undefined) return message;
  if (isSound && id !== undefined && isObject(result)) return message;
  throw faultsAs(protocol.resultResponse, message);
}

function fault({ revision }: Protocol, pointer: string, code: IssueCode, text: string): ValidationError {
  return new ValidationError([{ pointer, code, message: `${text} (JSONRPCMessage, ${revision})` }]);
}

function faultsAs(definition: SomeDefinition, message: unknown): ValidationError {
  return new ValidationError(issuesOf(shapeOf(definition), message));
}
