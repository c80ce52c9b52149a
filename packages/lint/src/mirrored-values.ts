import { Tool } from "@mcp-schema/2026-07-28";
import { decodeHeaderValue, headerParameters } from "@mcp-schema/2026-07-28/http";
import { isObject } from "@mcp-schema/core/codegen";
import type { Field } from "./field.js";
import type { Line } from "./line.js";
import type { Connection } from "./state/connection.js";

export type Verdict = "fine" | "missing" | "unexpected" | "different" | "unwrapped" | "badly wrapped";

/** A value of the body that 2026-07-28 repeats in a header, and how the two compare. */
export interface Mirrored {
  readonly kind: "name" | "param";
  readonly header: string;
  readonly sent: string | undefined;
  readonly value: Field;
  readonly verdict: Verdict;
}

const nameKeys: ReadonlyMap<string | undefined, string> = new Map([
  ["tools/call", "name"],
  ["prompts/get", "name"],
  ["resources/read", "uri"],
]);

type Annotations = ReturnType<typeof headerParameters>;
const none: Annotations = { parameters: [], problems: [] };
const annotationsBySchema = new WeakMap<object, Annotations>();
const mirroredByLine = new WeakMap<Line, readonly Mirrored[]>();

/** A tool's `x-mcp-header` annotations. */
export function annotationsOf(tool: Field | undefined): Annotations {
  const inputSchema = tool?.get("inputSchema").value;
  if (!isObject(inputSchema)) return none;
  const known = annotationsBySchema.get(inputSchema);
  if (known) return known;
  // A fault elsewhere in the tool need not hide these.
  const bare = Tool.safeFromValue({ name: "", inputSchema });
  const annotations = bare.ok ? headerParameters(bare.value) : none;
  annotationsBySchema.set(inputSchema, annotations);
  return annotations;
}

export function mirroredValues(line: Line, connection: Connection): readonly Mirrored[] {
  const { headers, body, method } = line;
  const nameKey = nameKeys.get(method);
  if (!headers || nameKey === undefined) return [];
  const known = mirroredByLine.get(line);
  if (known) return known;

  const mirror = (kind: Mirrored["kind"], header: string, value: Field): Mirrored => {
    const sent = headers.get(header.toLowerCase());
    return { kind, header, sent, value, verdict: compare(sent, value.value) };
  };
  const tool = method === "tools/call" ? connection.session.tools.latest?.find(body.get("name")) : undefined;
  const { parameters, problems } = annotationsOf(tool);
  // A client must drop a tool with faulty annotations, so nothing says what its headers should be.
  const params = problems.length > 0 ? [] : parameters;
  const mirrored = [
    mirror("name", "Mcp-Name", body.get(nameKey)),
    ...params.map(({ header, path }) => mirror("param", header, body.at(["arguments", ...path]))),
  ];
  mirroredByLine.set(line, mirrored);
  return mirrored;
}

function compare(sent: string | undefined, value: unknown): Verdict {
  if (value === undefined || value === null) return sent === undefined ? "fine" : "unexpected";
  if (typeof value === "object") return "fine";
  if (sent === undefined) return "missing";
  if (/[^\t\x20-\x7e]/.test(sent)) return "unwrapped";
  // HTTP drops the white space around a header's value.
  const received = sent.trim();
  const text = decodeHeaderValue(received);
  if (typeof value === "string" && text !== value && received === value.trim()) return "unwrapped";
  if (text === undefined) return "badly wrapped";
  const equal =
    typeof value === "number" ? /^-?\d+(?:\.\d+)?$/.test(text) && Number(text) === value : text === String(value);
  return equal ? "fine" : "different";
}
