import { headersFor } from "@mcp-schema/2026-07-28/http";
import { McpSchemaError } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import QuickLRU from "quick-lru";
import { methodOf } from "../connection.js";

type Listed = NonNullable<Parameters<typeof headersFor>[1]>;

const MAX_LISTED = 10_000;

/**
 * Makes the headers that repeat parts of a request. Which arguments those are is said in the input schema of a tool,
 * or of an extension's like item, so it remembers what the server has listed.
 */
export class MirroredHeaders {
  readonly #listed = new QuickLRU<string, Listed>({ maxSize: MAX_LISTED });

  /** Takes any request with its result. */
  learn(request: unknown, result: unknown): void {
    const kind = kindOf(request);
    const items = methodOf(request) === listMethodFor(request) && valueAt(result, [kind]);
    for (const item of Array.isArray(items) ? items : []) {
      const inputSchema = valueAt(item, ["inputSchema"]) as object | undefined;
      if (inputSchema) this.#listed.set(`${kind}/${valueAt(item, ["name"])}`, { name: "", inputSchema });
    }
  }

  /** What no header can carry is left out, for the server to refuse. */
  for(message: object): Record<string, string> {
    const tool = this.#listed.get(`${kindOf(message)}/${valueAt(message, ["params", "name"])}`);
    return unlessRefused(() => headersFor(message, tool)) ?? unlessRefused(() => headersFor(message)) ?? {};
  }
}

/** The method that lists what a request names, as `tools/list` does for `tools/call`. */
export function listMethodFor(request: unknown): string {
  return `${kindOf(request)}/list`;
}

function kindOf(request: unknown): string {
  return `${methodOf(request)}`.replace(/\/.*/, "");
}

function unlessRefused<T>(make: () => T): T | undefined {
  try {
    return make();
  } catch (error) {
    if (error instanceof McpSchemaError) return undefined;
    throw error;
  }
}
