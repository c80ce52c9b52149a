import { invalidArgument, isObject } from "@mcp-schema/core/internal";
import { type Automaton, buildAutomaton } from "./automaton.js";
import { charactersOf, STRAY_PERCENT } from "./encoding.js";
import { expandTemplate, type TemplateInput } from "./expand.js";
import { parseTemplate, variablesOf } from "./parse.js";
import { search } from "./search.js";
import type { TemplateValues } from "./values.js";

export type { TemplateInput } from "./expand.js";
export type { TemplateValue, TemplateValues } from "./values.js";

export interface CompiledTemplate {
  /** The names, in order, each once. */
  readonly variables: readonly string[];
  /** The URI for these values. A variable without a value is left out. */
  expand<Values extends object & { readonly [Name in keyof Values]: TemplateInput }>(values?: Values): string;
  /** The decoded values that expand to this URI, or undefined. Query variables may come in any order. */
  match(uri: string): TemplateValues | undefined;
}

/** Reads a URI template of RFC 6570, level 4. Throws `UnusableSchemaError` if it is not valid. */
export function compileTemplate(template: string): CompiledTemplate {
  if (typeof template !== "string") throw invalidArgument("compileTemplate takes a URI template, as a string");
  const parts = parseTemplate(template);
  const variables = variablesOf(parts);
  let automaton: Automaton | undefined;
  return {
    variables: [...new Set(variables.map(({ name }) => name))],
    expand(values: unknown = {}) {
      if (!isObject(values)) throw invalidArgument("expand takes an object with the values of the variables");
      return expandTemplate(parts, values as Record<string, TemplateInput>);
    },
    match(uri) {
      if (typeof uri !== "string") throw invalidArgument("match takes a URI, as a string");
      automaton ??= buildAutomaton(parts);
      return STRAY_PERCENT.test(uri) ? undefined : search(automaton, variables, charactersOf(uri));
    },
  };
}
