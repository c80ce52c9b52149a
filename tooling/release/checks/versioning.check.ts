import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagesOf, SCOPE } from "../src/workspace.js";
import { scratchFolder } from "./support/project.js";
import { PACKAGES, REVISIONS, ROOT } from "./support/repository.js";

/** The workspace's manifests and release settings, without its pending changesets. */
async function scratchWorkspace(): Promise<string> {
  const copy = scratchFolder();
  const patterns = ["*package.json", "pnpm-workspace.yaml", ".changeset/config.json"];
  const { stdout: files } = await execa("git", ["ls-files", ...patterns], { cwd: ROOT, lines: true });
  for (const file of files) cpSync(join(ROOT, file), join(copy, file));
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  await execa("git", ["init", "--quiet"], { cwd: copy });
  return copy;
}

/** The packages that get a new version from one changeset. */
async function releasedBy(id: string, bump: "patch" | "minor" | "major"): Promise<string[]> {
  const copy = await scratchWorkspace();
  writeFileSync(join(copy, ".changeset/change.md"), `---\n"${SCOPE}${id}": ${bump}\n---\n\nA change.\n`);
  await execa("node_modules/.bin/changeset", ["version"], { cwd: copy });
  const before = new Map(PACKAGES.map(({ id, manifest }) => [id, manifest.version]));
  return packagesOf(copy).flatMap(({ id, manifest }) => (manifest.version === before.get(id) ? [] : id));
}

test.for(PACKAGES)("$id depends on exact versions of the other packages", ({ manifest }) => {
  const ranges = Object.entries(manifest.dependencies ?? {}).filter(([name]) => name.startsWith(SCOPE));
  expect(ranges.filter(([, range]) => range !== "workspace:*")).toEqual([]);
});

test("even a patch of core releases every library", async () => {
  expect(await releasedBy("core", "patch")).toEqual(PACKAGES.map(({ id }) => id).filter((id) => id !== "cli"));
});

test("the command holds a copy of the libraries, so a changeset for it goes with any other", () => {
  const folder = join(ROOT, ".changeset");
  const pending = readdirSync(folder).filter((name) => name.endsWith(".md"));
  const namesCommand = (name: string): boolean => readFileSync(join(folder, name), "utf8").includes(`"${SCOPE}cli":`);
  expect(pending.some(namesCommand)).toBe(pending.length > 0);
});

test.for(REVISIONS)("a release of %s reaches the umbrella, but not core or another revision", async (id) => {
  for (const bump of ["patch", "major"] as const) {
    const released = await releasedBy(id, bump);
    expect(released).toContain("all");
    expect(released.filter((each) => each === "core" || REVISIONS.includes(each))).toEqual([id]);
  }
});

test("the release names the repository that builds it, as provenance requires", async () => {
  const copy = await scratchWorkspace();
  await execa("node_modules/.bin/tsx", [join(ROOT, "tooling/release/src/set-repository.ts")], {
    cwd: copy,
    env: { GITHUB_SERVER_URL: "https://git.example", GITHUB_REPOSITORY: "owner/name" },
  });
  expect(packagesOf(copy).map(({ manifest }) => manifest)).toEqual(
    PACKAGES.map(({ id, manifest }) => ({
      ...manifest,
      repository: { type: "git", url: "git+https://git.example/owner/name.git", directory: `packages/${id}` },
    })),
  );
});
