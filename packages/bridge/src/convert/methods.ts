import { MessageError, type Protocol, type ProtocolMethod, quote, UnavailableError } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/internal";
import { NotRepresentableError } from "../not-representable-error.js";
import type { Conversion, End } from "./conversion.js";

/** A method's row in the source revision and in the target. */
interface SharedMethod {
  readonly source: ProtocolMethod;
  readonly target: ProtocolMethod;
}

/** Whether the request may be answered with `input_required`, and then sent again with answers. */
export function mayBeRetried(protocol: Protocol, method: string): boolean {
  return protocol.methods[method]?.resultTypes.input_required !== undefined;
}

export function mayAskForTask(protocol: Protocol, method: string): boolean {
  return protocol.methods[method]?.taskCapability !== undefined;
}

/** `kind` is that of a method which nothing describes. */
export function sharedMethod({ from, to }: Conversion, name: string, kind: Kind): SharedMethod | undefined {
  // A name that is one revision's own and the other's extension, such as `tasks/get`, means two things.
  if (!from.schema.protocol.methods[name] !== !to.schema.protocol.methods[name]) return undefined;
  const source = rowOf(from, name, kind);
  const target = rowOf(to, name, kind);
  return source && target && { source, target };
}

type Kind = "request" | "notification";

function rowOf({ protocol, extensions }: End, method: string, kind: Kind): ProtocolMethod | undefined {
  const known = protocol.methods[method];
  if (known || extensions !== true || typeof method !== "string") return known;
  const { [kind]: definition, result } = protocol.definitions;
  return { method, kind, from: ["client"], definition, results: [result], resultTypes: { complete: result } };
}

/** `pointer` is where the input names the method. */
export function findMethod(conversion: Conversion, name: string, kind: Kind, pointer: string): SharedMethod {
  const shared = sharedMethod(conversion, name, kind);
  if (shared) return shared;
  const { from, to } = conversion.options;
  const quoted = quote(String(name));
  const onlyTargetHasIt = conversion.to.protocol.methods[name] && !conversion.from.protocol.methods[name];
  if (conversion.isIdentity || onlyTargetHasIt) throw new UnavailableError(`${quoted} is not a method of ${from}`);
  throw new NotRepresentableError(to, pointer, `${quoted} is not a method of ${to}`);
}

export function findMethodOf(conversion: Conversion, message: unknown): SharedMethod {
  // Reading a message that has no method as the loosest definition gives the ordinary ValidationError.
  const name =
    isObject(message) && typeof message.method === "string"
      ? message.method
      : conversion.from.schema.Request.fromValue(message, conversion.options).method;
  return findMethod(conversion, name, isObject(message) && "id" in message ? "request" : "notification", "/method");
}

/** The message as the source revision's record. */
export function validateCall(conversion: Conversion, row: ProtocolMethod, message: unknown): unknown {
  const { options } = conversion;
  const { schema, extensions } = conversion.from;
  return conversion.validate(message, () => {
    if (!extensions || row.kind === "input") return row.definition.fromValue(message, options);
    try {
      // Only decoding applies an extension's own schemas.
      return schema.decodeMessage(message, { from: row.from[0] ?? "client", extensions, maxDepth: options.maxDepth });
    } catch (error) {
      throw error instanceof MessageError ? error.cause : error;
    }
  });
}
