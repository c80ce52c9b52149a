import type { CallToolResult, Init } from "@mcp-schema/2025-11-25";
import type { InputRequest, InputResponse } from "@mcp-schema/2026-07-28";
import type { DefinedTool } from "@mcp-schema/tools";

/** Plain data in the form of 2025-11-25, which 2026-07-28 takes too. */
export type ToolOutput = Init<CallToolResult>;

/** A tool, written once. It never learns which revision its caller speaks. */
export interface ToolHandler<Arguments = unknown> {
  readonly contract: DefinedTool<Arguments>;
  /** What the client must answer, by key, before `call` can run with these arguments. */
  questions?(args: Arguments): Readonly<Record<string, InputRequest>>;
  /** Return `toolError(…)` for what the caller can mend. Anything thrown is a bug: the caller gets -32603. */
  call(args: Arguments, answers: Readonly<Record<string, InputResponse>>): ToolOutput | Promise<ToolOutput>;
}

export function textResult(text: string): ToolOutput {
  return { content: [{ type: "text", text }] };
}
