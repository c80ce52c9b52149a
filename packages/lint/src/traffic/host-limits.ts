import type { Protocol } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { checkPortability, hosts } from "@mcp-schema/tools";
import { Field } from "../field.js";
import { bytesOf } from "../size.js";
import { Memory } from "../state/memory.js";
import { toolsIn } from "../tool-file.js";
import type { Finding, Position } from "../types.js";

export function isHostRule(id: string): boolean {
  return hosts.some((host) => String(id).startsWith(`host/${host}/`));
}

/** Holds the tools of one connection to the limits of the named hosts. */
export class HostLimits {
  readonly #hosts: readonly string[];
  readonly #serverInfoKey: string;
  readonly memory = new Memory();
  /** The tools on the pages of a listing so far, by name. A client that starts over adds none twice. */
  readonly #listed = this.memory.recent<unknown, unknown>();
  #serverName: string | undefined;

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
        message,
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
