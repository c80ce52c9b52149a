import { type JsonObject, quote } from "@mcp-schema/core";
import { headerParametersIn } from "@mcp-schema/core/http";
import { isEqual, valueAt } from "@mcp-schema/core/internal";
import {
  type AdaptedTools,
  adaptTools,
  type Checked,
  compileTool,
  type Host,
  type ToolContract,
  type ToolLike,
  UnusableSchemaError,
} from "@mcp-schema/tools";
import type { ProxyOptions } from "./options.js";

export interface ToolOptions extends Pick<ProxyOptions, "host" | "repair"> {
  /** Whether calls go over HTTP with some of their arguments repeated in headers. */
  readonly needsHeaders: boolean;
}

/** The server's tools as last listed, and the form in which the host sees them. */
export class ToolCatalog {
  readonly #tools = new Map<unknown, ToolLike>();
  readonly #contracts = new WeakMap<ToolLike, ToolContract | undefined>();
  /** With `host`: all of `#tools`, in their order. */
  #adapted: AdaptedTools | undefined;

  constructor(
    private readonly options: ToolOptions,
    private readonly note: (text: string) => void,
  ) {}

  /** With `isFirstPage`, the tools of earlier listings are forgotten. */
  learn(listed: readonly unknown[], isFirstPage: boolean): void {
    const named = listed.filter((tool): tool is ToolLike => typeof valueAt(tool, ["name"]) === "string");
    const isKnown = named.every((tool) => isEqual(tool, this.#tools.get(tool.name)));
    if (isKnown && (!isFirstPage || named.length === this.#tools.size)) return;
    if (isFirstPage) this.#tools.clear();
    for (const tool of named) this.#tools.set(tool.name, tool);
    if (this.options.host) this.#adapt(this.options.host);
  }

  /** Takes a page that `learn` has seen. */
  toHost(listed: readonly unknown[]): unknown[] {
    const adapted = new Map([...this.#tools.keys()].map((name, index) => [name, this.#adapted?.tools[index]]));
    return listed.filter((tool) => this.#isCallable(tool)).map((tool) => adapted.get(valueAt(tool, ["name"])) ?? tool);
  }

  /** The params to replace in a call. Undefined if no listing has shown the tool. */
  toServer({ name, arguments: args }: JsonObject): Checked<object> | undefined {
    if (this.#adapted) {
      const isListed = this.#adapted.tools.some((tool) => tool.name === name);
      return isListed ? this.#adapted.fromModel({ name: name as string, arguments: args }) : undefined;
    }
    const tool = this.#tools.get(name);
    const repaired = tool && this.#contractOf(tool)?.repairArguments(args);
    if (!tool || repaired?.error) return repaired;
    for (const { pointer, message } of repaired?.changes ?? [])
      this.note(`mended /params/arguments${pointer}: ${message}`);
    return { ok: true, value: repaired?.changes.length ? { arguments: repaired.value } : {} };
  }

  #adapt(host: Host): void {
    this.#adapted = adaptTools([...this.#tools.values()], { host, repair: this.options.repair });
    const { changes } = this.#adapted;
    this.note(`adapted ${new Set(changes.map(({ tool }) => tool)).size} of ${this.#tools.size} tools for ${host}`);
    for (const { tool, pointer, kind, message } of changes) {
      if (kind === "lost" || kind === "unusable") this.note(`the tool ${quote(tool)}: ${pointer}: ${message}`);
    }
  }

  /** Undefined if the tool's schema cannot be used. Its calls then go on as they are. */
  #contractOf(tool: ToolLike): ToolContract | undefined {
    try {
      if (!this.#contracts.has(tool)) this.#contracts.set(tool, compileTool({ ...tool, outputSchema: undefined }));
    } catch (error) {
      if (!(error instanceof UnusableSchemaError)) throw error;
      this.#contracts.set(tool, undefined);
    }
    return this.#contracts.get(tool);
  }

  /** The specification has an HTTP client leave out a tool with an invalid `x-mcp-header`. */
  #isCallable(tool: unknown): boolean {
    const [problem] = this.options.needsHeaders ? headerParametersIn(valueAt(tool, ["inputSchema"])).problems : [];
    const name = JSON.stringify(valueAt(tool, ["name"]));
    if (problem) this.note(`left out the tool ${name}: ${problem.pointer}: ${problem.message}`);
    return !problem;
  }
}
