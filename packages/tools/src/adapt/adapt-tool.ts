import { copyJson, type Issue, JsonError, type JsonObject, ValidationError } from "@mcp-schema/core";
import { isObject, pointerTo, shallowCopy } from "@mcp-schema/core/internal";
import { type Checked, outcome } from "../compile-tool.js";
import { repair as repairArguments } from "../repair/repair.js";
import { entriesOf, type Members, merged, objectOf } from "../schema/members.js";
import { type CompileOptions, jsonIssue } from "../schema/validator.js";
import type { Report } from "./change.js";
import { Misfit, plain } from "./forms/form.js";
import { parseText } from "./forms/text.js";
import type { HostRules } from "./host.js";
import { asWritten } from "./issues.js";
import { salvage } from "./salvage.js";
import { inputForm, outputSchemaFor } from "./schemas.js";

export interface ToolOptions extends Pick<CompileOptions, "trusted"> {
  /** Lets `fromModel` mend arguments as `repairArguments` does. Default `false`. */
  readonly repair?: boolean | undefined;
}

export interface Adapter {
  /** Still under the server's name for it. */
  readonly tool: Members;
  toModel(args: unknown): JsonObject;
  fromModel(args: unknown): Checked<JsonObject>;
}

export function adaptTool(given: unknown, host: HostRules, options: ToolOptions, report: Report): Adapter {
  const { trusted, repair = false } = options;
  const fields = isObject(given) ? shallowCopy(given) : {};
  const usable = salvage(fields.inputSchema, { trusted }, report);
  let tool = plainCopy(merged(fields, { inputSchema: usable.schema }), report);

  const refusals = host.refusals(merged(tool, { name: undefined }));
  for (const { pointer, problem } of refusals) report(pointer, "rewritten", `${problem}, which ${host.name} refuses`);
  const refuses = (field: string): boolean => refusals.some(({ pointer }) => pointer.startsWith(`/${field}`));
  const form = refuses("inputSchema") ? inputForm(usable, host, repair, report) : plain(tool.inputSchema as Members);
  if (refuses("inputSchema")) tool = merged(tool, { inputSchema: copyJson(form.schema) });
  if (refuses("description")) tool = merged(tool, { description: undefined });
  if (refuses("outputSchema")) {
    tool = merged(tool, { outputSchema: outputSchemaFor(tool.outputSchema, host) });
    if (!tool.outputSchema)
      report("/outputSchema", "unusable", "the output schema cannot be rewritten, so it is left out");
  }

  const issuesOf = (value: unknown): readonly Issue[] =>
    isObject(value)
      ? usable.validator.check(value).issues
      : [{ pointer: "", code: "wrong_type", message: "expected an object" }];
  const check = (value: unknown): Checked<JsonObject> =>
    repair ? repairArguments(usable.validator, value, issuesOf) : outcome(value as JsonObject, issuesOf(value));
  return {
    tool,
    toModel(args = {}) {
      const value = copyJson(args);
      return (isObject(value) ? form.toModel(value) : value) as JsonObject;
    },
    fromModel(args) {
      try {
        // Some models send no text at all for a tool without parameters.
        const written = typeof args === "string" ? parseText(args.trim() || "{}") : copyJson(args ?? {});
        const checked = check(form.isPlain ? written : form.fromModel(written));
        return checked.ok ? checked : refused(checked.error.issues.map((issue) => asWritten(issue, form, written)));
      } catch (error) {
        if (error instanceof JsonError) return refused([jsonIssue(error)]);
        if (!(error instanceof Misfit)) throw error;
        return refused([{ pointer: pointerTo(error.path), code: error.code, message: error.message }]);
      }
    },
  };
}

function refused(issues: readonly Issue[]): Checked<never> {
  return { ok: false, error: new ValidationError(issues) };
}

/** Leaves out a field that is no JSON. */
function plainCopy(tool: Members, report: Report): Members {
  const copy = ([field, value]: [string, unknown]): [string, unknown] => {
    try {
      return [field, value === undefined || typeof value === "bigint" ? value : copyJson(value)];
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      report(pointerTo([field]), "unusable", `${error.message}, so the field is left out`);
      return [field, undefined];
    }
  };
  return objectOf(entriesOf(tool).map(copy));
}
