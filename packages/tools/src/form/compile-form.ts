import type { Issue } from "@mcp-schema/core";
import { pointerTo } from "@mcp-schema/core/internal";
import { type Checked, outcome } from "../compile-tool.js";
import { MAX_ISSUES } from "../schema/explain.js";
import { type Unchecked, Validator } from "../schema/validator.js";
import { show } from "../schema/wording.js";
import type { FormField } from "./field.js";
import { readFields } from "./read-fields.js";

/** The `content` of an accepted form. */
export type FormAnswer = { readonly [name: string]: string | number | boolean | readonly string[] };

export interface CompiledForm<Answer = FormAnswer> {
  /** In the order of the schema's properties. */
  readonly fields: readonly FormField[];
  /** Holds the `content` of an accepted form to the schema and its formats. Absent content is `{}`. */
  checkAnswer(content?: unknown): Checked<Answer>;
  /** What `checkAnswer` cannot decide, and so lets pass. */
  readonly unchecked: readonly Unchecked[];
}

/** Reads a form's `requestedSchema`. Throws `UnusableSchemaError` if it is not valid, or if no form can hold it. */
export function compileForm(requestedSchema: object): CompiledForm {
  const validator = new Validator(requestedSchema, { formats: true });
  return {
    fields: readFields(validator.root),
    unchecked: validator.unchecked,
    checkAnswer(content = {}) {
      const { issues } = validator.check(content);
      return outcome(content as FormAnswer, issues.length > 0 ? issues : unsendableValues(content as object));
    },
  };
}

/** The schema may allow more than a result can carry: `null`, or anything under a name that is no field. */
function unsendableValues(content: object): Issue[] {
  const isSendable = (value: unknown): boolean =>
    Array.isArray(value) ? value.every((item) => typeof item === "string") : typeof value !== "object";
  const unsendable = Object.entries(content).filter(([, value]) => !isSendable(value));
  return unsendable.slice(0, MAX_ISSUES).map(([name, value]) => ({
    pointer: pointerTo([name]),
    code: "wrong_type",
    message: `expected a string, a number, a boolean or a list of strings, got ${show(value)}`,
  }));
}
