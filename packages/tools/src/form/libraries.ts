import type { StandardJsonSchema } from "../standard-schema.js";

/**
 * Zod's and Valibot's words for leaving out what JSON Schema cannot say. A step such as `trim` then does not stop the
 * form, and a `Date` becomes a property without a type, which is refused at its pointer.
 */
const libraryOptions = { unrepresentable: "any", errorMode: "ignore" };

interface ArkTypeSchema {
  toJsonSchema(options: { fallback(context: { base: object }): object }): object;
}

/** The same schema, set to write the JSON Schema that suits a form. */
export function withFormConverter(schema: StandardJsonSchema): StandardJsonSchema {
  const standard: (StandardJsonSchema["~standard"] & { vendor?: string }) | undefined = schema?.["~standard"];
  if (!standard?.jsonSchema) return schema;
  const { vendor, jsonSchema } = standard;
  const input: typeof jsonSchema.input = (options) =>
    // ArkType's standard converter drops the defaults.
    vendor === "arktype" && "toJsonSchema" in schema
      ? (schema as ArkTypeSchema).toJsonSchema({ fallback: ({ base }) => base })
      : jsonSchema.input({ ...options, ...{ libraryOptions } });
  return { "~standard": { jsonSchema: { ...jsonSchema, input } } };
}
