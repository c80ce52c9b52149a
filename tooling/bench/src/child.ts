import { execFileSync } from "node:child_process";

/** Runs an ES module in a new process, which sees this package's dependencies, and parses what it prints. */
export function inNewProcess<T>(source: string, ...flags: string[]): T {
  const args = [...flags, "--input-type=module", "-"];
  return JSON.parse(
    execFileSync(process.execPath, args, { cwd: import.meta.dirname, input: source, encoding: "utf8" }),
  );
}
