// Messages as the connection sees them: records of their side's revision, or plain JSON where an invalid one is passed
// on. Below `method` and `id`, such a message may hold anything.

import { ValidationError } from "@mcp-schema/core";
import { isObject, isRecord, shallowCopy, valueAt } from "@mcp-schema/core/internal";
import { ANY_DEPTH } from "../json.js";

export type Id = string | number;

export interface Fields {
  readonly _meta?: Readonly<Record<string, unknown>>;
  readonly [key: string]: unknown;
}

export interface Notification {
  readonly method: string;
  readonly params?: Fields;
}

export interface Request extends Notification {
  readonly id: Id;
}

export interface Failure {
  readonly code: number;
  readonly message: string;
  readonly data?: unknown;
}

export type Response =
  | { readonly id: Id; readonly result: Fields; readonly error?: undefined }
  | { readonly id?: Id; readonly error: Failure; readonly result?: undefined };

/** A response that still lacks its id. */
export type Answer = { readonly result: object } | { readonly error: Failure };

export type Message = Request | Notification | Response;

export function isCall(message: Message): message is Request | Notification {
  return "method" in message;
}

export function isRequest(call: Request | Notification): call is Request {
  return "id" in call;
}

/** A string that the bridge acts on itself. Empty if an invalid message has something else there. */
export function stringAt(owner: unknown, key: string): string {
  const value = valueAt(owner, [key]);
  return typeof value === "string" ? value : "";
}

export function progressTokenOf({ params }: Notification): Id | undefined {
  return params?._meta?.progressToken as Id | undefined;
}

/** The request with another progress token, or with none. */
export function withProgressToken<T extends Notification>(request: T, progressToken: Id | undefined): T {
  if (progressTokenOf(request) === progressToken) return request;
  return withParams(request, { _meta: Object.assign(shallowCopy(request.params?._meta ?? {}), { progressToken }) });
}

/** The message with some of its params replaced. */
export function withParams<T extends Notification>(message: T, patch: object): T {
  return patched(message, { params: patched(message.params ?? {}, patch) });
}

export function withId(request: Request, id: Id): Request {
  return patched(request, { id });
}

/** A copy with some fields replaced. A record stays one for as long as it is valid. */
export function patched<T extends object>(value: T, patch: object): T {
  try {
    // The default limit could refuse what the caller's limit let in.
    if (isRecord(value)) return value.with(patch, ANY_DEPTH) as T;
  } catch (error) {
    if (!(error instanceof ValidationError)) throw error;
  }
  return Object.assign(isObject(value) ? shallowCopy(value) : {}, patch) as T;
}
