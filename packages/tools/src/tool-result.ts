import type { ValidationError } from "@mcp-schema/core";
import { invalidArgument, printable } from "@mcp-schema/core/internal";

// Type aliases with mutable lists, so that they also fit the result types of the official SDK.
type TextContent = { type: "text"; text: string };

/** A `tools/call` result that each revision takes. */
export type ToolResult<Content> = { content: TextContent[]; structuredContent: Content };

export type ToolError = { isError: true; content: TextContent[] };

/** A `tools/call` result that tells the model what went wrong: a text, or one line for each issue. */
export function toolError(problem: ValidationError | string): ToolError {
  return { isError: true, content: [{ type: "text", text: textOf(problem) }] };
}

/** One line for each issue, with its pointer first. */
export function textOf(problem: Pick<ValidationError, "issues"> | string): string {
  if (typeof problem === "string") return problem;
  if (!Array.isArray(problem?.issues)) throw invalidArgument("toolError takes a ValidationError or a string");
  return problem.issues
    .map(({ pointer, message }) => (pointer ? `${printable(pointer, 256)}: ${message}` : message))
    .join("\n");
}
