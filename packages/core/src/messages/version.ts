import { peekJson } from "../json/plain.js";

interface Peek {
  readonly method?: unknown;
  readonly params?: { readonly protocolVersion?: unknown; readonly _meta?: Readonly<Record<string, unknown>> };
  readonly result?: { readonly protocolVersion?: unknown; readonly serverInfo?: unknown };
}

/** Known here too, since the version must be read before a revision can be asked. */
const VERSION_KEY = "io.modelcontextprotocol/protocolVersion";

export function versionInMeta(message: unknown): string | undefined {
  const version = (message as Peek | undefined)?.params?._meta?.[VERSION_KEY];
  return typeof version === "string" ? version : undefined;
}

/**
 * The protocol version that a message names in `_meta`, or in an `initialize` request or its result. Takes JSON text,
 * bytes or a parsed value. Nothing is validated, and the version may be any string.
 */
export function declaredVersion(input: unknown): string | undefined {
  try {
    const message = peekJson(input);
    const { method, params, result } = message as Peek;
    const handshake = method === "initialize" ? params : result?.serverInfo ? result : undefined;
    const version = versionInMeta(message) ?? handshake?.protocolVersion;
    return typeof version === "string" ? version : undefined;
  } catch {
    // What cannot be read names nothing; decoding it will say why.
    return undefined;
  }
}
