import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

const biome = createRequire(import.meta.url).resolve("@biomejs/biome/bin/biome");

/** Formats source as the rest of the repository is; this also fails on a syntax error. `name` gives the language. */
export function format(name: string, source: string): string {
  return execFileSync(process.execPath, [biome, "format", `--stdin-file-path=formatted-${name}`], {
    cwd: import.meta.dirname,
    input: source,
    encoding: "utf8",
    stdio: "pipe",
  });
}
