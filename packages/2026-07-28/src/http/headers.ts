import { MessageError, quote, ValidationError } from "@mcp-schema/core";
import { detailsOf, guarded, invalidArgument, isObject, pointerTo } from "@mcp-schema/core/codegen";
import { revision } from "../index.js";
import { type HeaderParameter, headerParameters, type ToolLike } from "./parameters.js";
import { HEADER_MISMATCH } from "./status.js";
import { decodeHeaderValue, encodeHeaderValue, isHeaderSafe } from "./value.js";

/** A message from a client, as a record or as plain data. */
interface MessageLike {
  readonly jsonrpc?: string;
  readonly id?: unknown;
  readonly method?: string | undefined;
  readonly params?: unknown;
}

/** A `Headers`, or a plain object such as Node's `request.headers`. Names may be in any letter case. */
export type HeaderSource =
  { get(name: string): string | null } | Readonly<Record<string, string | readonly string[] | undefined>>;

/** A header and the part of the body that it mirrors. */
interface Mirror {
  readonly header: string;
  readonly path: readonly string[];
  /** Undefined where the body has none, or null. */
  readonly value: unknown;
  /** Whether the header may use the Base64 form. */
  readonly encodable: boolean;
}

const NAME_FIELDS: ReadonlyMap<unknown, string> = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
]);

/** `toolParameters` is asked only for a tool call. */
function mirrorsOf(message: MessageLike, toolParameters: () => readonly HeaderParameter[]): Mirror[] {
  if (!isObject(message)) throw invalidArgument("expected a decoded or parsed message");
  const mirror = (header: string, encodable: boolean, path: readonly string[], fallback?: string): Mirror => {
    const found = path.reduce<unknown>(
      (node, key) => (isObject(node) && Object.hasOwn(node, key) ? node[key] : null),
      message,
    );
    return { header, path, value: found ?? fallback, encodable };
  };
  const nameField = NAME_FIELDS.get(message.method);
  const parameters = message.method === "tools/call" ? toolParameters() : [];
  return [
    mirror("MCP-Protocol-Version", false, ["params", "_meta", "io.modelcontextprotocol/protocolVersion"], revision),
    mirror("Mcp-Method", false, ["method"]),
    ...(nameField ? [mirror("Mcp-Name", true, ["params", nameField])] : []),
    ...parameters.map(({ header, path }) => mirror(header, true, ["params", "arguments", ...path])),
  ];
}

/** Undefined for a value that has no exact header form. */
function textOf(value: unknown): string | undefined {
  const isExactNumber = typeof value === "number" && Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return typeof value === "string" || typeof value === "boolean" || isExactNumber ? `${value}` : undefined;
}

/**
 * The `MCP-Protocol-Version`, `Mcp-Method`, `Mcp-Name` and, given the called tool, `Mcp-Param-*` headers of a request.
 * Throws `ValidationError` for a tool with invalid annotations, or a value that no header can carry.
 */
export function headersFor(request: MessageLike, tool?: ToolLike): Record<string, string> {
  return guarded(() => {
    const annotations = tool && headerParameters(tool);
    const problem = annotations?.problems[0];
    if (problem) throw new ValidationError([{ ...problem, code: "wrong_value" }]);
    const headers: Record<string, string> = {};
    for (const { header, path, value, encodable } of mirrorsOf(request, () => annotations?.parameters ?? [])) {
      if (value === undefined) continue;
      const text = textOf(value);
      if (text === undefined || !(encodable || isHeaderSafe(text))) {
        const message = `this value cannot be sent in the ${quote(header)} header`;
        throw new ValidationError([{ pointer: pointerTo(path), code: "wrong_value", message }]);
      }
      headers[header] = encodable ? encodeHeaderValue(text) : text;
    }
    return headers;
  });
}

/**
 * Throws a `MessageError` with `rpcCode` -32020 unless the headers agree with the body. `Mcp-Param-*` headers are
 * checked only given the called tool. A notification needs no headers, but those that it has must agree.
 */
export function checkHeaders(request: MessageLike, headers: HeaderSource, tool?: ToolLike): void {
  guarded(() => {
    const read = headerReader(headers);
    const details = detailsOf(request);
    for (const mirror of mirrorsOf(request, () => (tool ? headerParameters(tool).parameters : []))) {
      const sent = read(mirror.header);
      const message = sent === undefined && !details.answerable ? undefined : faultOf(mirror, sent);
      if (!message) continue;
      const code = sent === undefined ? "missing" : "wrong_value";
      throw new MessageError(
        HEADER_MISMATCH,
        new ValidationError([{ pointer: pointerTo(mirror.path), code, message }]),
        details,
      );
    }
  });
}

function faultOf({ header, value, encodable }: Mirror, sent: string | undefined): string | undefined {
  const subject = `the ${quote(header)} header`;
  // A list or an object in place of a primitive is for the tool's own validation to refuse.
  if (sent === undefined) return value === undefined || typeof value === "object" ? undefined : `${subject} is missing`;
  const decoded = encodable ? decodeHeaderValue(sent) : sent;
  if (decoded === undefined) return `${subject} has illegal characters or broken Base64`;
  const text = textOf(value);
  if (text === undefined) return `${subject} is ${quote(decoded)}, but the body has no value that it could stand for`;
  const agrees =
    typeof value === "number"
      ? decoded === text || (/^-?\d+(\.0+)?$/.test(decoded) && Number(decoded) === value)
      : // UTF-8 has no lone surrogates, so encoding replaced any.
        decoded === text.replace(/\p{Cs}/gu, "\ufffd");
  return agrees ? undefined : `${subject} is ${quote(decoded)}, but the body has ${quote(text)}`;
}

/** Reads a plain object as `Headers` would: any letter case, outer blanks dropped, repeats joined. */
function headerReader(headers: HeaderSource): (name: string) => string | undefined {
  if (!isObject(headers)) throw invalidArgument("expected a Headers or a plain object of headers");
  if (typeof headers.get === "function") return (name) => (headers as unknown as Headers).get(name) ?? undefined;
  const byName = new Map<string, string>();
  for (const [name, values] of Object.entries(headers)) {
    for (const value of [values ?? []].flat()) {
      const text = `${value}`.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, "");
      const earlier = byName.get(name.toLowerCase());
      byName.set(name.toLowerCase(), earlier === undefined ? text : `${earlier}, ${text}`);
    }
  }
  return (name) => byName.get(name.toLowerCase());
}
