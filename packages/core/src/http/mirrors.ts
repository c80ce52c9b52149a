import { invalidArgument, isObject, valueAt } from "../codegen.js";
import type { Protocol } from "../index.js";
import type { MethodFacts } from "../protocol/method.js";
import type { HeaderParameter } from "./parameters.js";

/** A message from a client, as a record or as plain data. */
export interface MessageLike {
  readonly jsonrpc?: string;
  readonly id?: unknown;
  readonly method?: string | undefined;
  readonly params?: unknown;
}

/** A header and the part of the body that it mirrors. */
export interface Mirror {
  readonly kind: "version" | "method" | "name" | "param";
  readonly header: string;
  readonly path: readonly string[];
  /** Undefined where the body has none, or null. */
  readonly value: unknown;
}

/** By a method that the protocol may lack: which headers repeat its `params`. */
export type HeaderFacts = ReadonlyMap<string, Pick<MethodFacts, "nameParam" | "mirrorsArguments">>;

export function factsOf(protocol: Protocol, message: MessageLike, others?: HeaderFacts): MethodFacts {
  const method = message?.method;
  return typeof method === "string" ? { ...others?.get(method), ...protocol.methods[method] } : {};
}

export function mirrorsOf(
  protocol: Protocol,
  message: MessageLike,
  parameters: readonly HeaderParameter[],
  others?: HeaderFacts,
): Mirror[] {
  if (!isObject(message)) throw invalidArgument("expected a decoded or parsed message");
  const mirror = (kind: Mirror["kind"], header: string, path: readonly string[], fallback?: string): Mirror => ({
    kind,
    header,
    path,
    value: valueAt(message, path) ?? fallback,
  });
  const { nameParam, mirrorsArguments } = factsOf(protocol, message, others);
  const versionPath = ["params", "_meta", protocol.metaKeys.protocolVersion ?? ""];
  return [
    mirror("version", "MCP-Protocol-Version", versionPath, protocol.revision),
    mirror("method", "Mcp-Method", ["method"]),
    ...(nameParam ? [mirror("name", "Mcp-Name", ["params", nameParam])] : []),
    ...(mirrorsArguments ? parameters : []).map(({ header, path }) =>
      mirror("param", header, ["params", "arguments", ...path]),
    ),
  ];
}

/** Whether the header may use the Base64 form. */
export function isEncodable({ kind }: Mirror): boolean {
  return kind === "name" || kind === "param";
}

/** Undefined for a value that has no exact header form. */
export function textOf(value: unknown): string | undefined {
  const isExactNumber = typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return typeof value === "string" || typeof value === "boolean" || isExactNumber ? `${value}` : undefined;
}
