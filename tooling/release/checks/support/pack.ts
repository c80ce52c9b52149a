import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import type { TestProject } from "vitest/node";
import { PACKAGES, tarballIn } from "./repository.js";

declare module "vitest" {
  interface ProvidedContext {
    scratch: string;
  }
}

/** Packs every package into a folder outside the checkout, which also holds the checks' projects. */
export default async function setup({ provide }: TestProject): Promise<() => void> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "mcp-schema-release-")));
  provide("scratch", scratch);
  await Promise.all(
    PACKAGES.map(({ id, directory }) => execa("pnpm", ["pack", "--out", tarballIn(scratch, id)], { cwd: directory })),
  );
  return () => rmSync(scratch, { recursive: true });
}
