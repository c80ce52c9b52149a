import { configDefaults, defineConfig } from "vitest/config";

/** These replace modules, the clock or the working folder, so each file needs a process of its own. */
const ISOLATED = ["packages/cli/test/**/*.test.ts", "packages/lint/test/later-revision.test.ts"];

export default defineConfig({
  test: {
    // Tests run the built packages as Node loads them, not through Vite's transform.
    server: { deps: { external: [/\/dist\//] } },
    // Many tests wait for a process or a timer, so the default of one core less leaves a small machine idle.
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "isolated", include: ISOLATED } },
      {
        extends: true,
        test: {
          name: "shared",
          isolate: false,
          include: ["{packages,tooling,examples}/*/test/**/*.test.ts"],
          exclude: [...configDefaults.exclude, ...ISOLATED],
          typecheck: { enabled: true, include: ["packages/*/test/**/*.test-d.ts"] },
        },
      },
    ],
  },
});
