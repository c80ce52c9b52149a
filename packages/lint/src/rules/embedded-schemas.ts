import type { SchemaFault } from "@mcp-schema/tools";
import { schemaFaults } from "../embedded-schema.js";
import type { Line } from "../line.js";
import type { Check, Rule } from "../rule.js";

/** Reports the faults of these kinds in each schema that a message carries. */
function onSchemas(kinds: (line: Line) => readonly SchemaFault["kind"][]): Record<string, Check> {
  const at =
    (...keys: string[]): Check =>
    (owner, line) =>
      keys.flatMap((key) => kinds(line).map((kind) => schemaFaults(owner.get(key), kind, line)));
  return { Tool: at("inputSchema", "outputSchema"), ElicitRequestFormParams: at("requestedSchema") };
}

export const embeddedSchemaRules: readonly Rule[] = [
  {
    id: "embedded-schema-valid",
    level: "must",
    summary: "A tool's or form's schema is valid JSON Schema: 2020-12, or draft-07 if `$schema` says so.",
    source: "basic/index#schema-validation",
    on: onSchemas(() => ["invalid"]),
  },
  {
    id: "embedded-schema-refs-local",
    level: "should",
    summary: "A `$ref` leads somewhere in its own schema, since peers do not fetch others.",
    source: "basic/index#ref-resolution",
    needs: "anyStructuredContent",
    on: onSchemas(() => ["unresolved"]),
  },
];

export const usableSchemaRule: Rule = {
  id: "embedded-schema-usable",
  level: "should",
  summary: "A schema can be evaluated offline and within bounds. Values go unchecked against what cannot.",
  source: ({ anyStructuredContent }) =>
    anyStructuredContent ? "basic/index#composition-keyword-resource-use" : "basic/index#implementation-requirements",
  on: {
    ...onSchemas(({ traits }) => (traits.anyStructuredContent ? ["unsupported"] : ["unsupported", "unresolved"])),
    // Several rules may have tried the same value.
    message: (_, { unchecked }) => [...new Map(unchecked.map((note) => [note.pointer + note.message, note])).values()],
  },
};
