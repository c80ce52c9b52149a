import { compareHeaders, type HeaderComparison, headerParametersIn } from "@mcp-schema/core/http";
import { isObject } from "@mcp-schema/core/internal";
import type { Field } from "../field.js";
import type { Line } from "../line.js";
import type { Connection } from "../state/connection.js";

type Annotations = ReturnType<typeof headerParametersIn>;

const none: Annotations = { parameters: [], problems: [] };
// Cached, since many rules ask about the same tool and the same line.
const annotationsBySchema = new WeakMap<object, Annotations>();
const comparisonsByLine = new WeakMap<Line, readonly HeaderComparison[]>();

/** A tool's `x-mcp-header` annotations. */
export function annotationsOf(tool: Field | undefined): Annotations {
  const inputSchema = tool?.get("inputSchema").value;
  if (!isObject(inputSchema)) return none;
  const annotations = annotationsBySchema.get(inputSchema) ?? headerParametersIn(inputSchema);
  annotationsBySchema.set(inputSchema, annotations);
  return annotations;
}

/** Compares a client's headers with its body. An empty header counts as missing where the body has a value. */
export function comparedHeaders(line: Line, connection: Connection): readonly HeaderComparison[] {
  const { headers, body, message, protocol } = line;
  if (!headers || line.from !== "client" || line.isResponse) return [];
  const known = comparisonsByLine.get(line);
  if (known) return known;

  const tool = line.known?.mirrorsArguments ? connection.listingFor(line)?.find(body.get("name")) : undefined;
  const { parameters, problems } = annotationsOf(tool);
  // A client must drop a tool with faulty annotations, so nothing says what its headers should be.
  const mirrored = problems.length > 0 ? [] : parameters;
  const source = { get: (name: string) => headers.get(name.toLowerCase())?.trim() ?? null };
  const comparisons = compareHeaders(protocol, message.value as object, source, mirrored)
    // `compareHeaders` assumes its own version for a body that names none. Another rule reports that body.
    .filter(({ kind, path }) => kind !== "version" || message.at(path).exists)
    .map((comparison) =>
      comparison.sent === "" && comparison.verdict === "different"
        ? { ...comparison, verdict: "missing" as const }
        : comparison,
    );
  comparisonsByLine.set(line, comparisons);
  return comparisons;
}
