import type { Revision } from "@mcp-schema/all";
import { locate, type Place, type Source } from "../input/source.js";
import type { Problem } from "../problem.js";

export type FormatName = "text" | "json";

export interface Finding extends Problem {
  readonly file: string;
  readonly place: Place;
}

/** What came of one input. */
export interface Outcome {
  readonly file: string;
  revision?: Revision | undefined;
  checked: number;
  errors: number;
  warnings: number;
  /** Why the input could not be checked. */
  failure?: string;
}

/** Turns a run into text, piece by piece. */
export interface Format {
  finding(finding: Finding): string;
  endOfFile(): string;
  summary(outcomes: readonly Outcome[]): string;
}

/** Places and formats problems, and counts them in `outcome`. */
export function report(problems: readonly Problem[], outcome: Outcome, format: Format): string {
  const bySource = new Map<Source, Problem[]>();
  for (const problem of problems) {
    outcome[problem.level === "must" ? "errors" : "warnings"]++;
    const group = bySource.get(problem.source) ?? [];
    bySource.set(problem.source, group);
    group.push(problem);
  }
  let text = "";
  for (const [source, group] of bySource) {
    const targets = group.map((problem) => problem.at);
    locate(source, targets).forEach((place, index) => {
      text += format.finding({ ...(group[index] as Problem), file: outcome.file, place });
    });
  }
  return text;
}

export function totalOf(outcomes: readonly Outcome[]): Pick<Outcome, "checked" | "errors" | "warnings"> {
  const sum = (key: "checked" | "errors" | "warnings"): number => outcomes.reduce((n, outcome) => n + outcome[key], 0);
  return { checked: sum("checked"), errors: sum("errors"), warnings: sum("warnings") };
}
