import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readJson } from "../resources.js";

/** The handwritten files of a new revision's package, by path within it. They are written once and are then yours. */
export function emitScaffold(root: string, revision: string): Record<string, string> {
  const core = readJson<Record<string, unknown>>(join(root, "packages/core/package.json"));
  const manifest = {
    ...core,
    name: `@mcp-schema/${revision}`,
    version: "1.0.0",
    description: `Validates and hydrates values and messages of Model Context Protocol revision ${revision}.`,
    exports: { ".": { types: "./dist/index.d.ts", default: "./dist/index.js" }, "./package.json": "./package.json" },
    dependencies: { "@mcp-schema/core": "workspace:^" },
  };
  return {
    "package.json": `${JSON.stringify(manifest, undefined, 2)}\n`,
    LICENSE: readFileSync(join(root, "LICENSE"), "utf8"),
    "README.md": `# ${manifest.name}\n\n${manifest.description}\n`,
    "tsconfig.json": '{\n  "extends": "../../tsconfig.base.json",\n  "include": ["src"]\n}\n',
    "tsup.config.ts": 'import { library } from "../../tsup.base.js";\n\nexport default library(["src/index.ts"]);\n',
    "src/index.ts": 'export * from "./generated/index.js";\n',
  };
}
