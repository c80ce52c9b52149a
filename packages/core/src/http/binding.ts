import {
  bindSafeDecodeMessage,
  type Decoded,
  type DecodeMessage,
  extendProtocol,
  guarded,
  isObject,
  peekJson,
  type ResultOptions,
  ValidationError,
  valueAt,
} from "../codegen.js";
import type { ExtensionsOption, Protocol, SomeDefinition } from "../index.js";
import type { HeaderSource } from "./header-reader.js";
import { checkMirrors, writeHeaders } from "./headers.js";
import { factsOf, type HeaderFacts, type MessageLike, mirrorsOf } from "./mirrors.js";
import { type HeaderAnnotations, headerParametersIn } from "./parameters.js";
import { type ErrorResponseLike, httpStatusOf } from "./status.js";

/** A tool, or what an extension lists in its place such as an event type, as a record or as plain data. */
export interface ToolLike {
  readonly name: string;
  readonly inputSchema: object;
}

export interface HeaderOptions {
  /** As for `decodeMessage`. A third party's request may have an `Mcp-Name`; the official ones need no mention. */
  readonly extensions?: ExtensionsOption | undefined;
}

/** Where there is no tool, the options may take its place. */
type ToolAndOptions = [toolOrOptions?: ToolLike | HeaderOptions, options?: HeaderOptions];

export interface HttpMessageOptions<Extensions extends ExtensionsOption = ExtensionsOption>
  extends ResultOptions<Extensions> {
  /** The tool of this name, or what an extension's method calls in its place. Without it, no `Mcp-Param-*` is checked. */
  toolFor?(name: string, method: string): ToolLike | undefined;
}

/** Typed as the revision's `decodeMessage` is. */
export type DecodeHttpMessage<Decode> =
  Decode extends DecodeMessage<infer Types>
    ? <const Extensions extends ExtensionsOption = false>(
        body: unknown,
        headers: HeaderSource,
        options?: HttpMessageOptions<Extensions>,
      ) => Decoded<Types, "client", NoInfer<Extensions>>
    : never;

export interface HttpBinding {
  readonly decodeHttpMessage: (body: unknown, headers: HeaderSource, options?: HttpMessageOptions) => unknown;
  readonly headersFor: (request: MessageLike, ...rest: ToolAndOptions) => Record<string, string>;
  readonly checkHeaders: (request: MessageLike, headers: HeaderSource, ...rest: ToolAndOptions) => void;
  readonly headerParameters: (tool: ToolLike) => HeaderAnnotations;
  readonly httpStatus: (response: ErrorResponseLike) => number;
}

/** `Tool` is the revision's definition of that name. `official` has the methods of its official extensions. */
export function bindHttp(base: Protocol, Tool: SomeDefinition, official?: HeaderFacts): HttpBinding {
  // A record is known to be finite JSON; plain data might hold cycles.
  const headerParameters = (tool: ToolLike): HeaderAnnotations =>
    guarded(() => headerParametersIn((Tool.fromValue(tool) as ToolLike).inputSchema));
  // What an extension lists is no tool, but its `inputSchema` has the same annotations.
  const annotationsFor = (request: MessageLike, listed: ToolLike): HeaderAnnotations =>
    headerParameters(base.methods[request?.method ?? ""] ? listed : asTool(listed));
  const resolve = ([first, second]: ToolAndOptions): { tool: ToolLike | undefined; protocol: Protocol } => {
    const [tool, options] = second === undefined && isOptions(first) ? [undefined, first] : [first, second];
    return { tool: tool as ToolLike | undefined, protocol: extendProtocol(base, options?.extensions) };
  };
  const checkHeaders: HttpBinding["checkHeaders"] = (request, headers, ...rest) =>
    guarded(() => {
      const { tool, protocol } = resolve(rest);
      const { mirrorsArguments } = factsOf(protocol, request, official);
      const parameters = tool && mirrorsArguments ? annotationsFor(request, tool).parameters : [];
      checkMirrors(protocol, request, mirrorsOf(protocol, request, parameters, official), headers);
    });
  const decode = bindSafeDecodeMessage(base);
  return {
    decodeHttpMessage(body, headers, options) {
      const { value, error } = decode(body, { ...options, from: "client" });
      const { parse, invalidRequest } = base.errorCodes;
      if (error?.rpcCode === parse || error?.rpcCode === invalidRequest) throw error;
      // A proxy may have routed on the headers, so a mismatch counts before any other fault of a sound envelope.
      const message = (value ?? peekJson(body, options)) as MessageLike;
      if (message.method !== undefined) {
        const extensions = options?.extensions;
        const name = valueAt(value, ["params", "name"]);
        const { mirrorsArguments } = factsOf(extendProtocol(base, extensions), message, official);
        const tool =
          mirrorsArguments && typeof name === "string" ? options?.toolFor?.(name, message.method) : undefined;
        checkHeaders(message, headers, tool, { extensions });
      }
      if (error) throw error;
      return value;
    },
    headerParameters,
    headersFor: (request, ...rest) =>
      guarded(() => {
        const { tool, protocol } = resolve(rest);
        const annotations = tool && annotationsFor(request, tool);
        const problem = annotations?.problems[0];
        if (problem) throw new ValidationError([{ ...problem, code: "wrong_value" }]);
        return writeHeaders(mirrorsOf(protocol, request, annotations?.parameters ?? [], official));
      }),
    checkHeaders,
    httpStatus: (response) => httpStatusOf(base, response),
  };
}

function asTool({ name, inputSchema }: ToolLike): ToolLike {
  return { name, inputSchema: inputSchema && { ...inputSchema, type: "object" } };
}

/** Strict, since a faulty tool or a promise of one, if taken for options, would leave `Mcp-Param-*` unchecked. */
function isOptions(value: unknown): value is HeaderOptions {
  if (!isObject(value)) return false;
  if ("extensions" in value) return !("inputSchema" in value);
  return Object.getPrototypeOf(value) === Object.prototype && Object.keys(value).length === 0;
}
