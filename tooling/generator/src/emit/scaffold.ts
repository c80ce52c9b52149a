import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Revision, readJson } from "../resources.js";

/** The handwritten files of a new revision's package, by path within it. They are written once and are then yours. */
export function emitScaffold(root: string, { model: { revision }, behaviour }: Revision): Record<string, string> {
  const entries = behaviour?.traits?.mirroredHeaders ? ["index", "http"] : ["index"];
  const subpaths = entries.map((name) => [
    name === "index" ? "." : `./${name}`,
    { types: `./dist/${name}.d.ts`, default: `./dist/${name}.js` },
  ]);
  const core = readJson<Record<string, unknown>>(join(root, "packages/core/package.json"));
  const manifest = {
    ...core,
    name: `@mcp-schema/${revision}`,
    version: "1.0.0",
    description: `Validates and hydrates values and messages of Model Context Protocol revision ${revision}.`,
    exports: { ...Object.fromEntries(subpaths), "./package.json": "./package.json" },
    dependencies: { "@mcp-schema/core": "workspace:*" },
  };
  return {
    "package.json": `${JSON.stringify(manifest, undefined, 2)}\n`,
    LICENSE: readFileSync(join(root, "LICENSE"), "utf8"),
    "README.md": `# ${manifest.name}\n\n${manifest.description}\n`,
    "tsconfig.json": '{\n  "extends": "../../tsconfig.base.json",\n  "include": ["src"]\n}\n',
    "tsup.config.ts": `import { layeredOn, library } from "../../tsup.base.js";

export default library([${entries.map((name) => `"src/${name}.ts"`).join(", ")}], layeredOn("./index.js"));
`,
    ...Object.fromEntries(entries.map((name) => [`src/${name}.ts`, `export * from "./generated/${name}.js";\n`])),
  };
}
