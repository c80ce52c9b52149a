import type { Extension, ExtensionCheck } from "../extensions/spec.js";
import type { Method, MethodFacts, Side, SomeDefinition } from "./method.js";

/** A frozen object with no prototype, so that any text from a wire is a safe key. */
export type Table<Value> = { readonly [key: string]: Value | undefined };

/** How one revision behaves. */
export interface Protocol {
  readonly revision: string;
  readonly traits: Traits;
  readonly methods: Table<ProtocolMethod>;
  /** What may answer a request that is not known, by `resultType`. */
  readonly resultTypes: Table<SomeDefinition>;
  /** Methods that this revision lacks, by the revision that has them. */
  readonly elsewhere: Readonly<Record<string, readonly string[]>>;
  readonly errorCodes: ErrorCodes;
  /** By code: the definition of the whole error response, where the revision has one. */
  readonly errorResponses: Table<SomeDefinition>;
  /** Codes of earlier revisions that must no longer be sent. */
  readonly retiredErrorCodes: readonly number[];
  /** The codes that only the specification may assign. */
  readonly reservedErrorCodes?: { readonly min: number; readonly max: number };
  /** By code: the HTTP status that must carry the error. */
  readonly httpStatuses: Table<number>;
  readonly metaKeys: MetaKeys;
  /** From the least severe to the most. */
  readonly logLevels: readonly string[];
  /** Where the specification has a page or a section that the oldest revision has elsewhere. */
  readonly movedSections: Table<string>;
  /** What the sides are called, on a channel that is not between a client and a server. */
  readonly sideNames?: Readonly<Record<Side, string>>;
  readonly definitions: GeneralDefinitions;
  /** Empty, but for what `extendProtocol` gives. */
  readonly extensions: readonly Extension[];
  /** What those extensions ask of a message beyond its definition. */
  readonly checks: readonly ExtensionCheck[];
}

/** What differs between revisions. */
export interface Traits {
  /** A connection opens with `initialize`, which declares each side's capabilities once. */
  readonly handshake: boolean;
  /** A client may ask `server/discover` for the server's versions and capabilities. */
  readonly discovery: boolean;
  /** Each request names its protocol version and the client's capabilities in `_meta`. */
  readonly metaOnEveryRequest: boolean;
  /** Results name their kind in `resultType`. */
  readonly resultType: boolean;
  /** A server sends requests of its own. */
  readonly serverRequests: boolean;
  /** A server asks for input in an `input_required` result. */
  readonly inputInResults: boolean;
  /** Some results carry `ttlMs` and `cacheScope`. */
  readonly cacheHints: boolean;
  /** Changes are announced on a `subscriptions/listen` stream. */
  readonly listenSubscriptions: boolean;
  /** Tasks are part of the revision itself. */
  readonly coreTasks: boolean;
  /** A request names its own log level in `_meta`. */
  readonly logLevelPerRequest: boolean;
  /** Capabilities declare extensions. */
  readonly extensions: boolean;
  /** `structuredContent` may be any JSON value, and `outputSchema` any schema. */
  readonly anyStructuredContent: boolean;
  /** A URL elicitation has an id, by which its completion is announced. */
  readonly elicitationIds: boolean;
  /** `_meta` has keys for OpenTelemetry's trace context. */
  readonly traceContext: boolean;
  /** A range of error codes is reserved for the specification. */
  readonly partitionedErrorCodes: boolean;
  /** Over HTTP, a server may open a session with `Mcp-Session-Id`. */
  readonly httpSessions: boolean;
  /** Over HTTP, parts of a request are repeated in headers. */
  readonly mirroredHeaders: boolean;
}

export interface ProtocolMethod extends Method, MethodFacts {
  /** Its results by `resultType`. Where results have none, the ordinary one is `complete` and a task handle `task`. */
  readonly resultTypes: Table<SomeDefinition>;
  /** The id of the extension that adds it. */
  readonly extension?: string;
}

export interface ErrorCodes {
  readonly parse: number;
  readonly invalidRequest: number;
  readonly methodNotFound: number;
  readonly invalidParams: number;
  readonly internal: number;
  readonly resourceNotFound?: number;
  readonly urlElicitationRequired?: number;
  readonly headerMismatch?: number;
  readonly missingCapability?: number;
  readonly unsupportedVersion?: number;
  readonly [name: string]: number | undefined;
}

/** The reserved keys of `_meta`, each under its last part in camel case. */
export interface MetaKeys {
  readonly progressToken?: string;
  readonly protocolVersion?: string;
  readonly clientCapabilities?: string;
  readonly clientInfo?: string;
  readonly serverInfo?: string;
  readonly logLevel?: string;
  readonly subscriptionId?: string;
  readonly relatedTask?: string;
  readonly [name: string]: string | undefined;
}

/** The definitions that hold for every method. */
export interface GeneralDefinitions {
  readonly request: SomeDefinition;
  readonly notification: SomeDefinition;
  readonly resultResponse: SomeDefinition;
  readonly errorResponse: SomeDefinition;
  readonly result: SomeDefinition;
  readonly requestParams?: SomeDefinition;
  readonly notificationParams?: SomeDefinition;
}
