// Inner loops use node:assert, which costs a fraction of `expect`.
import { deepStrictEqual, ok, strictEqual } from "node:assert";
import * as older from "@mcp-schema/2025-11-25";
import * as newer from "@mcp-schema/2026-07-28";
import { convertError, convertRequest, convertResult, NotRepresentableError, repair } from "@mcp-schema/bridge";
import { stringify, ValidationError } from "@mcp-schema/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { deepFreeze, down, expectAccounted, json, up, valuesOf } from "./support.js";

const seed = 20261225;

/** Checks the law of conversion on generated values, of which a fair share must convert. */
function expectLawful(source, target, convert) {
  const numRuns = 100;
  let converted = 0;
  const property = fc.property(valuesOf(source), (input) => {
    let outcome: unknown;
    try {
      outcome = convert(deepFreeze(input));
    } catch (error) {
      ok(error instanceof NotRepresentableError, error);
      return;
    }
    converted++;
    ok(outcome.value instanceof target);
    strictEqual(target.isValid(JSON.parse(stringify(outcome.value))), true);
    expectAccounted(input, outcome);
  });
  fc.assert(property, { seed, numRuns });
  expect(converted).toBeGreaterThan(numRuns / 10);
}

describe.each([
  { options: up, from: older, to: newer },
  { options: down, from: newer, to: older },
])("to $options.to, the output is valid or refused, and the changes are the differences", ({ options, from, to }) => {
  for (const source of from.methods) {
    const target = to.methods.find(({ method }) => method === source.method);
    if (!target) continue;
    test(source.method, () => {
      const given = { ...options, id: 1, elicitationId: "e", subscriptionId: 2 };
      expectLawful(source.definition, target.definition, (message) => convertRequest(message, given));
      if (source.kind === "notification") return;
      expectLawful(source.results[0], target.results[0], (result) => convertResult(source.method, result, options));
    });
  }

  test("error responses", () => {
    expectLawful(from.JSONRPCErrorResponse, to.JSONRPCErrorResponse, (response) => convertError(response, options));
  });
});

describe.each([older, newer])("repair in $revision", (schema) => {
  const definitions = schema.definitionNames.map((name) => schema.definition(name));
  const spoil = (valid) =>
    fc.oneof({ arbitrary: valid, weight: 12 }, { arbitrary: fc.constantFrom(null, []), weight: 2 }, json);

  test("leaves valid values of every definition alone", () => {
    for (const definition of definitions) {
      for (const input of fc.sample(valuesOf(definition), { seed, numRuns: 10 })) {
        const { value, changes } = repair(definition, JSON.stringify(input), { dropInvalidItems: true });
        deepStrictEqual(changes, [], definition.name);
        strictEqual(stringify(value), JSON.stringify(input));
      }
    }
  });

  test.each([false, true])("changes only invalid values, and says how (dropInvalidItems: %s)", (dropInvalidItems) => {
    let mended = 0;
    for (const definition of definitions) {
      for (const input of fc.sample(valuesOf(definition, spoil), { seed, numRuns: 20 })) {
        let outcome: unknown;
        try {
          outcome = repair(definition, JSON.stringify(input), { dropInvalidItems });
        } catch (error) {
          ok(error instanceof ValidationError, error);
          strictEqual(definition.isValid(input), false);
          continue;
        }
        strictEqual(outcome.changes.length === 0, definition.isValid(input), definition.name);
        expectAccounted(input, outcome);
        if (outcome.changes.length > 0) mended++;
      }
    }
    expect(mended).toBeGreaterThan(100);
  });
});
