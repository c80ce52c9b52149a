import type { StandardJsonSchema } from "../standard-schema.js";

/**
 * Zod's and Valibot's words for leaving out what JSON Schema cannot say. A step such as `trim` then does not stop the
 * form, and a `Date` becomes a property without a type, which is refused at its pointer.
 */
const libraryOptions = { unrepresentable: "any", errorMode: "ignore" };

interface ArkTypeSchema {
  toJsonSchema(options: { fallback: object }): object;
}

/** The same schema, set to write the JSON Schema that suits a form. */
export function withFormConverter(schema: StandardJsonSchema): StandardJsonSchema {
  const standard: (StandardJsonSchema["~standard"] & { vendor?: string }) | undefined = schema?.["~standard"];
  if (!standard?.jsonSchema) return schema;
  const { vendor, jsonSchema } = standard;
  const input: typeof jsonSchema.input = (options) =>
    vendor === "arktype" && "toJsonSchema" in schema
      ? withArkTypeDefaults(schema as ArkTypeSchema)
      : jsonSchema.input({ ...options, ...{ libraryOptions } });
  return { "~standard": { jsonSchema: { ...jsonSchema, input } } };
}

/** ArkType's standard converter drops the defaults. Its own keeps them as they are, even a `Date`. */
function withArkTypeDefaults(schema: ArkTypeSchema): object {
  const fallback = { default: ({ base }: { base: object }) => base, defaultValue: () => undefined };
  return JSON.parse(JSON.stringify(schema.toJsonSchema({ fallback })));
}
