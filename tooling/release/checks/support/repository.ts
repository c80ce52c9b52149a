import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { entryPointsOf, packagesOf } from "../../src/workspace.js";

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
export const PACKAGES = packagesOf(ROOT);
export const SPECIFIERS = PACKAGES.flatMap(entryPointsOf).map(({ specifier }) => specifier);
export const REVISIONS = readdirSync(join(ROOT, "resources/schema"));

export function tarballIn(folder: string, id: string): string {
  return join(folder, `${id}.tgz`);
}
