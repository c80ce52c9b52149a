// Fits a tool's two schemas to a host.
import { UnusableSchemaError } from "../errors.js";
import { Budget } from "../schema/budget.js";
import { readSchema } from "../schema/graph.js";
import { type Members, merged } from "../schema/members.js";
import type { Report } from "./change.js";
import { Copier } from "./copy.js";
import { Definitions } from "./definitions.js";
import type { Form } from "./forms/form.js";
import type { HostRules } from "./host.js";
import { type Plan, Rewriter } from "./rewriter.js";
import type { Usable } from "./salvage.js";

const MAX_DEPTH = 64;
const ABOUT_ENUMS = ["too-many-enum-values", "too-many-characters"];

/** A step is about four characters written, so a schema can grow by a fixed amount and a small multiple of its size. */
function stepsFor(schema: unknown): number {
  return 20_000 + 4 * JSON.stringify(schema).length;
}

/** Tries to keep all that it can, then less and less, until the host's own checks find nothing. */
export function inputForm({ schema, validator }: Usable, host: HostRules, repair: boolean, report: Report): Form {
  const copies = host.takesCopies ? "all" : "nothing";
  let plan: Plan = { copies, depth: MAX_DEPTH, sharedDepth: Infinity, enumValues: Infinity, steps: stepsFor(schema) };
  for (;;) {
    const changes: Parameters<Report>[] = [];
    const rewriter = new Rewriter(host, validator, repair, (...change) => changes.push(change), plan);
    const { used } = rewriter;
    const form = withinSteps(() => rewriter.rootForm());
    const refusals = form && host.refusals({ inputSchema: form.schema });
    if (form && (refusals?.length === 0 || plan.depth === 0)) {
      for (const change of changes) report(...change);
      return form;
    }
    if (plan.copies !== "nothing") {
      plan = { ...plan, copies: plan.copies === "all" ? "below the root" : "nothing" };
    } else if (used.enumValues > 0 && refusals?.every(({ id }) => ABOUT_ENUMS.includes(id))) {
      plan = { ...plan, enumValues: Math.floor(used.enumValues * 0.8) };
    } else if (!form && used.sharedDepth > 0) {
      plan = { ...plan, sharedDepth: Math.floor(used.sharedDepth * (used.sharedDepth > 4 ? 0.5 : 0.75)) };
    } else {
      const depth = form && used.depth <= 16 ? used.depth - 1 : Math.floor(used.depth / 2);
      // With no level written out, there is only the root's text to write.
      plan = { ...plan, depth, steps: depth === 0 ? Infinity : plan.steps };
    }
  }
}

/** An output schema with the same meaning that the host takes, or undefined if there is none. */
export function outputSchemaFor(schema: unknown, host: HostRules): Members | undefined {
  try {
    const { root } = readSchema(schema, "/outputSchema");
    const definitions = new Definitions();
    const copier = new Copier(host, "output", definitions, new Budget(stepsFor(schema)));
    const outputSchema = withinSteps(() => merged(copier.copyRoot(root), { $defs: definitions.write() }));
    return host.refusals({ outputSchema }).length === 0 ? outputSchema : undefined;
  } catch (error) {
    if (error instanceof UnusableSchemaError) return undefined;
    throw error;
  }
}

function withinSteps<Result>(run: () => Result): Result | undefined {
  try {
    return run();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
