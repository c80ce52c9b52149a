import type { JsonObject, JsonValue } from "@mcp-schema/core";
import { UnusableSchemaError } from "../errors.js";
import { Validator } from "../schema/validator.js";
import type { Schema } from "./alternative.js";
import { ARGUMENTS } from "./callers.js";
import { Comparison } from "./comparison.js";
import { Effort, GiveUp } from "./effort.js";
import { Judge } from "./judge.js";
import { declaredBy, memberAt } from "./kinds/members.js";
import { objectWith } from "./kinds/object-examples.js";
import { authorsValues } from "./sampler.js";

const STEPS = 100_000;
/** Many servers assert formats. */
const OPTIONS = { formats: true };

/**
 * Arguments that an input schema accepts, the same on every call: its defaults and examples, and plain values for what
 * else it requires. Undefined if none are found.
 */
export function sampleArguments(inputSchema: unknown): JsonObject | undefined {
  try {
    const schema = [new Validator(inputSchema, OPTIONS).root, ARGUMENTS];
    const comparison = new Comparison(new Judge(new Effort(STEPS), OPTIONS), { prefersAuthorsValues: true });
    for (const value of candidates(schema, comparison)) {
      if (comparison.judge.accepts(schema, value)) return value as JsonObject;
    }
  } catch (error) {
    if (!(error instanceof GiveUp || error instanceof UnusableSchemaError)) throw error;
  }
  return undefined;
}

function* candidates(schema: Schema, comparison: Comparison): Generator<JsonValue> {
  yield* authorsValues(schema, comparison);
  for (const object of comparison.inhabited(schema)) {
    const given = [...declaredBy(object).keys()].flatMap((key) => {
      const [value] = authorsValues(memberAt(object, key, "source", comparison), comparison);
      return value === undefined ? [] : [[key, value] as const];
    });
    yield* objectWith(object, new Map(given), comparison);
  }
  yield* comparison.samples(schema);
}
