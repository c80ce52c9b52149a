import type { MessageError } from "../errors.js";
import type { ParseOptions } from "../options.js";
import type { SafeResult } from "../outcome.js";
import type { Side } from "./protocol.js";

/** The types of one revision's messages, as its generated code lists them. */
export interface MessageTypes {
  readonly client: unknown;
  readonly server: unknown;
  readonly extensionCall: unknown;
  readonly errorResponse: unknown;
  /** By method. */
  readonly results: object;
  /** By method: what else a request that asks for a task may get. */
  readonly taskResults: object;
  /** The result of a method that the revision lacks. */
  readonly extensionResult: unknown;
  /** A result with an extension's `resultType`. */
  readonly extensionResultType: unknown;
}

/** A request, as a record or as plain data, or just its method. */
export type RequestLike = string | { readonly method: string; readonly params?: unknown };

export interface ResultOptions<Extensions extends boolean = boolean> extends ParseOptions {
  /** Lets methods and result types that the revision lacks through, as generic records. Default false. */
  readonly extensions?: Extensions | undefined;
}

export interface MessageOptions<From extends Side = Side, Extensions extends boolean = boolean>
  extends ResultOptions<Extensions> {
  /** Who sent the message. */
  readonly from: From;
  /** The request that a response with this id answers. Given one, `.result` is decoded as its concrete result. */
  requestFor?(id: string | number): RequestLike | undefined;
}

type WithExtensions<Extensions extends boolean, T> = true extends Extensions ? T : never;

type Decoded<Types extends MessageTypes, From extends Side, Extensions extends boolean> =
  Types[From] | WithExtensions<Extensions, Types["extensionCall"]>;

export type DecodeMessage<Types extends MessageTypes> = <From extends Side, Extensions extends boolean = false>(
  input: unknown,
  options: MessageOptions<From, Extensions>,
) => Decoded<Types, From, NoInfer<Extensions>>;

export type SafeDecodeMessage<Types extends MessageTypes> = <From extends Side, Extensions extends boolean = false>(
  input: unknown,
  options: MessageOptions<From, Extensions>,
) => SafeResult<Decoded<Types, From, NoInfer<Extensions>>, MessageError>;

/** A method that is any string may be any of the table's. */
type Lookup<Table, Name> = string extends Name ? Table[keyof Table] : Table[Name & keyof Table];

type ResultOf<Types extends MessageTypes, Name, Extensions extends boolean> =
  | Lookup<Types["results"], Name>
  | WithExtensions<
      Extensions,
      Name extends keyof Types["results"] ? Types["extensionResultType"] : Types["extensionResult"]
    >;

type ResultOfRequest<Types extends MessageTypes, Request, Extensions extends boolean> = Request extends {
  readonly method: infer Name;
}
  ? ResultOf<Types, Name, Extensions> | Lookup<Types["taskResults"], Name>
  : ResultOf<Types, Request, Extensions>;

export type DecodeResult<Types extends MessageTypes> = <
  const Request extends RequestLike,
  Extensions extends boolean = false,
>(
  requestOrMethod: Request,
  value: unknown,
  options?: ResultOptions<Extensions>,
) => ResultOfRequest<Types, Request, NoInfer<Extensions>>;

export interface ErrorResponseOptions {
  /** The versions that a -32022 response offers. Default: this revision alone. */
  readonly supported?: readonly string[] | undefined;
}

export type ToErrorResponse<Types extends MessageTypes> = (
  error: MessageError,
  options?: ErrorResponseOptions,
) => Types["errorResponse"] | undefined;
