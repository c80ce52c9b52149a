import { deepStrictEqual, ok, strictEqual } from "node:assert";
import { type Definition, type Issue, ValidationError } from "@mcp-schema/core";
import fc from "fast-check";
import type { Canonical } from "./canonical.js";
import { assertRoundTrip, recordsIn } from "./hydration.js";
import { isAtOrBelow, pointersIn, replaceAt } from "./json.js";
import { hasClearFault, isSingleFault, type Mutation, ownMutations, REPLACEMENTS } from "./mutations.js";
import { type Reading, read } from "./oracle.js";
import { Values } from "./values.js";

const VALUES_PER_ROUND = 6;
const VALUES_PER_UNION_MEMBER = 8;
const MUTATIONS_PER_VALUE = 4;

type Definitions = (name: string) => Definition<unknown>;

/** Compares one package's definitions with Ajv and the oracle. */
export class Differential {
  /** What has been compared so far. `contested` values have a union with several valid members. */
  readonly counts = { valid: 0, invalid: 0, contested: 0, located: 0 };
  readonly #definitions: Definitions;
  readonly #canonical: Canonical;
  readonly #values: Values;

  constructor(canonical: Canonical, definitions: Definitions) {
    this.#definitions = definitions;
    this.#canonical = canonical;
    this.#values = new Values(this.#canonical);
  }

  /** Tries every replacement in each of the definition's own fields, then random ones at any depth. */
  runRound(name: string, seed: number): void {
    for (const value of fc.sample(this.#values.complete(name), { seed, numRuns: 1 })) {
      this.#compareMutations(name, value, ownMutations);
    }
    const pick = fc.tuple(fc.nat(), fc.constantFrom(...REPLACEMENTS));
    const picks = fc.array(pick, { minLength: MUTATIONS_PER_VALUE, maxLength: MUTATIONS_PER_VALUE });
    const samples = fc.sample(fc.tuple(this.#values.any(name), picks), {
      seed,
      numRuns: VALUES_PER_ROUND + VALUES_PER_UNION_MEMBER * (this.#canonical.definitions[name]?.anyOf?.length ?? 0),
      unbiased: true,
    });
    for (const [value, picked] of samples) {
      const pointers = pointersIn(value);
      this.#compareMutations(name, value, () =>
        picked.map(([index, replacement]) => ({ pointer: pointers[index % pointers.length] as string, replacement })),
      );
    }
  }

  #compareMutations(name: string, value: unknown, mutationsFor: (reading: Reading) => Mutation[]): void {
    if (this.#compare(name, value).length > 0) return;
    const reading = read(this.#canonical, name, value);
    for (const mutation of mutationsFor(reading)) {
      const mutated = replaceAt(value, mutation.pointer, mutation.replacement);
      if (mutated === undefined) continue;
      const issues = this.#compare(name, mutated);
      if (issues.length === 0 || !hasClearFault(this.#canonical, reading, mutated, mutation)) continue;
      withInput(name, mutated, () => this.#checkLocation(issues, reading, mutation));
    }
  }

  #checkLocation(issues: readonly Issue[], before: Reading, mutation: Mutation): void {
    const pointers = issues.map((issue) => issue.pointer);
    const message = `the fault is at "${mutation.pointer}", the issues are ${JSON.stringify(issues)}`;
    if (isSingleFault(this.#canonical, before, mutation)) {
      deepStrictEqual(pointers, [mutation.pointer], message);
      strictEqual(issues[0]?.code === "missing", mutation.replacement === undefined, message);
      this.counts.located++;
    } else {
      ok(
        pointers.every((pointer) => isAtOrBelow(pointer, mutation.pointer)),
        message,
      );
    }
  }

  /** Checks every entry point against Ajv's verdict, and gives the issues of an invalid value. */
  #compare(name: string, value: unknown): readonly Issue[] {
    return withInput(name, value, () => {
      const definition = this.#definitions(name);
      const valid = this.#canonical.accepts({ $ref: name }, value);
      const fromJson = withoutStacks(() => definition.safeFromJson(JSON.stringify(value)));
      const fromValue = withoutStacks(() => definition.safeFromValue(value));
      deepStrictEqual(
        { fromJson: fromJson.ok, fromValue: fromValue.ok, isValid: definition.isValid(value) },
        { fromJson: valid, fromValue: valid, isValid: valid },
      );
      if (fromJson.ok && fromValue.ok) {
        this.#checkHydration(name, value, [fromJson.value, fromValue.value]);
        return [];
      }
      ok(!fromJson.ok && fromJson.error instanceof ValidationError);
      ok(!fromValue.ok && fromValue.error instanceof ValidationError);
      ok(fromJson.error.issues.length > 0);
      deepStrictEqual(fromValue.error.issues, fromJson.error.issues);
      this.counts.invalid++;
      return fromJson.error.issues;
    });
  }

  #checkHydration(name: string, value: unknown, results: unknown[]): void {
    const { records, unions } = read(this.#canonical, name, value);
    for (const hydrated of results) {
      deepStrictEqual(recordsIn(hydrated, value), records);
      assertRoundTrip(hydrated, value);
    }
    this.counts.valid++;
    if (unions.some((union) => union.contested)) this.counts.contested++;
  }
}

/** Most generated values are refused, and an error's stack costs more than all the rest of a refusal. */
export function withoutStacks<T>(run: () => T): T {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return run();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Puts the input in a failure's message, so that it can be reproduced without the seed. */
function withInput<T>(name: string, value: unknown, check: () => T): T {
  try {
    return check();
  } catch (cause) {
    throw new Error(`${name} on ${JSON.stringify(value)}`, { cause });
  }
}
