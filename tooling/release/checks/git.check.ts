import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { BUNDLE_SCOPE, readManifest, thirdPartyDependencies } from "../src/workspace.js";
import { testEveryJob } from "./support/jobs.js";
import { addConsumer, evaluate, newProject, scratchFolder } from "./support/project.js";
import { PACKAGES, ROOT } from "./support/repository.js";
import { expectToCompile, WORKSPACE_TSC } from "./support/typescript.js";

async function cloneHead(): Promise<string> {
  const clone = scratchFolder();
  await execa("git", ["clone", "--quiet", ROOT, clone]);
  await execa("git", ["switch", "--force-create", "under-test"], { cwd: clone });
  return clone;
}

test("the root package depends on exactly the libraries that the packages do", () => {
  const needed = PACKAGES.flatMap(({ manifest }) => thirdPartyDependencies(manifest));
  expect(readManifest(ROOT).dependencies).toEqual(Object.fromEntries(needed));
});

test("a workspace install does not build the bundle", async () => {
  const clone = await cloneHead();
  await execa("pnpm", ["install", "--frozen-lockfile", "--prefer-offline"], { cwd: clone });
  expect(existsSync(join(clone, "dist"))).toBe(false);
});

describe("npm install git+file://, of the committed HEAD", () => {
  let project: string;
  beforeAll(async () => {
    project = await newProject("npm", { dependencies: { "mcp-schema": `git+${pathToFileURL(await cloneHead())}` } });
    addConsumer(project, BUNDLE_SCOPE);
  });

  test("it holds no stray files", () => {
    const files = readdirSync(join(project, "node_modules/mcp-schema"));
    expect(files.filter((name) => name !== "README.md")).toEqual(["LICENSE", "dist", "package.json"]);
  });

  test("the root package is the umbrella", async () => {
    const source = `
      import { forVersion } from "mcp-schema";
      import { loadVersion } from "mcp-schema/lazy";
      console.log(forVersion("2025-11-25").revision, (await loadVersion("2026-07-28")).revision);`;
    expect(await evaluate(project, source)).toBe("2025-11-25 2026-07-28");
  });

  testEveryJob(() => project, BUNDLE_SCOPE);

  test.for(["nodenext", "bundler"] as const)("its types resolve under %s", (resolution) =>
    expectToCompile(project, WORKSPACE_TSC, { resolution, exactOptionalPropertyTypes: true }, BUNDLE_SCOPE),
  );
});
