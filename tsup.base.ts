import type { Options } from "tsup";

/** Build settings for a package; `entry` names its public modules. */
export function library(entry: string[], overrides: Options = {}): Options {
  // `pnpm typecheck` checks the types, and doing it here too would double the time of a build.
  const dts = { compilerOptions: { noCheck: true } };
  return { entry, format: "esm", target: "es2022", platform: "neutral", dts, clean: true, ...overrides };
}

/** Lets one entry import another as a file, where a shared chunk would add a module to every cold start. */
export function layeredOn(entryFile: string): Options {
  const name = entryFile.replace("./", "/");
  return {
    splitting: false,
    esbuildPlugins: [
      {
        name: "layered-entries",
        setup(build) {
          build.onResolve({ filter: /^\./ }, ({ path }) =>
            path.replace(/^\.+/, "") === name ? { path: entryFile, external: true } : undefined,
          );
        },
      },
    ],
  };
}
