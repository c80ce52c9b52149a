import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { publint } from "publint";
import { describe, expect, test } from "vitest";
import { entryPointsOf, type Manifest, SCOPE, thirdPartyDependencies } from "../src/workspace.js";
import { tarball } from "./support/project.js";
import { PACKAGES, ROOT } from "./support/repository.js";

const EXPECTED_FILE = /^package\/(package\.json|README\.md|CHANGELOG\.md|LICENSE|dist\/[\w/-]+\.(js|d\.ts))$/;

describe.for(PACKAGES)("$manifest.name", (subject) => {
  const { id } = subject;
  const packed = async (file: string): Promise<string> =>
    (await execa("tar", ["-xzOf", tarball(id), `package/${file}`], { stripFinalNewline: false })).stdout;

  test("publint has nothing to say", async () => {
    const { messages } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball(id))).buffer } });
    expect(messages).toEqual([]);
  });

  if (entryPointsOf(subject).length > 0) {
    test("@arethetypeswrong/cli finds no problem", async () => {
      const { stdout } = await execa("attw", [tarball(id), "--profile", "esm-only", "--no-definitely-typed"], {
        preferLocal: true,
        localDir: import.meta.dirname,
      });
      expect(stdout).not.toContain("does not contain types");
    });
  }

  test("it has a README, the licence and no stray files", async () => {
    const { stdout: files } = await execa("tar", ["-tzf", tarball(id)], { lines: true });
    expect(files.filter((file) => !EXPECTED_FILE.test(file))).toEqual([]);
    expect(await packed("README.md")).toContain(`# ${subject.manifest.name}\n`);
    expect(await packed("LICENSE")).toBe(readFileSync(join(ROOT, "LICENSE"), "utf8"));
  });

  test("its manifest is fit for a registry", async () => {
    const manifest: Manifest = JSON.parse(await packed("package.json"));
    expect(manifest).toMatchObject({
      description: expect.any(String),
      keywords: expect.arrayContaining(["mcp"]),
      license: "MIT",
      engines: { node: ">=20.19" },
      ...(manifest.bin ? {} : { sideEffects: false }),
    });
    for (const [name, range] of Object.entries(manifest.dependencies ?? {})) {
      if (name.startsWith(SCOPE)) expect(range).toMatch(/^\d/);
    }
    if (!["tools", "lint", "cli"].includes(id)) expect(thirdPartyDependencies(manifest)).toEqual([]);
  });
});
