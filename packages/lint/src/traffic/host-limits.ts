import { valueAt } from "@mcp-schema/core/internal";
import { checkPortability, hosts } from "@mcp-schema/tools";
import { toolsIn } from "../tool-file.js";
import type { Finding, Position } from "../types.js";

/** Far past any host's limit, so that a listing without end fills no memory. */
const MAX_NAMES = 10_000;

export function isHostRule(id: string): boolean {
  return hosts.some((host) => String(id).startsWith(`host/${host}/`));
}

/** Holds the tools of one connection to the limits of the named hosts. */
export class HostLimits {
  readonly #hosts: readonly string[];
  /** The names on the pages of a listing so far. A client that starts over adds none twice. */
  readonly #listed = new Set<unknown>();

  constructor(hosts: readonly string[] = []) {
    this.#hosts = hosts;
  }

  /** A tool that a host refuses is an error, and one that it alters a warning. */
  findingsOf(value: unknown, position: Position): Finding[] {
    const kept = this.#hosts.length > 0 ? toolsIn(value) : undefined;
    if (!kept) return [];
    const tools = kept.map(({ tool }) => tool);
    const options = { hosts: this.#hosts };
    const findings = [
      ...checkPortability(this.#wholeList(tools, value), options).filter(({ index }) => index === undefined),
      ...checkPortability(tools, options).filter(({ index }) => index !== undefined),
    ];
    const list = kept[0]?.pointer.replace(/\/\d+$/, "") ?? "";
    return findings.map(
      ({ host, id, level, index, pointer, message, source }): Finding => ({
        rule: `host/${host}/${id}`,
        level: level === "refused" ? "must" : "should",
        index: position.index,
        pointer: index === undefined ? list : `${kept[index]?.pointer}${pointer}`,
        message,
        link: source,
        ...(position.mark !== undefined && { mark: position.mark }),
      }),
    );
  }

  /** Stands for the list that a limit on the number of tools applies to: on a last page, that of all pages. */
  #wholeList(page: readonly unknown[], message: unknown): unknown[] {
    for (const tool of page) if (this.#listed.size < MAX_NAMES) this.#listed.add(valueAt(tool, ["name"]));
    const isLast = !(valueAt(message, ["result", "nextCursor"]) ?? valueAt(message, ["nextCursor"]));
    const length = Math.max(page.length, isLast ? this.#listed.size : 0);
    if (isLast) this.#listed.clear();
    return Array.from({ length });
  }
}
