import type { JsonValue } from "@mcp-schema/core";
import { canonical, isObject } from "@mcp-schema/core/internal";
import type { SchemaNode } from "../schema/node.js";
import type { Alternative } from "./alternative.js";
import { type Gap, noExamples, type Setting, settingGap } from "./gap.js";
import { show } from "./words.js";

/** The annotations that a model or a host acts on. `title` is left out, since libraries make it up from names. */
export const NOTES = ["description", "default", "format", "deprecated", "examples", "x-mcp-header"] as const;

export function noteOf({ source }: SchemaNode, keyword: string): JsonValue | undefined {
  return isObject(source) ? (source[keyword] as JsonValue | undefined) : undefined;
}

function settingOf({ nodes }: Alternative, keyword: string): (Setting & { value: string }) | undefined {
  for (const node of nodes) {
    const note = noteOf(node, keyword);
    if (note !== undefined)
      return { keyword, text: show(note), value: canonical(note), pointer: `${node.pointer}/${keyword}` };
  }
  return undefined;
}

export function* noteGaps(source: Alternative, target: Alternative): Generator<Gap> {
  // A nullable value's annotations may stand around the union or on its other member.
  if (source.kind === "null") return;
  for (const keyword of NOTES) {
    const [own, other] = [settingOf(source, keyword), settingOf(target, keyword)];
    if (own?.value === other?.value) continue;
    yield { ...settingGap(own, other, noExamples), weight: "remark" };
  }
}
