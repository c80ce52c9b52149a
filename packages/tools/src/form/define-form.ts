import { isObject } from "@mcp-schema/core/internal";
import { outcome } from "../compile-tool.js";
import { readSchema } from "../schema/graph.js";
import { Validator } from "../schema/validator.js";
import { checkWith, type StandardJsonSchema, toJsonSchema } from "../standard-schema.js";
import type { CompiledForm } from "./compile-form.js";
import { type RequestedSchema, toRequestedSchema } from "./field.js";
import { withFormConverter } from "./libraries.js";
import { readFields } from "./read-fields.js";

export interface DefinedForm<Answer> extends Omit<CompiledForm<Answer>, "unchecked"> {
  /** Plain data for the `params` of an `elicitation/create` of any revision. */
  readonly requestedSchema: RequestedSchema;
}

/**
 * Makes a form from a library's schema. `checkAnswer` gives that library's value, with defaults and transforms.
 * Throws `UnusableSchemaError` for a property that no form can hold.
 */
export function defineForm<Answer>(schema: StandardJsonSchema<Answer>): DefinedForm<Answer> {
  const original = toJsonSchema(withFormConverter(schema), "input", "a form's schema");
  const fields = readFields(readSchema(original).root);
  const requestedSchema = toRequestedSchema(fields);
  // The form words issues better for a person than the library's patterns do. The library checks the rest, if it can.
  const validator = new Validator(schema["~standard"].validate ? requestedSchema : original, { formats: true });
  return {
    fields,
    requestedSchema,
    checkAnswer(content = {}) {
      const ourIssues = () => validator.check(content).issues;
      // Some libraries take a list for an object.
      return isObject(content) ? checkWith(schema, content, ourIssues) : outcome(content as Answer, ourIssues());
    },
  };
}
