import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { marked } from "marked";

export const checkout = resolve(import.meta.dirname, "../../..");
/** The release checks point this at the last release, whose docs must still hold. */
export const root = process.env.MCP_SCHEMA_DOCS ?? checkout;

const within = (folder, recursive = false) =>
  readdirSync(join(root, folder), { recursive }).map((name) => join(folder, name));
const readmes = [...within("packages"), ...within("examples")].map((folder) => join(folder, "README.md"));
export const pages = [...within("."), ...within("docs", true), ...readmes].filter(
  (path) => path.endsWith(".md") && existsSync(join(root, path)),
);

export function tokensOf(page, type) {
  const found = [];
  marked.walkTokens(
    marked.lexer(readFileSync(join(root, page), "utf8")),
    (token) => void (token.type === type && found.push(token)),
  );
  return found;
}
