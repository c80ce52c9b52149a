// Decoded messages as the connection sees them: records of whichever revision their side speaks.

import { shallowCopy } from "@mcp-schema/core/internal";
import { ANY_DEPTH } from "../json.js";

export type Id = string | number;

interface Changeable {
  /** The default limit could refuse what the caller's limit let in. */
  with(patch: object, limits: typeof ANY_DEPTH): this;
}

export interface Fields extends Changeable {
  readonly _meta?: Readonly<Record<string, unknown>>;
  readonly [key: string]: unknown;
}

export interface Notification extends Changeable {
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

export function progressTokenOf({ params }: Notification): Id | undefined {
  return params?._meta?.progressToken as Id | undefined;
}

/** The request with another progress token, or with none. */
export function withProgressToken<T extends Notification>(request: T, progressToken: Id | undefined): T {
  if (progressTokenOf(request) === progressToken) return request;
  return withParams(request, { _meta: Object.assign(shallowCopy(request.params?._meta ?? {}), { progressToken }) });
}

/** The message, which has params, with some of them replaced. */
export function withParams<T extends Notification>(message: T, patch: object): T {
  return message.with({ params: message.params?.with(patch, ANY_DEPTH) }, ANY_DEPTH);
}

export function withId(request: Request, id: Id): Request {
  return request.with({ id }, ANY_DEPTH);
}
