import { forVersion, type Revision, ValidationError } from "@mcp-schema/all";
import { assert, describe, expect, test } from "vitest";
import { hasData, readLines } from "../src/data.js";
import { assertRoundTrip, recordsIn } from "../src/hydration.js";
import { isAtOrBelow, pointersIn } from "../src/json.js";

interface Case {
  name: string;
  revision: Revision;
  type: string;
  json: string;
  valid: boolean;
  hydratesAs?: string;
  nested?: Record<string, string | null>;
  pointer?: string;
}

describe.skipIf(!hasData)("the definition cases", () => {
  const cases = readLines<Case>("cases/definitions.jsonl");

  test("are all there", () => {
    expect(cases).toHaveLength(178);
  });

  test.each(cases.filter((item) => item.valid))("accept $name ($revision)", (item) => {
    const schema = forVersion(item.revision);
    const definition = schema.definition(item.type);
    const input = JSON.parse(item.json);
    expect(definition.isValid(input)).toBe(true);
    for (const hydrated of [definition.fromJson(item.json), definition.fromValue(input)]) {
      assertRoundTrip(hydrated, input);
      if (item.hydratesAs) expect(hydrated).toBeInstanceOf(schema.definition(item.hydratesAs));
      const records = recordsIn(hydrated, input);
      for (const [pointer, name] of Object.entries(item.nested ?? {})) {
        expect(pointersIn(input)).toContain(pointer);
        expect(records[pointer] ?? null, pointer).toBe(name);
      }
    }
  });

  test.each(cases.filter((item) => !item.valid))("refuse $name ($revision)", (item) => {
    const definition = forVersion(item.revision).definition(item.type);
    const input = JSON.parse(item.json);
    expect(definition.isValid(input)).toBe(false);
    for (const result of [definition.safeFromJson(item.json), definition.safeFromValue(input)]) {
      assert(!result.ok && result.error instanceof ValidationError);
      const located = result.error.issues.some(({ pointer }) => isAtOrBelow(pointer, item.pointer ?? ""));
      expect(located, result.error.message).toBe(true);
    }
  });
});
