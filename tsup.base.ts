import type { Options } from "tsup";

/** Build settings for a package; `entry` names its public modules. */
export function library(entry: string[], overrides: Options = {}): Options {
  return { entry, format: "esm", target: "es2022", platform: "neutral", dts: true, clean: true, ...overrides };
}
