import { stringify } from "@mcp-schema/core";
import { isCredentialParameter } from "@mcp-schema/lint/internal";
import type { ToolChange, Verdict, Witness } from "@mcp-schema/tools";
import { type Colors, counted, formatNumber, printable, shorten } from "../output/text.js";

const MAX_WITNESS_LENGTH = 300;

/** In the order of printing, so that what needs attention ends up next to the summary. */
const SECTIONS = [
  { verdict: "compatible", title: "Compatible", color: "green" },
  { verdict: "unknown", title: "Unknown: check these yourself", color: "yellow" },
  { verdict: "breaking", title: "Breaking", color: "red" },
] as const;

export function countVerdicts(changes: readonly ToolChange[]): Record<Verdict, number> {
  const counts = { breaking: 0, unknown: 0, compatible: 0 };
  for (const { verdict } of changes) counts[verdict]++;
  return counts;
}

export function describeUndecided(count: number): string {
  return `cannot tell whether ${counted(count, "change")} would break callers`;
}

/** The changes by verdict and tool, then a summary, with no final line break. */
export function describeToolChanges(changes: readonly ToolChange[], colors: Colors): string {
  if (changes.length === 0) return "No changes to the tools";
  const blocks: string[] = [];
  const totals: string[] = [];
  for (const { verdict, title, color } of SECTIONS) {
    const section = changes.filter((change) => change.verdict === verdict);
    if (section.length === 0) continue;
    const lines = section.flatMap(({ tool, message, witness }, index) => [
      ...(tool === section[index - 1]?.tool ? [] : [`  ${colors.bold(printable(tool))}`]),
      `    ${printable(message)}`,
      ...(witness ? [`      ${colors.dim(describeWitness(witness))}`] : []),
    ]);
    blocks.push([colors.bold(colors[color](`${title} (${section.length})`)), ...lines].join("\n"));
    totals.unshift(colors[color](`${formatNumber(section.length)} ${verdict}`));
  }
  return [...blocks, `${colors.bold(counted(changes.length, "change"))}: ${totals.join(", ")}`].join("\n\n");
}

/** One change as one plain line. */
export function describeToolChange({ tool, message, witness }: ToolChange): string {
  return printable(`${tool}, ${maskable(message)}${witness ? `; ${describeWitness(witness)}` : ""}`);
}

/** After "arguments.api_key: ", the masker would take the words of the change for the key. */
export function maskable(message: string): string {
  return message.replace(/^\S*?([\w-]+): /, (lead, name) =>
    isCredentialParameter(name) ? `${lead.slice(0, -2)}, ` : lead,
  );
}

function describeWitness(witness: Witness): string {
  const [lead, value] =
    "arguments" in witness
      ? ["was valid, now refused", witness.arguments]
      : ["now valid, was refused", witness.structuredContent];
  return `${lead}: ${printable(shorten(stringify(value), MAX_WITNESS_LENGTH))}`;
}
