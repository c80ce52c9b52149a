import type { MethodFacts, Side, SomeDefinition } from "../protocol/method.js";

/** An issue as any Standard Schema library reports it. */
export interface StandardSchemaIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type Verdict = { readonly issues?: readonly StandardSchemaIssue[] | undefined };

/** A schema of Zod, Valibot, ArkType or any other library that implements Standard Schema; or one of our definitions. */
export interface StandardSchema<Input = unknown> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Verdict | Promise<Verdict>;
    readonly types?: { readonly input: Input } | undefined;
  };
}

export interface NotificationSpec extends Pick<MethodFacts, "capability" | "filterKey"> {
  readonly from: Side | readonly Side[];
  /** Sees `params` without `_meta`, and `{}` where there are none. */
  readonly params?: StandardSchema;
  /** For a generated extension: the record of the whole message. */
  readonly record?: SomeDefinition;
}

export interface ResultSpec {
  /** Sees the result without `_meta` and `resultType`. */
  readonly result?: StandardSchema;
  /** The record of the whole result, such as `CallToolResult`. */
  readonly resultRecord?: SomeDefinition;
}

export interface RequestSpec
  extends Omit<NotificationSpec, "filterKey">,
    ResultSpec,
    Pick<MethodFacts, "nameParam" | "mirrorsArguments" | "listKey" | "cacheable"> {}

export interface ResultTypeSpec extends ResultSpec {
  /** The requests that it may answer. */
  readonly methods: readonly string[];
}

/** What an extension adds to a revision. */
export interface ExtensionSpec {
  /** As capabilities declare it, such as `com.example/search`. */
  readonly id: string;
  readonly requests?: Readonly<Record<string, RequestSpec>>;
  readonly notifications?: Readonly<Record<string, NotificationSpec>>;
  readonly resultTypes?: Readonly<Record<string, ResultTypeSpec>>;
  /** Keys that the `_meta` of any params or result may have. */
  readonly meta?: Readonly<Record<string, StandardSchema>>;
  /** For a method of the revision: what keys of its `params` must also meet, where they are present. */
  readonly fields?: Readonly<Record<string, Readonly<Record<string, StandardSchema>>>>;
  /** The error codes that it adds, by name. */
  readonly errorCodes?: Readonly<Record<string, number>>;
  /** For a generated extension: the record of a whole error response, by its code. */
  readonly errorResponses?: Readonly<Record<number, SomeDefinition>>;
}

/** What `defineExtension` gives. One with no `revision` suits any. */
export type Extension<Spec extends ExtensionSpec = ExtensionSpec> = Spec & { readonly revision: string | undefined };

/** `true` lets through whatever the revision lacks; a list, exactly what those extensions add. */
export type ExtensionsOption = boolean | readonly Extension[];

/** One schema of an extension, and where it applies. */
export interface ExtensionCheck {
  readonly extension: string;
  readonly schema: StandardSchema;
  /** Absent for both. */
  readonly part?: "params" | "result";
  readonly method?: string;
  readonly resultType?: string;
  /** Leads from the part to an optional value; empty for the part itself. */
  readonly path: readonly string[];
}
