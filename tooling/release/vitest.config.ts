import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["checks/*.check.ts"],
    globalSetup: "checks/support/pack.ts",
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
