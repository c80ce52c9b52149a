import { headersFor } from "@mcp-schema/2026-07-28/http";
import { McpSchemaError } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import QuickLRU from "quick-lru";

type Tool = NonNullable<Parameters<typeof headersFor>[1]>;

const MAX_TOOLS = 10_000;

/** Makes the headers that repeat parts of a request, for which it remembers the tools that the server has listed. */
export class MirroredHeaders {
  readonly #tools = new QuickLRU<unknown, Tool>({ maxSize: MAX_TOOLS });

  learn(listing: unknown): void {
    const tools = valueAt(listing, ["tools"]);
    if (!Array.isArray(tools)) return;
    for (const tool of tools) {
      this.#tools.set(valueAt(tool, ["name"]), { name: "", inputSchema: valueAt(tool, ["inputSchema"]) as object });
    }
  }

  /** What no header can carry is left out, for the server to refuse. */
  for(message: object): Record<string, string> {
    const isCall = valueAt(message, ["method"]) === "tools/call";
    const tool = isCall ? this.#tools.get(valueAt(message, ["params", "name"])) : undefined;
    return unlessRefused(() => headersFor(message, tool)) ?? unlessRefused(() => headersFor(message)) ?? {};
  }
}

function unlessRefused<T>(make: () => T): T | undefined {
  try {
    return make();
  } catch (error) {
    if (error instanceof McpSchemaError) return undefined;
    throw error;
  }
}
