import { isObject, pointerTo, quote } from "../codegen.js";
import type { Container } from "../json/value.js";
import { childSchemas } from "../subschemas.js";

export interface HeaderParameter {
  /** The whole name, such as `Mcp-Param-Region`. */
  readonly header: string;
  /** The keys that lead to the value within `arguments`. */
  readonly path: readonly string[];
}

export interface HeaderProblem {
  /** To the annotation, within the tool. */
  readonly pointer: string;
  readonly code: "syntax" | "duplicate" | "type" | "unreachable";
  readonly message: string;
}

export interface HeaderAnnotations {
  parameters: HeaderParameter[];
  problems: HeaderProblem[];
}

const ANNOTATION = "x-mcp-header";
const TOKEN = /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/;

/** The `x-mcp-header` annotations in a tool's `inputSchema`, which must be finite JSON. */
export function headerParametersIn(inputSchema: unknown): HeaderAnnotations {
  const parameters: HeaderParameter[] = [];
  const problems: HeaderProblem[] = [];
  const taken = new Set<string>();
  const location: string[] = ["inputSchema"];

  function annotate(schema: Container, reachable: boolean): void {
    const name = schema[ANNOTATION];
    const refuse = (code: HeaderProblem["code"], message: string): void => {
      problems.push({ pointer: pointerTo([...location, ANNOTATION]), code, message });
    };
    const before = problems.length;
    if (typeof name !== "string" || !TOKEN.test(name)) refuse("syntax", "expected a non-empty HTTP token");
    else if (taken.has(name.toLowerCase())) refuse("duplicate", `${quote(name)} is already in use, letter case aside`);
    else taken.add(name.toLowerCase());
    if (!reachable) refuse("unreachable", "only a property reached through properties alone can be a header");
    else if (!isPrimitive(schema.type)) refuse("type", "only a string, integer or boolean property can be a header");
    if (problems.length > before) return;
    parameters.push({ header: `Mcp-Param-${name}`, path: location.filter((_, index) => index > 0 && index % 2 === 0) });
  }

  function visit(schema: unknown, viaProperties: boolean, ...keys: string[]): void {
    if (!isObject(schema)) return;
    location.push(...keys);
    if (schema[ANNOTATION] !== undefined) annotate(schema, viaProperties && keys.length > 0);
    for (const [child, ...keys] of childSchemas(schema)) {
      visit(child, viaProperties && keys[0] === "properties", ...(keys as string[]));
    }
    location.length -= keys.length;
  }

  visit(inputSchema, true);
  return { parameters, problems };
}

/** A nullable type passes: a null argument just has no header. */
function isPrimitive(type: unknown): boolean {
  const types: unknown[] = [type].flat().filter((each) => each !== "null");
  return types.length > 0 && types.every((each) => each === "string" || each === "integer" || each === "boolean");
}
