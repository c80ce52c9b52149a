import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

// One process runs all the blocks, since loading their libraries costs far more than running them.
const RUNNER = `import { writeFileSync } from "node:fs";
import { inspect } from "node:util";
const outcomes = {};
process.on("exit", () => writeFileSync("outcomes.json", JSON.stringify(outcomes)));
for (const name of process.argv.slice(2)) {
  outcomes[name] = "did not finish";
  outcomes[name] = await import("./" + name + ".mjs").then(() => "ok", inspect);
}`;

let compilation = "";
let ending = "";
let outcomes = {};
beforeAll(() => {
  mkdirSync(folder, { recursive: true });
  for (const { name, text } of blocks) writeFileSync(join(folder, `${name}.mts`), text);
  const compilerOptions = { strict: true, module: "nodenext", target: "es2022", types: ["node"], skipLibCheck: true };
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({ compilerOptions, files: blocks.map(({ name }) => `${name}.mts`) }),
  );
  compilation = node(join(checkout, "node_modules/typescript/bin/tsc"));
  writeFileSync(join(folder, "runner.mjs"), RUNNER);
  ending = node("runner.mjs", ...blocks.map(({ name }) => name));
  outcomes = JSON.parse(readFileSync(join(folder, "outcomes.json"), "utf8"));
});
afterAll(() => rmSync(folder, { recursive: true }));

test("every ts block compiles", () => expect(compilation).toBe("ok"));

test.each(blocks.map(({ name }) => name))("%s runs", (name) => expect(outcomes[name]).toBe("ok"));

test("no block leaves work behind that fails", () => expect(ending).toBe("ok"));
