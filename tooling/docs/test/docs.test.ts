import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import GithubSlugger from "github-slugger";
import { marked } from "marked";
import { afterAll, beforeAll, expect, test } from "vitest";

const root = resolve(import.meta.dirname, "../../..");
const within = (folder) => readdirSync(join(root, folder)).map((name) => join(folder, name));
const readmes = [...within("packages"), ...within("examples")].map((folder) => join(folder, "README.md"));
const pages = [
  ...within("."),
  ...within("docs"),
  ...["library", "command", "project"].flatMap((group) => within(`docs/${group}`)),
  ...readmes,
].filter((path) => path.endsWith(".md") && existsSync(join(root, path)));

function tokensOf(page, type) {
  const found = [];
  marked.walkTokens(
    marked.lexer(readFileSync(join(root, page), "utf8")),
    (token) => void (token.type === type && found.push(token)),
  );
  return found;
}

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
  compilation = node(join(root, "node_modules/typescript/bin/tsc"));
});
afterAll(() => rmSync(folder, { recursive: true }));

test("every ts block compiles", () => expect(compilation).toBe("ok"));

test.each(blocks.map(({ name }) => name))("%s runs", (name) => expect(node(`${name}.mjs`)).toBe("ok"));

test.each(pages)("the links of %s lead somewhere", (page) => {
  const broken = tokensOf(page, "link").filter(({ href }) => {
    if (URL.canParse(href)) return false;
    const [file, anchor] = href.split("#");
    const target = file ? join(dirname(page), file) : page;
    if (!existsSync(join(root, target))) return true;
    const slugger = new GithubSlugger();
    return anchor && !tokensOf(target, "heading").some(({ text }) => slugger.slug(text) === anchor);
  });
  expect(broken.map(({ href }) => href)).toEqual([]);
});
