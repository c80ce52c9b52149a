import { createHash } from "node:crypto";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const repository = resolve(import.meta.dirname, "../../..");

/** A folder with the little of the repository that the generator reads. */
export function scratchRoot() {
  const root = mkdtempSync(join(tmpdir(), "mcp-schema-generator-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const path of ["LICENSE", "tsconfig.base.json", "tsup.base.ts", "packages/core/package.json"]) {
    cpSync(join(repository, path), join(root, path));
  }
  return root;
}

/** Writes a revision's handwritten resources and its schema; gives the arguments of an import. */
export function addRevision(root, revision, $defs, errata = []) {
  const folder = join(root, "resources/schema", revision);
  mkdirSync(folder, { recursive: true });
  const schema = JSON.stringify({ $defs });
  const files = {
    source: { sha256: createHash("sha256").update(schema).digest("hex") },
    errata,
    summaries: Object.fromEntries(Object.keys($defs).map((name) => [name, `A ${name}. */ throw 1; /*\n`])),
  };
  for (const [name, value] of Object.entries(files)) writeFileSync(join(folder, `${name}.json`), JSON.stringify(value));
  writeFileSync(join(root, `${revision}.json`), schema);
  return [folder, join(root, `${revision}.json`)];
}

export function filesIn(root) {
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(root, path), readFileSync(path, "utf8")]));
}

export const ref = (name) => ({ $ref: `#/$defs/${name}` });
export const object = (required, optional = {}) => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
});
