import { valueAt } from "@mcp-schema/core/internal";

/** A tool as a file has it, not yet validated. */
export interface KeptTool {
  readonly tool: unknown;
  /** From the root of the value that holds it. */
  readonly pointer: string;
}

/** Where the tools stand in a list result, and in a response with or without `jsonrpc` and `id`. */
const LISTS: readonly (readonly string[])[] = [["tools"], ["result", "tools"]];

/** The tools in a value that is one tool, an array of them, a list result or a whole response. */
export function toolsIn(value: unknown): KeptTool[] | undefined {
  if (looksLikeTool(value)) return [{ tool: value, pointer: "" }];
  if (Array.isArray(value)) return value.length === 0 || value.some(looksLikeTool) ? itemsAt(value, []) : undefined;
  const path = LISTS.find((keys) => Array.isArray(valueAt(value, keys)));
  return path && itemsAt(valueAt(value, path) as unknown[], path);
}

/** A faulty tool must still be known for one, so a name or a schema is enough. */
function looksLikeTool(value: unknown): boolean {
  const has = (key: string): boolean => valueAt(value, [key]) !== undefined;
  if (["jsonrpc", "method", "result", "error", "message", "tools"].some(has)) return false;
  return ["name", "inputSchema", "input_schema"].some(has);
}

function itemsAt(list: readonly unknown[], path: readonly string[]): KeptTool[] {
  return list.map((tool, index) => ({ tool, pointer: ["", ...path, index].join("/") }));
}
