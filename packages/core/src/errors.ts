import { locate, quote } from "./text.js";

const ERROR_NAME: unique symbol = Symbol.for("mcp-schema.error");

/** The base of every error that these packages throw. `code` is stable; `message` is not. */
export class McpSchemaError<Code extends string = string> extends Error {
  /** Identifies a class after minification and across installed copies. A getter, so that unused classes shake out. */
  static get errorName(): string {
    return "McpSchemaError";
  }

  declare readonly code: Code;

  constructor(code: Code, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.name = new.target.errorName;
    this.code = code;
    Object.defineProperty(this, ERROR_NAME, { value: this.name });
  }
}

// Every subclass inherits this test, so it compares names, and leaves a class without its own name to the prototype chain.
Object.defineProperty(McpSchemaError, Symbol.hasInstance, {
  value(this: typeof McpSchemaError, value: { [ERROR_NAME]?: string } | undefined): boolean {
    const name = value?.[ERROR_NAME];
    return (
      Function.prototype[Symbol.hasInstance].call(this, value) ||
      (!!name && Object.hasOwn(this, "errorName") && (this === McpSchemaError || name === this.errorName))
    );
  },
});

export type JsonErrorReason = "syntax" | "encoding" | "too_large" | "too_deep" | "duplicate_key" | "cycle" | "not_json";

/** The input is not JSON, not UTF-8, not a JSON value, or past a limit. */
export class JsonError extends McpSchemaError<"invalid_json"> {
  static override get errorName(): string {
    return "JsonError";
  }

  declare readonly reason: JsonErrorReason;
  /** JSON Pointer to the value or the repeated key at fault; empty where the fault has no place. */
  declare readonly pointer: string;

  constructor(reason: JsonErrorReason, message: string, options?: { cause?: unknown; pointer?: string }) {
    const pointer = options?.pointer ?? "";
    super("invalid_json", locate(pointer, message), options);
    this.reason = reason;
    this.pointer = pointer;
  }
}

export type IssueCode = "missing" | "wrong_type" | "wrong_value" | "out_of_range" | "unsafe_integer";

export interface Issue {
  /** JSON Pointer to the fault; for a missing field, to where it belongs. */
  readonly pointer: string;
  readonly code: IssueCode;
  readonly message: string;
}

/** The input is JSON, but not valid for the definition. */
export class ValidationError extends McpSchemaError<"invalid_value"> {
  static override get errorName(): string {
    return "ValidationError";
  }

  /** One for each fault, ten at most. */
  declare readonly issues: readonly Issue[];

  constructor(issues: readonly Issue[]) {
    const [first, second] = issues;
    super(
      "invalid_value",
      locate(first?.pointer ?? "", first?.message ?? "") + (second ? "; see issues for more" : ""),
    );
    this.issues = issues;
  }
}

/** `get` was given a key that the record neither declares nor holds. */
export class UnknownFieldError extends McpSchemaError<"unknown_field"> {
  static override get errorName(): string {
    return "UnknownFieldError";
  }

  constructor(key: string, owner: string) {
    super("unknown_field", `${owner} has no field ${quote(String(key))}`);
  }
}

/** The revision, or this direction of it, lacks the definition or method. */
export class UnavailableError extends McpSchemaError<"unavailable"> {
  static override get errorName(): string {
    return "UnavailableError";
  }

  constructor(message: string) {
    super("unavailable", message);
  }
}

/** An identifier is not exactly one of the supported ones. */
export class UnsupportedRevisionError extends McpSchemaError<"unsupported_revision"> {
  static override get errorName(): string {
    return "UnsupportedRevisionError";
  }

  /** The identifier as given; for a value that is no string, its type. */
  declare readonly requested: string;
  declare readonly supported: readonly string[];

  constructor(requested: unknown, supported: readonly string[]) {
    const given = nameOf(requested);
    super("unsupported_revision", `unsupported protocol version ${quote(given)}; supported: ${supported.join(", ")}`);
    this.requested = given;
    this.supported = [...supported];
  }
}

/** What a caller gave in place of a name, as text, without running any of the caller's code. */
export function nameOf(value: unknown): string {
  return Object(value) === value ? typeof value : String(value);
}

export interface MessageErrorDetails {
  readonly id?: string | number | undefined;
  readonly answerable: boolean;
}

/** A message, or its HTTP headers, must be refused. `cause` says why. */
export class MessageError extends McpSchemaError<"invalid_message"> {
  static override get errorName(): string {
    return "MessageError";
  }

  /** The JSON-RPC error code for this fault. */
  declare readonly rpcCode: number;
  /** The message's id, where it has a valid one. */
  declare readonly id: string | number | undefined;
  /** False for a response or a notification, which is never answered. */
  declare readonly answerable: boolean;
  declare readonly cause: McpSchemaError;

  constructor(rpcCode: number, cause: McpSchemaError, { id, answerable }: MessageErrorDetails) {
    super("invalid_message", cause.message, { cause });
    this.rpcCode = rpcCode;
    this.id = id;
    this.answerable = answerable;
  }
}
