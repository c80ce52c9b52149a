import { keysOf } from "@mcp-schema/core/internal";
import type { Nodes } from "../schema/branches.js";
import { type Members, objectOf } from "../schema/members.js";
import { unusedName } from "./names.js";

/** The `$defs` of an adapted schema. */
export class Definitions {
  readonly #schemas = new Map<string, () => Members>();

  /** Gives the `$ref` to a definition that is named after `nodes`. `write` runs last, and may add others. */
  add(nodes: Nodes, write: () => Members): string {
    const names = new Set(nodes.map(({ pointer }) => keysOf(pointer).slice(1).at(-1) ?? "Arguments"));
    const wanted =
      [...names]
        .join("_or_")
        .replace(/[^\w.-]/g, "_")
        .slice(0, 64) || "_";
    // The size keeps the search short where many have one name.
    const name = unusedName(
      this.#schemas.has(`${wanted}_9`) ? `${wanted}_${this.#schemas.size}` : wanted,
      this.#schemas,
    );
    this.#schemas.set(name, write);
    return `#/$defs/${name}`;
  }

  write(): Members | undefined {
    const entries: [string, Members][] = [];
    for (const [name, write] of this.#schemas) entries.push([name, write()]);
    return entries.length > 0 ? objectOf(entries) : undefined;
  }
}
