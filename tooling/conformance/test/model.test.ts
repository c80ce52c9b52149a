import { REVISIONS } from "@mcp-schema/all";
import { importModel } from "@mcp-schema/generator";
import { expect, test } from "vitest";
import { hasData, readJson, resourcePath, schemaPath } from "../src/data.js";

test.skipIf(!hasData).each(REVISIONS)("model.json of %s is what the import gives", (revision) => {
  const imported = importModel(resourcePath(revision), schemaPath(revision));
  expect(readJson(resourcePath(revision, "model.json"))).toEqual(imported);
});
