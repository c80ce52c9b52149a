// The static types of a revision's functions. Each is one signature whose type parameters are the same in every
// revision, so that it can be called on a revision chosen at run time and a type error names one cause.
import type { MessageError } from "../errors.js";
import type { ExtensionsOption } from "../extensions/spec.js";
import type {
  Answer,
  ExtensionAnswers,
  ExtensionBases,
  ExtensionCalls,
  ExtensionMeta,
  ExtensionResults,
  Listed,
  WithFields,
} from "../extensions/types.js";
import type { JsonObject } from "../json/value.js";
import type { ParseOptions } from "../options.js";
import type { SafeResult } from "../outcome.js";
import type { Side } from "../protocol/method.js";
import type { Init, Input, Optional } from "../types.js";

/** The types of one revision's messages, as its generated code lists them. */
export interface MessageTypes {
  readonly client: unknown;
  readonly server: unknown;
  readonly extensionCall: unknown;
  readonly resultResponse: unknown;
  /** By method: what `decodeResult` gives. */
  readonly results: object;
  /** By method: what else a request that asks for a task may get. */
  readonly taskResults: object;
  /** By method: the record of its ordinary result. */
  readonly ordinaryResults: object;
  /** By method: the record that may be given in its place. */
  readonly otherResults: object;
  /** What marks plain data as that other result. */
  readonly otherTag: unknown;
  /** The result of a method that the revision lacks. */
  readonly extensionResult: unknown;
  /** A result with an extension's `resultType`. */
  readonly extensionResultType: unknown;
  readonly implementation: unknown;
  readonly clientCapabilities: unknown;
  readonly inputResponses: unknown;
  readonly bases: ExtensionBases;
}

/** A request, as a record or as plain data, or just its method. */
export type RequestLike = string | Question;

/** What is asked, with or without an envelope. */
export interface Question {
  readonly method: string;
  readonly params?: unknown;
}

/** A request, as a record or as plain data. */
export interface AnswerableRequest extends Question {
  readonly id: string | number;
}

export interface ResultOptions<Extensions extends ExtensionsOption = boolean> extends ParseOptions {
  /**
   * A list adds exactly the methods and result types of those extensions. `true` lets through whatever the revision
   * lacks, as generic records. Default false.
   */
  readonly extensions?: Extensions | undefined;
}

export interface MessageOptions<From extends Side = Side, Extensions extends ExtensionsOption = boolean>
  extends ResultOptions<Extensions> {
  /** Who sent the message. */
  readonly from: From;
  /** The request that a response with this id answers. Given one, `.result` is decoded as its concrete result. */
  requestFor?(id: string | number): RequestLike | undefined;
}

type WhenOpen<Extensions, T> = true extends Extensions ? T : never;

/** The same union, which a hover then prints by its members and not by the name of the type that made it. */
type Unnamed<Union> = Union extends unknown ? Union : never;

export type Decoded<Types extends MessageTypes, From extends Side, Extensions> = [Listed<Extensions>] extends [never]
  ? true extends Extensions
    ? Types[From] | Types["extensionCall"]
    : Types[From]
  :
      | WithFields<Types[From] | ExtensionCalls<Types["bases"], Listed<Extensions>, From>, Listed<Extensions>>
      | WhenOpen<Extensions, Types["extensionCall"]>;

export type DecodeMessage<Types extends MessageTypes> = <
  From extends Side,
  const Extensions extends ExtensionsOption = false,
>(
  input: unknown,
  options: MessageOptions<From, Extensions>,
) => Decoded<Types, From, NoInfer<Extensions>>;

export type SafeDecodeMessage<Types extends MessageTypes> = <
  From extends Side,
  const Extensions extends ExtensionsOption = false,
>(
  input: unknown,
  options: MessageOptions<From, Extensions>,
) => SafeResult<Decoded<Types, From, NoInfer<Extensions>>, MessageError>;

/** A method that is any string may be any of the table's. */
type ByMethod<Table, Name> = string extends Name ? Table[keyof Table] : Table[Name & keyof Table];

type ResultOf<Types extends MessageTypes, Name, Extensions> =
  | ((ByMethod<Types["results"], Name> | ExtensionResults<Types["bases"], Listed<Extensions>, Name>) &
      ExtensionMeta<Listed<Extensions>>)
  | WhenOpen<Extensions, Name extends keyof Types["results"] ? Types["extensionResultType"] : Types["extensionResult"]>;

type ResultOfRequest<Types extends MessageTypes, Request, Extensions> = Request extends {
  readonly method: infer Name;
}
  ? Unnamed<ResultOf<Types, Name, Extensions> | ByMethod<Types["taskResults"], Name>>
  : Unnamed<ResultOf<Types, Request, Extensions>>;

export type DecodeResult<Types extends MessageTypes> = <
  const Request extends RequestLike,
  const Extensions extends ExtensionsOption = false,
>(
  requestOrMethod: Request,
  value: unknown,
  options?: ResultOptions<Extensions>,
) => ResultOfRequest<Types, Request, NoInfer<Extensions>>;

export interface AnswerOptions<Extensions extends ExtensionsOption = ExtensionsOption, Info = unknown>
  extends ResultOptions<Extensions> {
  /** The server's name and version. It goes where the revision carries it, unless the result has its own. */
  readonly serverInfo?: Info | undefined;
}

/** The option `serverInfo` may supply that field of the handshake's answer. */
type OrdinaryAnswer<Result, Foreign> = Result extends { readonly serverInfo: unknown }
  ? Optional<Exclude<Init<Result, Foreign>, Foreign>, "serverInfo"> | Foreign
  : Init<Result, Foreign>;

type TaggedInit<Result, Tag, Foreign> = Init<Result, Foreign> & Tag;
type OtherAnswer<Result, Tag, Foreign> = Result extends unknown ? Result | TaggedInit<Result, Tag, Foreign> : never;

type OwnAnswer<Types extends MessageTypes, Name, Extensions, Foreign> =
  | OrdinaryAnswer<ByMethod<Types["ordinaryResults"], Name>, Foreign>
  | OtherAnswer<ByMethod<Types["otherResults"], Name>, Types["otherTag"], Foreign>
  | ExtensionAnswers<Types["bases"], Listed<Extensions>, Name>
  | WhenOpen<
      Extensions,
      Answer<Name extends keyof Types["results"] ? Types["extensionResultType"] : Types["extensionResult"], unknown>
    >;

/** Beside other revisions, one that lacks the method cannot be the one that decoded the request. */
type AnyAnswer<Types extends MessageTypes, Name, Extensions, Foreign> = [Foreign] extends [never]
  ? Unnamed<OwnAnswer<Types, Name, Extensions, Foreign>>
  : [OwnAnswer<Types, Name, Extensions, Foreign>] extends [never]
    ? unknown
    : OwnAnswer<Types, Name, Extensions, Foreign>;

type RequiredKeys<T> = { [Key in keyof T & string]-?: undefined extends T[Key] ? never : Key }[keyof T & string];
type MissingKeys<Result, Given> = Exclude<RequiredKeys<OrdinaryAnswer<Result, never>>, keyof Given>;

/** Text that puts the fields which an ordinary result lacks into the first line of the error. */
type MissingNote<Result, Given> = [Given] extends [
  { readonly resultType: string } | { readonly task: unknown } | string,
]
  ? never
  : `${MissingKeys<Result, Given>} is missing`;

/** Takes what `Expected` takes, and lets TypeScript infer the argument's own type as `Given`. */
type Inferring<Given, Expected> = [Given] extends [never] ? Given : Expected;

export type ResultResponse<Response, Result> = { readonly result: Result } & Response;

/** The results that may have this `resultType`. */
type Tagged<Result, Tag> = Result extends { readonly resultType: infer Own }
  ? [Own & Tag] extends [never]
    ? never
    : Result
  : Result;

type TagOf<Given> = Given extends { readonly resultType: infer Tag extends string } ? Tag : string;

/** The ordinary result where `Given` can be nothing else; otherwise those that its `resultType` allows. */
type Answered<Types extends MessageTypes, Request extends Question, Extensions, Given> =
  ByMethod<Types["ordinaryResults"], Request["method"]> extends infer Ordinary
    ? [Ordinary] extends [never]
      ? Tagged<ResultOfRequest<Types, Request, Extensions>, TagOf<Given>>
      : [Ordinary extends unknown ? MissingKeys<Ordinary, Given> : never, "complete"] extends [never, TagOf<Given>]
        ? Ordinary & ExtensionMeta<Listed<Extensions>>
        : Tagged<ResultOfRequest<Types, Request, Extensions>, TagOf<Given>>
    : never;

export type ToResultResponse<Types extends MessageTypes, Foreign = never> = <
  const Request extends AnswerableRequest,
  const Extensions extends ExtensionsOption = false,
  const Given = unknown,
>(
  request: Request,
  result: Inferring<
    Given,
    | AnyAnswer<Types, NoInfer<Request>["method"], NoInfer<Extensions>, Foreign>
    | ([Foreign] extends [never]
        ? MissingNote<ByMethod<Types["ordinaryResults"], NoInfer<Request>["method"]>, Given>
        : never)
  >,
  options?: AnswerOptions<Extensions, Input<Types["implementation"], Foreign>>,
) => ResultResponse<Types["resultResponse"], Answered<Types, Request, NoInfer<Extensions>, NoInfer<Given>>>;

export interface ErrorResponseOptions {
  /** The versions that a -32022 response offers. Default: those that the error names. */
  readonly supported?: readonly string[] | undefined;
}

/** An error that the receiver of a request decides on. */
export interface ErrorInit<Name extends string = string> {
  /** A key of `protocol.errorCodes`, or a number. */
  readonly code: Name | number;
  readonly message: string;
  readonly data?: unknown;
}

export interface ExtensionOptions<Extensions extends ExtensionsOption = ExtensionsOption> {
  /** As for `decodeMessage`. */
  readonly extensions?: Extensions | undefined;
}

type ErrorNamesOf<Extension> = Extension extends { readonly errorCodes: infer Codes } ? keyof Codes & string : never;

export type ToErrorResponse<Response, Name extends string> = <
  Subject extends object | undefined,
  const Extensions extends ExtensionsOption = false,
>(
  errorOrRequest: Subject,
  ...rest: Subject extends MessageError
    ? [options?: ErrorResponseOptions]
    : [error: ErrorInit<Name | ErrorNamesOf<Listed<NoInfer<Extensions>>>>, options?: ExtensionOptions<Extensions>]
) => Response | ([Subject] extends [AnswerableRequest | undefined] ? never : undefined);

export interface RequestOptions<
  Extensions extends ExtensionsOption = ExtensionsOption,
  Info = unknown,
  Capabilities = unknown,
> extends ResultOptions<Extensions> {
  readonly id: string | number;
  /** The client's name and version. It goes where the revision carries it, unless `params` have their own. */
  readonly clientInfo?: Info | undefined;
  /** What the client can do; it goes there too. Default: nothing. */
  readonly capabilities?: Capabilities | undefined;
}

type RequestsOf<Types extends MessageTypes, Extensions> = Extract<
  Decoded<Types, Side, Extensions>,
  { readonly id: unknown; readonly method: string }
>;

/** A generic request, whose method is any string, stands in only where no other has the name. */
type Named<Request, Name> = [Extract<Request, { readonly method: Name }>] extends [never]
  ? Request extends { readonly method: infer Own }
    ? Name extends Own
      ? Request
      : never
    : never
  : Extract<Request, { readonly method: Name }>;

type FilledParams = "_meta" | "protocolVersion" | "capabilities" | "clientInfo";
type ParamsParts<Params, Foreign> = Optional<Exclude<Input<Params, Foreign>, Foreign>, FilledParams>;
type MetaInit<Meta, Foreign> = Partial<Exclude<Meta, Foreign>> | Foreign;

/** Params in which what `createRequest` fills in may be left out. */
type ParamsInit<Params, Foreign> = {
  [Key in keyof ParamsParts<Params, Foreign>]: Key extends "_meta"
    ? MetaInit<ParamsParts<Params, Foreign>[Key], Foreign>
    : ParamsParts<Params, Foreign>[Key];
};

type ParamsOf<Request, Foreign> = Request extends { readonly params?: infer Params }
  ? Params extends object
    ?
        | ParamsInit<Params, Foreign>
        | Foreign
        | (Record<never, never> extends ParamsInit<Params, Foreign> ? undefined : never)
    : never
  : never;

export type CreateRequest<Types extends MessageTypes, Foreign = never> = <
  Name extends string,
  const Extensions extends ExtensionsOption = false,
>(
  method: Name extends RequestsOf<Types, NoInfer<Extensions>>["method"]
    ? Name
    : RequestsOf<Types, NoInfer<Extensions>>["method"],
  params: ParamsOf<Named<RequestsOf<Types, NoInfer<Extensions>>, NoInfer<Name>>, Foreign>,
  options: RequestOptions<
    Extensions,
    Input<Types["implementation"], Foreign>,
    Input<Types["clientCapabilities"], Foreign>
  >,
) => Named<RequestsOf<Types, NoInfer<Extensions>>, NoInfer<Name>>;

export interface RetryOptions<Responses = unknown> extends ResultOptions<ExtensionsOption> {
  /** It must differ from the request's. */
  readonly id: string | number;
  /** An answer to each of the result's `inputRequests`, under its key. */
  readonly inputResponses?: Responses | undefined;
}

export type ToRetry<Types extends MessageTypes> = <const Request extends AnswerableRequest>(
  request: Request,
  result: object,
  options: RetryOptions<Input<Types["inputResponses"]>>,
) => Extract<RequestsOf<Types, false>, { readonly method: Request["method"] & keyof Types["otherResults"] }>;

export type MissingCapabilities = (
  question: Question | readonly Question[] | Readonly<Record<string, Question>>,
  clientCapabilities: object | undefined,
  options?: ExtensionOptions,
) => JsonObject | undefined;
