import type { Protocol } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { checkPortability, hosts } from "@mcp-schema/tools";
import { Field } from "../field.js";
import { bytesOf, keyOf } from "../size.js";
import { Memory } from "../state/memory.js";
import { toolsIn } from "../tool-file.js";
import type { Finding, Position } from "../types.js";
import { formatNumber } from "../words.js";

export function isHostRule(id: string): boolean {
  return hosts.some((host) => String(id).startsWith(`host/${host}/`));
}

/** An MCP tool cannot say that it is strict, so the proxy offers only Anthropic's plain form. */
function wayOut(host: string): string {
  return `If the server is not yours, run it under \`mcp-schema proxy --host ${host.replace("anthropic-strict", "anthropic")}\``;
}

/** Counts the tools that each host would refuse, for a user who has named no host. */
export class HostRefusals {
  readonly #names = new Set<unknown>();
  readonly #counts = new Map<string, number>();

  /** A tool that is listed again counts once. */
  add(tools: readonly unknown[]): this {
    const fresh = tools.filter((tool) => this.#names.size < this.#names.add(keyOf(valueAt(tool, ["name"]))).size);
    const refusals = checkPortability(fresh).filter(({ level, index }) => level === "refused" && index !== undefined);
    for (const host of hosts) {
      const { size } = new Set(refusals.filter((each) => each.host === host).map(({ index }) => index));
      if (size > 0) this.#counts.set(host, (this.#counts.get(host) ?? 0) + size);
    }
    return this;
  }

  /** Undefined if every host takes every tool. */
  get sentence(): string | undefined {
    const counts = [...this.#counts].map(([host, count]) => `${host} ${formatNumber(count)}`).join(", ");
    if (!counts) return undefined;
    return `tools that a host would refuse, out of ${formatNumber(this.#names.size)}: ${counts}; --host <name> says why`;
  }
}

/** Holds the tools of one connection to the limits of the named hosts. */
export class HostLimits {
  readonly #hosts: readonly string[];
  readonly #serverInfoKey: string;
  readonly memory = new Memory();
  /** The tools on the pages of a listing so far, by name. A client that starts over adds none twice. */
  readonly #listed = this.memory.recent<unknown, unknown>();
  #serverName: string | undefined;
  /** Whether any tools were held to the limits. */
  hasTools = false;

  constructor({ metaKeys }: Protocol, hosts: readonly string[] = []) {
    this.#hosts = hosts;
    this.#serverInfoKey = `${metaKeys.serverInfo}`;
  }

  /** A tool that a host refuses is an error, and one that it alters a warning. */
  findingsOf(value: unknown, position: Position): Finding[] {
    if (this.#hosts.length === 0) return [];
    const result = new Field(valueAt(value, ["result"]) ?? value);
    const serverInfo = result.has("serverInfo") ? result.get("serverInfo") : result.at(["_meta", this.#serverInfoKey]);
    this.#serverName = serverInfo.get("name").string ?? this.#serverName;
    const kept = toolsIn(value);
    if (!kept) return [];
    this.hasTools = true;
    const tools = kept.map(({ tool }) => tool);
    const options = { hosts: this.#hosts, ...(this.#serverName && { serverName: this.#serverName }) };
    const findings = [
      ...checkPortability(this.#wholeList(tools, result), options).filter(({ index }) => index === undefined),
      ...checkPortability(tools, options).filter(({ index }) => index !== undefined),
    ];
    const list = kept[0]?.pointer.replace(/\/\d+$/, "") ?? "";
    return findings.map(
      ({ host, id, level, index, pointer, message, source }): Finding => ({
        rule: `host/${host}/${id}`,
        level: level === "refused" ? "must" : "should",
        index: position.index,
        pointer: index === undefined ? list : `${kept[index]?.pointer}${pointer}`,
        message: index === undefined ? message : `${message}. ${wayOut(host)}`,
        link: source,
        ...(position.mark !== undefined && { mark: position.mark }),
      }),
    );
  }

  /** The list that a limit on all tools together applies to: on a last page, that of all pages. */
  #wholeList(page: readonly unknown[], result: Field): readonly unknown[] {
    for (const tool of page) this.#listed.set(valueAt(tool, ["name"]) ?? "", tool, bytesOf(tool));
    if (result.get("nextCursor").string !== undefined) return page;
    const all = this.#listed.values();
    this.#listed.forgetAll();
    return all.length > page.length ? all : page;
  }
}
