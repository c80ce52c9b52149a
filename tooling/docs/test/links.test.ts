import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import GithubSlugger from "github-slugger";
import { expect, test } from "vitest";
import { pages, root, tokensOf } from "./pages.js";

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

test("the index names every page", () => {
  const named = tokensOf("docs/README.md", "link").map(({ href }) => join("docs", href));
  expect(
    pages.filter((page) => page.startsWith("docs") && page !== join("docs", "README.md") && !named.includes(page)),
  ).toEqual([]);
});
