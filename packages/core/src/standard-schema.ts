import { ValidationError } from "./errors.js";
import { keysOf } from "./json/pointer.js";
import type { SafeResult } from "./outcome.js";

export interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (string | number)[] | undefined;
}

export type StandardResult<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly StandardIssue[] };

/** Standard Schema, version 1. Validation is always synchronous. */
export interface StandardProps<Input, Output> {
  readonly version: 1;
  readonly vendor: string;
  readonly validate: (value: unknown) => StandardResult<Output>;
  readonly types?: { readonly input: Input; readonly output: Output } | undefined;
}

export function standardProps<T>(read: (value: unknown) => SafeResult<T>): StandardProps<never, T> {
  return {
    version: 1,
    vendor: "mcp-schema",
    validate(input) {
      const { ok, value, error } = read(input);
      if (ok) return { value };
      const issues = error instanceof ValidationError ? error.issues : [{ message: error.message, pointer: "" }];
      return { issues: issues.map(({ message, pointer }) => ({ message, path: pathOf(pointer) })) };
    },
  };
}

function pathOf(pointer: string): (string | number)[] {
  return keysOf(pointer).map((key) => (/^(0|[1-9]\d{0,8})$/.test(key) ? +key : key));
}
