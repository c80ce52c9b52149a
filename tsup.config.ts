// The bundle for an install from git, where npm cannot follow `workspace:` ranges.
// `@mcp-schema/x` becomes `mcp-schema/x`, and all entry points share one copy of core.
import { rmSync } from "node:fs";
import type { Options } from "tsup";
import command from "./packages/cli/tsup.config.js";
import { writeDeclarations } from "./tooling/release/src/declarations.js";
import { entryPointsOf, packagesOf, SCOPE } from "./tooling/release/src/workspace.js";
import { library } from "./tsup.base.js";

const modules = packagesOf(".").flatMap(entryPointsOf);
const entry = Object.fromEntries(modules.map(({ specifier, source }) => [specifier.replace(SCOPE, "public/"), source]));

const libraries = library([], {
  entry,
  platform: "node",
  dts: false,
  onSuccess: async () => writeDeclarations(modules),
});

// The two builds run at once in one folder, so neither may clean it.
rmSync("dist", { recursive: true, force: true });

export default [libraries, { ...command, entry: ["packages/cli/src/main.ts"] }].map(
  (build): Options => ({
    ...build,
    clean: false,
    esbuildOptions(options, context) {
      build.esbuildOptions?.(options, context);
      options.alias = Object.fromEntries(modules.map(({ specifier, source }) => [specifier, source]));
    },
  }),
);
