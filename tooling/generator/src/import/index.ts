import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { format } from "../format.js";
import type { Model } from "../model.js";
import { readJson } from "../resources.js";
import { importDefinitions } from "./definitions.js";
import { applyErrata } from "./errata.js";
import { importMethods } from "./methods.js";

/** The model of a canonical `schema.json`, given the revision's folder with its pin and errata. */
export function importModel(folder: string, schemaPath: string): Model {
  const { sha256 } = readJson<{ sha256: string }>(join(folder, "source.json"));
  const actual = createHash("sha256").update(readFileSync(schemaPath)).digest("hex");
  if (actual !== sha256) throw new Error(`${schemaPath} has SHA-256 ${actual}, but source.json pins ${sha256}`);
  const schema = readJson<Record<string, unknown>>(schemaPath);
  applyErrata(schema, readJson(join(folder, "errata.json")));
  const definitions = importDefinitions(schema);
  return { revision: basename(folder), definitions, methods: importMethods(definitions) };
}

export function writeModel(folder: string, schemaPath: string): void {
  writeFileSync(join(folder, "model.json"), format("model.json", JSON.stringify(importModel(folder, schemaPath))));
}
