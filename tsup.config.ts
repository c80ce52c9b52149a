// The bundle for an install from git, where npm cannot follow `workspace:` ranges.
// `@mcp-schema/x` becomes `mcp-schema/x`, and all entry points share one copy of core.
import { writeDeclarations } from "./tooling/release/src/declarations.js";
import { entryPointsOf, packagesOf, SCOPE } from "./tooling/release/src/workspace.js";
import { library } from "./tsup.base.js";

const modules = packagesOf(".").flatMap(entryPointsOf);
const entry = Object.fromEntries(modules.map(({ specifier, source }) => [specifier.replace(SCOPE, "public/"), source]));

export default library([], {
  entry: { ...entry, main: "packages/cli/src/main.ts" },
  platform: "node",
  dts: false,
  esbuildOptions(options) {
    options.alias = Object.fromEntries(modules.map(({ specifier, source }) => [specifier, source]));
  },
  onSuccess: async () => writeDeclarations(modules),
});
