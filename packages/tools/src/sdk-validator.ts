import { UnusableSchemaError } from "./errors.js";
import { readLeniently } from "./schema/lenient.js";
import { type CompileOptions, Validator } from "./schema/validator.js";
import { textOf } from "./tool-result.js";

export type JsonSchemaValidation<Value> =
  { valid: true; data: Value; errorMessage: undefined } | { valid: false; data: undefined; errorMessage: string };

/** What the clients and servers of the official SDK, 1.x and 2.x, take as `jsonSchemaValidator`. */
export interface JsonSchemaValidator {
  getValidator<Value>(schema: unknown): (input: unknown) => JsonSchemaValidation<Value>;
}

/**
 * A validator for the official SDK. Like the SDK's own, it reads older drafts and OpenAPI's `nullable`, and asserts
 * formats unless `formats` is `false`. A schema that cannot be used fails its own values with the reason, so one bad
 * tool does not take its list with it.
 */
export function createJsonSchemaValidator(options?: CompileOptions): JsonSchemaValidator {
  const settings = { ...options, formats: options?.formats ?? true };
  return {
    getValidator<Value>(schema: unknown) {
      try {
        const validator = new Validator(schema, settings, "", readLeniently);
        return (input): JsonSchemaValidation<Value> => {
          const checked = validator.check(input);
          if (checked.issues.length > 0) return failure(textOf(checked));
          return { valid: true, data: input as Value, errorMessage: undefined };
        };
      } catch (error) {
        if (!(error instanceof UnusableSchemaError)) throw error;
        return () => failure(`the schema cannot be used: ${error.message}`);
      }
    },
  };
}

function failure(errorMessage: string): JsonSchemaValidation<never> {
  return { valid: false, data: undefined, errorMessage };
}
