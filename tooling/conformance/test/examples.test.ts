import { readFileSync } from "node:fs";
import { decodeResult, definition, ValidationError } from "@mcp-schema/2026-07-28";
import { beforeAll, describe, expect, test } from "vitest";
import { Canonical } from "../src/canonical.js";
import { dataPath, hasData, listFiles, readJson } from "../src/data.js";
import { assertRoundTrip, recordsIn } from "../src/hydration.js";
import { read } from "../src/oracle.js";

const FOLDER = "spec/schema/2026-07-28/examples";

describe.skipIf(!hasData)("the official examples", () => {
  const examples = listFiles(FOLDER);
  let canonical: Canonical;

  beforeAll(() => {
    canonical = new Canonical("2026-07-28");
  });

  test("are all there", () => {
    expect(examples).toHaveLength(129);
  });

  test.each(examples)("%s/%s hydrates and round-trips", (name, file) => {
    const path = dataPath(FOLDER, name, file);
    const input = readJson(path);
    const hydrated = definition(name).fromJson(readFileSync(path));
    expect(recordsIn(hydrated, input)).toEqual(read(canonical, name, input).records);
    assertRoundTrip(hydrated, input);
  });

  test("include a read result without cache hints, which decodeResult refuses", () => {
    const { result } = readJson(dataPath(FOLDER, "ReadResourceResultResponse/read-resource-result-response.json"));
    const decode = () => decodeResult("resources/read", result);
    expect(decode).toThrow(ValidationError);
    expect(decode).toThrow(/^\/(cacheScope|ttlMs):/);
  });
});
