import { parseJson, stringify } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import { diffTools, type ToolChange, type ToolLike } from "@mcp-schema/tools";
import { format } from "jsonc-parser";
import type { Redactor } from "../connection/redactor.js";
import { replaceFile } from "../connection/replace-file.js";
import { describeToolChange } from "../diff/tool-changes.js";
import { type Item, spotOf, type Visit } from "./visit.js";

/** Writes a list result, indented so that a change shows in a review. */
export async function saveTools(path: string, items: readonly Item[], redactor: Redactor): Promise<void> {
  await replaceFile(path, `${indented(toolListOf(items, redactor))}\n`);
}

/** Reports each change that is not known to be compatible, and gives all changes. */
export function compareTools(
  visit: Visit,
  items: readonly Item[],
  baseline: readonly ToolLike[],
  redactor: Redactor,
): ToolChange[] {
  // The baseline has the secrets hidden, so these must too. A tool with no name is a finding already.
  const tools = valueAt(parseJson(toolListOf(items, redactor)), ["tools"]) as unknown[];
  const spots = new Map(tools.map((tool, index) => [valueAt(tool, ["name"]), items[index]]));
  const changes = diffTools(
    baseline,
    tools.filter((tool) => typeof valueAt(tool, ["name"]) === "string") as ToolLike[],
  );
  for (const change of changes) {
    if (change.verdict === "compatible") continue;
    const item = spots.get(change.tool);
    const spot = item
      ? { packet: item.packet, pointer: item.pointer + change.pointer }
      : spotOf(visit.listings.get("tools")?.firstPage ?? visit.opening);
    const [level, kind] =
      change.verdict === "breaking"
        ? (["must", "a breaking change"] as const)
        : (["should", "a change that may break callers"] as const);
    visit.report("tools-compatible", level, spot, `${kind} in ${describeToolChange(change)}`);
  }
  return changes;
}

function toolListOf(items: readonly Item[], redactor: Redactor): string {
  return redactor.hide(stringify({ tools: items.map(({ value }) => value) }));
}

/** `JSON.stringify` would round a big integer, and the library's `applyEdits` takes quadratic time. */
function indented(json: string): string {
  let text = "";
  let end = 0;
  for (const { offset, length, content } of format(json, undefined, { tabSize: 2, insertSpaces: true, eol: "\n" })) {
    text += json.slice(end, offset) + content;
    end = offset + length;
  }
  return text + json.slice(end);
}
