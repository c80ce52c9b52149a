import { invalidArgument, isObject } from "@mcp-schema/core/internal";

/** A tool of any revision, as a record or as plain data. */
export interface ToolLike {
  readonly name: string;
  readonly description?: string | undefined;
  readonly inputSchema: object;
  readonly outputSchema?: object | undefined;
}

/** Tools, or a `tools/list` result that holds them. */
export type ToolList<Tool = ToolLike> = readonly Tool[] | { readonly tools: readonly Tool[] };

export function toolsOf<Tool>(list: ToolList<Tool>): readonly Tool[] {
  const tools: unknown = isObject(list) ? list.tools : list;
  if (!Array.isArray(tools)) throw invalidArgument("expected a list of tools, or an object with one as `tools`");
  return tools;
}
