import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

export const SCOPE = "@mcp-schema/";
/** What stands for the scope after an install from git, where the root package holds all the others. */
export const BUNDLE_SCOPE = "mcp-schema/";

export interface Manifest {
  name: string;
  version: string;
  exports: Record<string, string | { types: string; default: string }>;
  bin?: Record<string, string>;
  dependencies?: Record<string, string>;
  [field: string]: unknown;
}

export interface Package {
  /** Its folder under `packages/`, which is also its name within the scope. */
  readonly id: string;
  readonly directory: string;
  readonly manifest: Manifest;
}

export interface EntryPoint {
  readonly specifier: string;
  readonly source: string;
  readonly types: string;
}

/** The packages that are published. */
export function packagesOf(root: string): Package[] {
  return readdirSync(join(root, "packages"))
    .map((id) => ({ id, directory: resolve(root, "packages", id) }))
    .filter(({ directory }) => existsSync(join(directory, "package.json")))
    .map(({ id, directory }) => ({ id, directory, manifest: readManifest(directory) }));
}

/** The modules that users may import. */
export function entryPointsOf({ directory, manifest }: Package): EntryPoint[] {
  return Object.entries(manifest.exports).flatMap(([subpath, target]) =>
    typeof target === "string"
      ? []
      : {
          specifier: manifest.name + subpath.slice(1),
          source: sourceOf(directory, target.default),
          types: join(directory, target.types),
        },
  );
}

/** The file that a package's `./dist/x.js` is built from. */
function sourceOf(directory: string, built: string): string {
  return join(directory, built.replace(/^\.\/dist\/(.+)\.js$/, "src/$1.ts"));
}

export function thirdPartyDependencies({ dependencies = {} }: Manifest): [name: string, range: string][] {
  return Object.entries(dependencies).filter(([name]) => !name.startsWith(SCOPE));
}

export function readManifest(directory: string): Manifest {
  return JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
}

export function writeJson(file: string, value: unknown): void {
  writeFileSync(file, `${JSON.stringify(value, undefined, 2)}\n`);
}
