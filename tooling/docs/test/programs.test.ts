import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { checkout, pages, tokensOf } from "./pages.js";

const blocks = pages.flatMap((page) =>
  tokensOf(page, "code")
    .filter(({ lang }) => lang === "ts")
    .map(({ text }, index) => ({ name: `${page.replace(/\W/g, "-")}-${index + 1}`, text })),
);
// Inside this package, so that the blocks find its dependencies.
const folder = join(import.meta.dirname, "../node_modules/.blocks");

function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  return status === 0 ? "ok" : stdout + stderr;
}

let compilation = "";
beforeAll(() => {
  mkdirSync(folder, { recursive: true });
  for (const { name, text } of blocks) writeFileSync(join(folder, `${name}.mts`), text);
  const compilerOptions = { strict: true, module: "nodenext", target: "es2022", types: ["node"], skipLibCheck: true };
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({ compilerOptions, files: blocks.map(({ name }) => `${name}.mts`) }),
  );
  compilation = node(join(checkout, "node_modules/typescript/bin/tsc"));
});
afterAll(() => rmSync(folder, { recursive: true }));

test("every ts block compiles", () => expect(compilation).toBe("ok"));

test.each(blocks.map(({ name }) => name))("%s runs", (name) => expect(node(`${name}.mjs`)).toBe("ok"));
