import { isObject } from "@mcp-schema/core/internal";
import { outcome } from "../compile-tool.js";
import { Validator } from "../schema/validator.js";
import { checkWith, type StandardJsonSchema, toJsonSchema } from "../standard-schema.js";
import type { CompiledForm } from "./compile-form.js";
import { type RequestedSchema, toRequestedSchema } from "./field.js";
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
  // The schema is the program's own.
  const validator = new Validator(toJsonSchema(schema, "input", "a form's schema"), { formats: true, trusted: true });
  const fields = readFields(validator.root);
  return {
    fields,
    requestedSchema: toRequestedSchema(fields),
    checkAnswer(content = {}) {
      const ourIssues = () => validator.check(content).issues;
      // Some libraries take a list for an object.
      return isObject(content) ? checkWith(schema, content, ourIssues) : outcome(content as Answer, ourIssues());
    },
  };
}
