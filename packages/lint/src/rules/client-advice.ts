import { isKnownFormat } from "@mcp-schema/tools";
import { mismatchesOf, subschemasOf } from "../embedded-schema.js";
import { type Field, repeats } from "../field.js";
import type { Rule } from "../rule.js";
import { listedFor } from "./listed.js";
import { againstListing, failed } from "./tools.js";

const source = "server/tools#output-schema";

/** What ajv-formats, which the official TypeScript SDK uses, knows besides the formats of `isKnownFormat`. */
const otherAjvFormats = [
  ...["iso-time", "iso-date-time", "uri-template", "url", "regex"],
  ...["json-pointer", "json-pointer-uri-fragment", "relative-json-pointer"],
  ...["byte", "int32", "int64", "float", "double", "password", "binary"],
];

/** The first use of each format that Ajv does not know. */
function unknownFormats(root: Field): Field[] {
  const schemas = [root];
  for (const schema of schemas) for (const [subschema] of subschemasOf(schema)) schemas.push(subschema);
  const unknown = schemas
    .map((schema) => schema.get("format"))
    .filter(({ string: name }) => name !== undefined && !otherAjvFormats.includes(name) && !isKnownFormat(name));
  const repeated = new Set(repeats(unknown));
  return unknown.filter((format) => !repeated.has(format));
}

/** Warnings about legal traffic that fails in the official TypeScript client. */
export const clientAdvice: readonly Rule[] = [
  {
    id: "tool-output-matches-format",
    level: "should",
    summary: "`structuredContent` keeps to each `format` of the `outputSchema`, which the TypeScript client enforces.",
    source,
    on: againstListing((result, line) => {
      const content = result.get("structuredContent");
      if (!content.exists || failed(result) || line.broke.has("tool-output-matches-schema")) return undefined;
      const [mismatch] = mismatchesOf(content, listedFor(line.origin)?.get("outputSchema"), line, { formats: true });
      const effect =
        "the official TypeScript client checks formats and fails the call, so write the value in its format";
      return mismatch?.at.fault(`this breaks a "format" of the "outputSchema": ${mismatch.problem}; ${effect}`);
    }),
  },
  {
    id: "tool-format-known",
    level: "should",
    summary: "A tool's schemas name only formats that Ajv knows; the TypeScript SDK prints a warning for any other.",
    source: "basic/index#json-schema-usage",
    on: {
      Tool: (tool) =>
        Object.entries({
          inputSchema: "a host that checks arguments with Ajv",
          outputSchema: "the official TypeScript client",
        }).map(([key, reader]) =>
          unknownFormats(tool.get(key)).map((format) =>
            format.fault(
              `${reader} ignores the unknown format ${format.shown}, and prints a warning for each use; in its place, state the limits with "minimum", "maximum" or "pattern"`,
            ),
          ),
        ),
    },
  },
  {
    id: "tool-error-structured-content",
    level: "should",
    summary: "An error has no `structuredContent` that breaks the `outputSchema`; the TypeScript client 1.x checks it.",
    source,
    on: againstListing((result, line) => {
      const content = result.get("structuredContent");
      if (!content.exists || !failed(result)) return undefined;
      const [mismatch] = mismatchesOf(content, listedFor(line.origin)?.get("outputSchema"), line, { formats: true });
      return (
        mismatch &&
        content.fault(
          'the official TypeScript client 1.x holds "structuredContent" to the "outputSchema" even with "isError", and shows that mismatch in place of the real error; move the details to "content"',
        )
      );
    }),
  },
];
