import { defineTool, type StandardJsonSchema } from "../define-tool.js";
import { readSchema } from "../schema/graph.js";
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
  const { tool, checkArguments } = defineTool({ name: "form", input: schema });
  const fields = readFields(readSchema(tool.inputSchema).root);
  return { fields, requestedSchema: toRequestedSchema(fields), checkAnswer: checkArguments };
}
