import { type CompiledTemplate, compileTemplate, UnusableSchemaError } from "@mcp-schema/tools";
import { cached, mismatchesOf, tryCompile } from "../embedded-schema.js";
import { type Fault, type Field, show } from "../field.js";
import type { Line } from "../line.js";
import { each, type Rule } from "../rule.js";
import type { Listing } from "../state/listing.js";
import { goingBy, listedFor } from "./listed.js";
import { isTurnedAway } from "./refusal.js";
import { failed } from "./tools.js";

const maxNamedArguments = 3;
/** Matching takes time in proportion to the URI's length times the template's. This bounds the sum for one URI. */
const maxMatchingSteps = 2_000_000;
const compiledTemplates = new WeakMap<Field, CompiledTemplate | UnusableSchemaError>();

/** Whether an error may be about what the request names or passes. Servers use many codes for that. */
function hasNoOtherCause(line: Line): boolean {
  const { errorCode = 0, protocol, request, status } = line;
  if (isTurnedAway(status) || request?.earned.has(errorCode)) return false;
  const isGeneral = line.isError("invalidParams") || line.isError("internal") || line.isError("resourceNotFound");
  return isGeneral || !Object.values(protocol.errorCodes).includes(errorCode);
}

function refusedArguments(refusal: Field, line: Line): Fault | false | undefined {
  const { origin } = line;
  if (!origin) return undefined;
  const args = origin.params.get("arguments");
  const schema = listedFor(origin)?.get("inputSchema");
  const isQuoted = origin.broke.has("tool-argument-not-text");
  const problems = mismatchesOf(args, schema, line, { formats: true, noteAt: refusal })
    .filter(({ at }) => !isQuoted || at.string === undefined)
    .map(({ at, problem }) => `${show(at.pointer.slice(origin.params.pointer.length))}: ${problem}`);
  if (problems.length === 0) return undefined;
  const named = problems.slice(0, maxNamedArguments).join("; ");
  const more = problems.length > maxNamedArguments ? "; and more" : "";
  const advice = "Correct the call, or the schema if the tool is meant to take this";
  return goingBy(
    origin.listing,
    refusal.fault(`the refused call breaks the "inputSchema" (${named}${more}). ${advice}`),
  );
}

function templateFor(uri: string, listing: Listing | undefined): string | undefined {
  let steps = 0;
  for (const item of listing?.items.values() ?? []) {
    const text = item.get("uriTemplate").string ?? "";
    steps += (text.length + 1) * (uri.length + 1);
    if (steps > maxMatchingSteps) break;
    const template = cached(compiledTemplates, item, () => tryCompile(() => compileTemplate(text)));
    if (!(template instanceof UnusableSchemaError) && template.match(uri)) return text;
  }
  return undefined;
}

/** Rules that explain a refused request from the listings, since the server's message often names no cause. */
export const refusalAdvice: readonly Rule[] = [
  {
    id: "tool-refused-arguments",
    level: "should",
    summary: "A call's arguments fit the tool's `inputSchema`. Where a refused call's do not, this names them.",
    source: "server/tools#error-handling",
    on: {
      CallToolResult: (result, line) => failed(result) && refusedArguments(result, line),
      error: (error, line) =>
        line.origin?.method === "tools/call" && hasNoOtherCause(line) && refusedArguments(error, line),
    },
  },
  {
    id: "refused-uri-fits-template",
    level: "should",
    summary: "A server recognises every expansion of a template that it lists, with any of its query variables.",
    source: "server/resources#resource-templates",
    on: each(["error resources/read", "error resources/subscribe"], (error, line, { session }) => {
      const uri = line.request?.params.get("uri").string;
      if (uri === undefined || !hasNoOtherCause(line)) return undefined;
      const template = templateFor(uri, session.templates.latest);
      if (template === undefined) return undefined;
      const advice =
        "if the resource exists, see that the server's matching takes percent-encoding, and query variables that are left out or in another order";
      return error.fault(`the refused URI ${show(uri)} fits the listed template ${show(template)}; ${advice}`);
    }),
  },
];
