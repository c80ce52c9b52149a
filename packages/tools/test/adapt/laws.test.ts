import { describe, expect, it } from "vitest";
import { adaptTools, hosts } from "../../src/index.js";
import { data, filesIn, read } from "../shared-data.js";
import { inputSchema, seeded } from "./generators.js";
import { expectLaws, refusals } from "./laws.js";

const runs = Number(process.env.FUZZ_RUNS ?? 60);
const firstSeed = Number(process.env.FUZZ_SEED ?? 1);

function expectLawsOfEach(cases, rounds) {
  const totals = { valid: 0, passed: 0, refused: 0 };
  for (const [tool, random] of cases) {
    const counts = expectLaws(tool, hosts, random, rounds);
    for (const key of Object.keys(totals)) totals[key] += counts[key];
  }
  // The generators must reach each outcome.
  for (const total of Object.values(totals)) expect(total).toBeGreaterThan(cases.length / 2);
}

describe("the laws of adaptTools", { timeout: 600_000 }, () => {
  it("hold for generated schemas", () => {
    const cases = Array.from({ length: runs }, (_, run) => {
      const random = seeded(firstSeed + run);
      return [{ name: `seed_${firstSeed + run}`, inputSchema: inputSchema(random) }, random];
    });
    expectLawsOfEach(cases, 40);
  });

  it.skipIf(!data).each(data ? [...filesIn("lists"), ...filesIn("servers")] : [])("hold for %s", (file) => {
    const { tools } = JSON.parse(read(file));
    expectLawsOfEach(
      tools.map((tool, index) => [tool, seeded(index)]),
      12,
    );
    for (const host of hosts) {
      const { tools: adapted, declarations } = adaptTools(tools, { host });
      const held = host === "anthropic-strict" ? adapted.filter((_, index) => declarations[index].strict) : adapted;
      expect(adapted).toHaveLength(tools.length);
      expect(refusals(held, host)).toEqual([]);
    }
  });
});
