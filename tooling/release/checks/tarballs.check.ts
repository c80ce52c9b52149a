import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { testEveryJob } from "./support/jobs.js";
import { addConsumer, EVERYTHING, evaluate, installTarballs, type Manager } from "./support/project.js";
import { REVISIONS } from "./support/repository.js";

const MANIFEST = /(?:^|\/node_modules\/)((?:@[^/]+\/)?[^/]+)\/package\.json$/;

function installedIn(project: string): string[] {
  const files = readdirSync(join(project, "node_modules"), { recursive: true, encoding: "utf8" });
  return [...new Set(files.flatMap((file) => MANIFEST.exec(file)?.[1] ?? []))].sort();
}

describe.for<Manager>(["npm", "pnpm"])("%s", (manager) => {
  test.for(REVISIONS)("%s alone brings only core, and works", async (revision) => {
    const project = await installTarballs(manager, [revision]);

    expect(installedIn(project)).toEqual([`@mcp-schema/${revision}`, "@mcp-schema/core"]);
    const source = `import { Tool } from "@mcp-schema/${revision}"; console.log(Tool.safeFromJson("{}").error.message);`;
    expect(await evaluate(project, source)).toContain(`(Tool, ${revision})`);
  });

  describe("every package", () => {
    let project: string;
    beforeAll(async () => {
      // With nothing hoisted, a package cannot lean on a dependency that only another one declares.
      project = await installTarballs(manager, EVERYTHING, manager === "pnpm" ? ["--no-hoist"] : []);
      addConsumer(project);
    });
    testEveryJob(() => project);
  });
});
