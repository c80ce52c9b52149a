import { type EmbeddedSchema, embeddedSchema } from "../embedded/embedded-schema.js";
import type { Line } from "../line.js";
import { type Check, type Faults, in2026, inBoth, type Rule } from "../rule.js";

function onSchemas(check: (schema: EmbeddedSchema, line: Line) => Faults): Record<string, Check> {
  const at =
    (...keys: string[]): Check =>
    (owner, line) =>
      keys.map((key) => {
        const schema = embeddedSchema(owner.get(key));
        return schema && check(schema, line);
      });
  return { Tool: at("inputSchema", "outputSchema"), ElicitRequestFormParams: at("requestedSchema") };
}

export const embeddedSchemaRules: readonly Rule[] = [
  {
    id: "embedded-schema-valid",
    level: "must",
    summary: "A tool's or form's schema is valid JSON Schema: 2020-12, or draft-07 if `$schema` says so.",
    sources: inBoth("basic/index#schema-validation"),
    on: onSchemas(({ invalid }) => invalid),
  },
  {
    id: "embedded-schema-refs-local",
    level: "should",
    summary: "A `$ref` leads somewhere in its own schema, since peers do not fetch others.",
    sources: in2026("basic/index#ref-resolution"),
    on: onSchemas(({ unresolved }) => unresolved),
  },
];

export const usableSchemaRule: Rule = {
  id: "embedded-schema-usable",
  level: "should",
  summary: "A schema can be evaluated offline and within bounds. Values go unchecked against one that cannot.",
  sources: inBoth("basic/index#implementation-requirements", "basic/index#composition-keyword-resource-use"),
  on: {
    ...onSchemas(({ unusable, unresolved }, { vocabulary }) => [
      unusable,
      vocabulary.revision === "2025-11-25" && unresolved,
    ]),
    message: (_, { unchecked }) => unchecked,
  },
};
