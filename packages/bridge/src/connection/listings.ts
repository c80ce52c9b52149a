import { isObject, valueAt } from "@mcp-schema/core/internal";
import { type Fields, patched, type Request } from "./message.js";
import type { Outbox } from "./outbox.js";

interface ListedTool extends Fields {
  readonly name: string;
}

const MAX_NAMES = 10_000;

function toolsIn({ tools }: Fields): readonly ListedTool[] {
  return Array.isArray(tools) ? tools : [];
}

export function taskSupportOf(tool: ListedTool): unknown {
  return valueAt(tool, ["execution", "taskSupport"]);
}

/** A tool listing with no offer to run a tool as a task. */
export function withoutTaskSupport(listing: Fields, outbox: Outbox): Fields {
  const tools = toolsIn(listing);
  if (tools.every((tool) => taskSupportOf(tool) === undefined)) return listing;
  const direct = tools.map((tool, index) => {
    const taskSupport = taskSupportOf(tool);
    if (taskSupport !== "optional" && taskSupport !== "required") return tool;
    outbox.drop("loss", "tasks cannot cross", `/result/tools/${index}/execution`);
    return patched(tool, { execution: undefined });
  });
  return patched(listing, { tools: direct });
}

/** Remembers which of the listed tools pass a test. Past a limit it forgets those that were listed longest ago. */
export class ToolNames {
  readonly #names = new Set<unknown>();

  constructor(private readonly isNoted: (tool: ListedTool) => boolean) {}

  note(listing: Fields): void {
    for (const tool of toolsIn(listing).filter(isObject)) {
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
