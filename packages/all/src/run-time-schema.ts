// TypeScript calls a union of functions with what suits all of them, so it would refuse a record that the chosen
// revision has just made. Here each revision's inputs let the others' records pass: each is checked by its own.
import type { Init, McpRecord, ParseOptions } from "@mcp-schema/core";
import type { CreateRequest, ToErrorResponse, ToResultResponse } from "@mcp-schema/core/internal";
import type { Schemas } from "./generated/revisions.js";

type Revision = keyof Schemas;

/** A revision's package, as one of those that an identifier may select at run time. */
export type RunTimeSchema<Own extends Revision> = {
  readonly [Name in keyof Schemas[Own]]: Widened<Name, Schemas[Own][Name], RecordOf<Exclude<Revision, Own>>>;
};

type RecordOf<Each extends Revision> = Each extends unknown ? McpRecord<Each> : never;

type Widened<Name, Export, Foreign> = Name extends "toErrorResponse"
  ? ToErrorResponse<ErrorResponse, ErrorName> & Export
  : Name extends "toResultResponse"
    ? Export extends ToResultResponse<infer Types>
      ? ToResultResponse<Types, Foreign>
      : never
    : Name extends "createRequest"
      ? Export extends CreateRequest<infer Types>
        ? CreateRequest<Types, Foreign>
        : never
      : Export extends { readonly fromValue: (value: unknown) => infer Value }
        ? Omit<Export, "create"> & { readonly create: (init: Init<Value, Foreign>, options?: ParseOptions) => Value }
        : Export;

type ErrorResponse = Schemas[Revision]["JSONRPCErrorResponse"]["prototype"];
type ErrorName = NamesIn<Schemas[Revision]["toErrorResponse"]>;
type NamesIn<Export> = Export extends ToErrorResponse<infer _Response, infer Name> ? Name : never;
