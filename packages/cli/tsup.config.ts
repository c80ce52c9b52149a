import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Options } from "tsup";
import { library } from "../../tsup.base.js";
import manifest from "./package.json" with { type: "json" };

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** Writes the licences of the third-party code in the bundle beside it, as they require. */
const licences: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "licences",
  setup(build) {
    build.onEnd(({ metafile }) => {
      const folders = new Set(Object.keys(metafile?.inputs ?? {}).flatMap((path) => PACKAGE_FOLDER.exec(path) ?? []));
      const notices = [...folders].sort().map((folder) => {
        const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
        const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
        return `/*\n${name} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}*/\n`;
      });
      mkdirSync("dist", { recursive: true });
      writeFileSync("dist/licenses.js", notices.join("\n"));
    });
  },
};

// Finding and parsing modules is most of a short run, so all that every run loads is one minified bundle.
// What only some runs load stays a dependency.
export default library(["src/main.ts"], {
  platform: "node",
  dts: false,
  minify: true,
  noExternal: [new RegExp(`^(?!${Object.keys(manifest.dependencies).join("|")})`)],
  // Commander is CommonJS, and requires Node's modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
  esbuildPlugins: [licences],
  esbuildOptions(options) {
    // The `main` of jsonc-parser loads its files in a way that no bundler can follow.
    options.mainFields = ["module", "main"];
    options.logOverride = { "ignored-bare-import": "silent" };
  },
});
