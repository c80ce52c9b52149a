import { toStrictJsonSchema } from "openai/lib/transform";
import { describe, expect, it } from "vitest";
import { adaptTools, compileSchema, hosts } from "../../src/index.js";
import { data, filesIn, read, suiteGroups } from "../shared-data.js";
import { inputSchema, seeded } from "./generators.js";
import { expectLaws, refusals } from "./laws.js";

const runs = Number(process.env.FUZZ_RUNS ?? 15);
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

  it.skipIf(!data).each(["openai-strict", "anthropic-strict", "gemini", "openai"])(
    "hold for the JSON Schema Test Suite and %s",
    (host) => {
      for (const { name, schema, tests } of suiteGroups()) {
        // With an `$id` of its own, the schema's references keep their meaning below the root.
        const nested = typeof schema === "boolean" ? schema : { $id: "https://example.com/v", ...schema };
        const tool = {
          name: "t",
          inputSchema: { type: "object", properties: { v: nested, list: { type: "array" } }, required: ["v"] },
        };
        const adapted = adaptTools([tool], { host });
        expect(refusals(adapted.tools, host), name).toEqual([]);
        if (host === "openai-strict") toStrictJsonSchema(adapted.tools[0].inputSchema);
        if (adapted.changes.some(({ kind }) => kind === "unusable")) continue;
        const offered = compileSchema(
          JSON.parse(JSON.stringify(adapted.tools[0].inputSchema), (_, value) =>
            value?.nullable ? { ...value, type: [value.type, "null"] } : value,
          ),
        );
        for (const { description, data: v, valid } of tests) {
          const call = adapted.toModel({ name: "t", arguments: { v } });
          const back = adapted.fromModel(call);
          const where = `${name}: ${description}`;
          if (valid) expect([offered.check(call.arguments).verdict, back.ok], where).toEqual(["valid", true]);
          // Only by losing an undeclared property can a value change, and an invalid one become valid.
          if (back.ok) expect({ v }, where).toMatchObject(back.value.arguments);
          if (back.ok && !valid) expect(back.value.arguments, where).not.toEqual({ v });
        }
      }
    },
  );
});
