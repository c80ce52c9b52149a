import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { expect, test } from "vitest";

const packages = new URL("../../../packages/", import.meta.url);

/** Each import between two folders with one parent. A file beside them belongs to neither, and a type is not loaded. */
function folderImports(source: URL) {
  const imports = new Map<string, Set<string>>();
  for (const file of readdirSync(source, { recursive: true }).filter((name) => name.endsWith(".ts"))) {
    const from = file.split(sep).slice(0, -1);
    const code = readFileSync(new URL(file, source), "utf8").replace(/^(?:import|export) type [^;]*;/gm, "");
    for (const [, path] of code.matchAll(/(?:from |import\()"(\.[^"]+)"/g)) {
      const to = posix
        .join(...from, path)
        .split("/")
        .slice(0, -1);
      const depth = from.findIndex((name, index) => name !== to[index]);
      if (depth < 0 || depth >= to.length) continue;
      const [importer, imported] = [from, to].map((names) => names.slice(0, depth + 1).join("/"));
      imports.set(importer, (imports.get(importer) ?? new Set()).add(imported));
    }
  }
  return imports;
}

function circlesIn(imports: Map<string, Set<string>>) {
  const follow = (trail: string[]) =>
    [...(imports.get(trail.at(-1)) ?? [])].flatMap((next) => {
      if (next === trail[0]) return [[...trail, next].join(" → ")];
      return trail.includes(next) ? [] : follow([...trail, next]);
    });
  return [...imports.keys()].flatMap((folder) => follow([folder]));
}

test.each(readdirSync(packages))("no folders of %s import each other in a circle", (name) => {
  expect(circlesIn(folderImports(new URL(`${name}/src/`, packages)))).toEqual([]);
});

test("a circle would be found", () => {
  const imports = folderImports(new URL("cli/src/", packages));
  imports.set("output", new Set(["input"]));
  expect(circlesIn(imports)).toContain("input → output → input");
});
