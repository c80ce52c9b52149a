import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { SCOPE, writeJson } from "../../src/workspace.js";
import { ROOT } from "./repository.js";

export const WORKSPACE_TSC = join(ROOT, "node_modules/typescript/bin/tsc");

export interface Settings {
  readonly resolution: "nodenext" | "bundler";
  readonly exactOptionalPropertyTypes: boolean;
}

/** Compiles the consumer's files, and every declaration file that they reach, without Node's types. */
export async function expectToCompile(project: string, tsc: string, settings: Settings, scope = SCOPE): Promise<void> {
  const { resolution, exactOptionalPropertyTypes } = settings;
  const files = ["smoke.ts", "types.ts"];
  if (resolution === "nodenext") {
    const source = `import schema = require("${scope}2026-07-28");\nexport const revision: "2026-07-28" = schema.revision;`;
    writeFileSync(join(project, "required.cts"), source);
    files.push("required.cts");
  }
  writeJson(join(project, "tsconfig.json"), {
    compilerOptions: {
      target: "es2022",
      module: resolution === "nodenext" ? "nodenext" : "esnext",
      moduleResolution: resolution,
      types: [],
      strict: true,
      exactOptionalPropertyTypes,
      skipLibCheck: false,
      skipDefaultLibCheck: true,
      declaration: true,
      outDir: "out",
    },
    files,
  });
  const { all, exitCode } = await execa(process.execPath, [tsc], { cwd: project, all: true, reject: false });
  expect({ output: all, exitCode }).toEqual({ output: "", exitCode: 0 });
}
