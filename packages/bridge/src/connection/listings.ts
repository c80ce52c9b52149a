import { valueAt } from "@mcp-schema/core/internal";
import { ANY_DEPTH } from "../json.js";
import type { Fields, Request } from "./message.js";
import type { Outbox } from "./outbox.js";

interface ListedTool extends Fields {
  readonly name: string;
}

const MAX_NAMES = 10_000;

export function taskSupportOf(tool: ListedTool): unknown {
  return valueAt(tool, ["execution", "taskSupport"]);
}

/** A tool listing with no offer to run a tool as a task. */
export function withoutTaskSupport(listing: Fields, outbox: Outbox): Fields {
  const tools = listing.tools as readonly ListedTool[];
  if (tools.every(({ execution }) => execution === undefined)) return listing;
  const direct = tools.map((tool, index) => {
    const taskSupport = taskSupportOf(tool);
    if (taskSupport !== "optional" && taskSupport !== "required") return tool;
    outbox.drop("loss", "tasks cannot cross", `/result/tools/${index}/execution`);
    return tool.with({ execution: undefined }, ANY_DEPTH);
  });
  return listing.with({ tools: direct }, ANY_DEPTH);
}

/** Remembers which of the listed tools pass a test. Past a limit it forgets those that were listed longest ago. */
export class ToolNames {
  readonly #names = new Set<unknown>();

  constructor(private readonly isNoted: (tool: ListedTool) => boolean) {}

  note(listing: Fields): void {
    for (const tool of listing.tools as readonly ListedTool[]) {
      this.#names.delete(tool.name);
      if (this.isNoted(tool)) this.#names.add(tool.name);
    }
    for (const oldest of this.#names) {
      if (this.#names.size <= MAX_NAMES) break;
      this.#names.delete(oldest);
    }
  }

  /** Whether the request calls one of them. */
  includes({ method, params }: Request): boolean {
    return method === "tools/call" && this.#names.has(params?.name);
  }

  clear(): void {
    this.#names.clear();
  }
}
