import { isKnownFormat } from "../schema/formats.js";
import type { Alternative } from "./alternative.js";
import { keywordOf, textOf } from "./digits.js";
import { type Gap, noExamples, type Setting, settingGap } from "./gap.js";
import { show } from "./words.js";

/** The annotations that a model or a host acts on. `title` is left out, since libraries make it up from names. */
export const NOTES = ["description", "default", "format", "deprecated", "examples", "x-mcp-header"] as const;

function settingOf({ nodes }: Alternative, keyword: string): (Setting & { value: string }) | undefined {
  for (const node of nodes) {
    const note = keywordOf(node, keyword);
    if (note !== undefined)
      return { keyword, text: show(note), value: textOf(note), pointer: `${node.pointer}/${keyword}` };
  }
  return undefined;
}

export function* noteGaps(source: Alternative, target: Alternative): Generator<Gap> {
  // A nullable value's annotations may stand around the union or on its other member.
  if (source.kind === "null") return;
  for (const keyword of NOTES) {
    const [own, other] = [settingOf(source, keyword), settingOf(target, keyword)];
    if (own?.value === other?.value) continue;
    const gap = settingGap(own, other, noExamples);
    const mayRefuse = keyword === "format" && hasFormatAlone(source, target);
    yield mayRefuse ? { ...gap, doubt: "a peer that asserts formats may refuse more" } : { ...gap, weight: "remark" };
  }
}

/** Where a pattern comes with a format, as from Zod, the pattern is the rule, and is compared exactly. */
function hasFormatAlone(source: Alternative, { kind, nodes }: Alternative): boolean {
  const earlier = new Set([undefined, ...source.nodes.map(({ assertions }) => assertions.pattern)]);
  const hasPattern = nodes.some(({ assertions }) => !earlier.has(assertions.pattern));
  return kind === "string" && !hasPattern && nodes.some((node) => isKnownFormat(keywordOf(node, "format")));
}
