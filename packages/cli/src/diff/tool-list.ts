import { McpSchemaError } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { locate, type Piece, readValues, toolsIn } from "@mcp-schema/lint/internal";
import type { ToolLike } from "@mcp-schema/tools";
import { UsageError } from "../errors.js";
import { chunksOf, nameOf } from "../input/file.js";
import type { Io } from "../io.js";

/**
 * Every tool of a file, fit to be compared. The file may hold several values, such as the pages of a listing. Throws a
 * `UsageError` that names the file.
 */
export async function readToolList(path: string, io: Io): Promise<ToolLike[]> {
  try {
    const chunks: Buffer[] = [];
    for await (const { chunk } of chunksOf(path, io)) chunks.push(chunk);
    const values = readValues(Buffer.concat(chunks)).map(jsonOf);
    const lists = values.map(toolsIn);
    const lastPage = values[lists.findLastIndex(Boolean)];
    if (typeof valueAt(valueAt(lastPage, ["result"]) ?? lastPage, ["nextCursor"]) === "string") {
      throw new UsageError('its last page has a "nextCursor", so tools are missing; `check --save` writes all pages');
    }
    if (lists.some(Boolean)) return lists.flatMap((list) => list ?? []).map(({ tool }, index) => asTool(tool, index));
    throw new UsageError("holds no tools: give one tool, an array of tools, or the result or response of tools/list");
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof McpSchemaError)) throw error;
    throw new UsageError(`${nameOf(path)}: ${error.message}`);
  }
}

function jsonOf(piece: Piece): unknown {
  if (!piece.fault) return piece.value;
  throw new UsageError(`line ${locate(piece.source, [piece.fault])[0]?.line} is not JSON: ${piece.fault.message}`);
}

/** Anything with a name passes for a tool in a file, and two such things must not compare as "no changes". */
function asTool(tool: unknown, index: number): ToolLike {
  if (typeof valueAt(tool, ["name"]) !== "string") throw new UsageError(`tool ${index + 1} has no "name"`);
  if (valueAt(tool, ["inputSchema"]) === undefined) throw new UsageError(`tool ${index + 1} has no "inputSchema"`);
  return tool as ToolLike;
}
