import type { Change, ChangeKind, Difference } from "@mcp-schema/bridge/internal";
import type { Colors } from "../output/text.js";

const KINDS: readonly ChangeKind[] = ["added", "removed", "changed"];

export function describeDifference(
  { from, to, methods, definitions }: Difference,
  only: string | undefined,
  colors: Colors,
): string {
  const lines: string[] = [];
  for (const kind of KINDS) {
    const changes = methods.filter(({ change }) => change === kind);
    if (changes.length > 0)
      lines.push(
        colors.bold(`Methods ${kind} (${changes.length})`),
        ...changes.flatMap((change) => linesOf(change, "  ", colors)),
        "",
      );
  }
  for (const kind of KINDS) {
    const changes = definitions.filter(({ change }) => change === kind);
    if (changes.length === 0) continue;
    lines.push(colors.bold(`Definitions ${kind} (${changes.length})`));
    for (const { fields, ...definition } of changes) {
      lines.push(...linesOf(definition, "  ", colors), ...fields.flatMap((field) => linesOf(field, "      ", colors)));
    }
    lines.push("");
  }
  if (lines.length === 0) return `No differences${only ? ` in ${only}` : ""} between ${from} and ${to}`;
  return [
    colors.bold(`${only ? `${only} and what it uses, from` : "From"} ${from} to ${to}`),
    "",
    ...lines.slice(0, -1),
  ].join("\n");
}

function linesOf({ name, change, before, after }: Change, indent: string, colors: Colors): string[] {
  const [sign, paint] = (
    { added: ["+", colors.green], removed: ["-", colors.red], changed: ["~", colors.yellow] } as const
  )[change];
  const head = indent + paint(`${sign} ${name || "(itself)"}`);
  const detail = [before, after].filter(Boolean).join(" → ");
  if (before && after && detail.length > 80) return [head, `${indent}    was ${before}`, `${indent}    now ${after}`];
  return [detail ? `${head}: ${detail}` : head];
}
