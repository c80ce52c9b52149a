import { forVersion, REVISIONS } from "@mcp-schema/all";
import { beforeAll, describe, expect, test } from "vitest";
import { Canonical } from "../src/canonical.js";
import { hasData } from "../src/data.js";
import { Differential } from "../src/differential.js";

// Each round has its own seed, so a longer run repeats the short one and goes on from there.
const rounds = Number(process.env.MCP_SCHEMA_ROUNDS ?? 1);

describe.skipIf(!hasData).each(REVISIONS)("%s against Ajv", { timeout: rounds * 120_000 }, (revision) => {
  const { definitionNames } = forVersion(revision);
  let canonical: Canonical;
  let differential: Differential;

  beforeAll(() => {
    canonical = new Canonical(revision);
    differential = new Differential(canonical, forVersion(revision).definition);
    return () => console.info(revision, differential.counts);
  });

  test("has exactly the canonical definitions", () => {
    expect(definitionNames.toSorted()).toEqual(Object.keys(canonical.definitions).sort());
  });

  test.each(definitionNames.map((name, index) => [name, index] as const))("%s", (name, index) => {
    const before = { ...differential.counts };
    for (let round = 0; round < rounds; round++) differential.runRound(name, round * 1000 + index);
    expect(differential.counts.valid).toBeGreaterThan(before.valid);
    // JSONValue is the one definition that no JSON value can fail.
    if (name !== "JSONValue") expect(differential.counts.located).toBeGreaterThan(before.located);
  });
});
