import { join } from "node:path";
import { beforeAll, describe, test } from "vitest";
import { addConsumer, EVERYTHING, installTarballs, newProject } from "./support/project.js";
import { expectToCompile, type Settings } from "./support/typescript.js";

const SETTINGS = (["nodenext", "bundler"] as const).flatMap((resolution) =>
  [true, false].map((exactOptionalPropertyTypes): Settings => ({ resolution, exactOptionalPropertyTypes })),
);

let project: string;
beforeAll(async () => {
  // Users rarely install core themselves, and pnpm then keeps it out of their reach.
  project = await installTarballs(
    "pnpm",
    EVERYTHING.filter((id) => id !== "core"),
  );
  addConsumer(project);
});

describe.for(["5.9", "latest"])("TypeScript %s", (typescript) => {
  let tsc: string;
  beforeAll(async () => {
    tsc = join(await newProject("npm", { dependencies: { typescript } }), "node_modules/typescript/bin/tsc");
  });

  test.for(SETTINGS)("$resolution, exactOptionalPropertyTypes $exactOptionalPropertyTypes", (settings) =>
    expectToCompile(project, tsc, settings),
  );
});
