// Holds the packages to the last release, which it builds from the repository's history.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { SCOPE } from "../src/workspace.js";
import { cloneAt, pnpm } from "./support/clone.js";
import { RUN_SMOKE } from "./support/jobs.js";
import { addConsumer, EVERYTHING, evaluate, installTarballs } from "./support/project.js";
import { ROOT } from "./support/repository.js";
import { expectToCompile, WORKSPACE_TSC } from "./support/typescript.js";

const RELEASE = "94a1806";
const TRAFFIC = join(ROOT, "tooling/release/traffic");

let release: string;
let current: string;
beforeAll(async () => {
  release = await cloneAt(RELEASE);
  await pnpm(release, "install", "--frozen-lockfile", "--prefer-offline");
  await pnpm(release, "run", "build");
  current = await installTarballs("npm", EVERYTHING);
});

test("the release's consumer, which uses each library, compiles and runs", async () => {
  addConsumer(current, SCOPE, join(release, "tooling/release/consumer"));
  await expectToCompile(current, WORKSPACE_TSC, { resolution: "nodenext", exactOptionalPropertyTypes: true });
  expect(await evaluate(current, RUN_SMOKE)).toContain("smoke passed");
});

test("the programs in the release's docs compile and run", async () => {
  const args = ["run", "--typecheck.enabled=false", "tooling/docs/test/programs"];
  const { stdout } = await execa("node_modules/.bin/vitest", args, { cwd: ROOT, env: { MCP_SCHEMA_DOCS: release } });
  expect(stdout).toMatch(/\d\d passed/);
});

describe("the command", () => {
  const run = async (program: string, args: string[]): Promise<{ exitCode: number | undefined; stdout: string }> => {
    const { exitCode, stdout } = await execa(process.execPath, [program, ...args], {
      cwd: TRAFFIC,
      input: "",
      reject: false,
    });
    return { exitCode, stdout };
  };
  const before = (args: string[]) => run(join(release, "packages/cli/dist/main.js"), args);
  const now = (args: string[]) => run(join(current, "node_modules/@mcp-schema/cli/dist/main.js"), args);
  const server = ["--", process.execPath, "--print", JSON.stringify('{"jsonrpc":"2.0","id":1,"result":7}')];
  const recording = (): string => join(current, "recording.jsonl");

  const CALLS = [
    "validate --revision 2026-07-28 --type Tool --format json tool.json",
    "validate -r 2025-11-25 -t Prompt --format json tool.json",
    "validate --revision 2025-11-25 --from client --format json bare.jsonl",
    "validate --revision 2025-11-25 --from client --extensions --format json bare.jsonl",
    "validate --format json transcript.jsonl",
    "lint --format json transcript.jsonl",
    "lint --revision 2025-11-25 --off tool-name-characters --format json transcript.jsonl",
    "lint -r 2025-11-25 --from client --format json bare.jsonl",
    "lint --format json absent.jsonl",
    "validate --revision 2026-07-28 --type Tool --host openai --format json tool.json",
    "lint --host openai --format json transcript.jsonl",
    "diff 2025-11-25 2026-07-28 --format json",
    "diff 2026-07-28 2025-11-25 CallToolResult --format json",
  ];
  const TAPS = ["tap --revision 2025-11-25 --off schema --format json --out", "tap -r 2025-11-25 -o"];

  test.for(CALLS)("%s gives the release's status and JSON", async (call) => {
    // Message texts are not promised.
    const read = ({ exitCode, stdout }: Awaited<ReturnType<typeof run>>): object => ({
      exitCode,
      output: JSON.parse(stdout, (key, value) => (key === "message" || key === "failure" ? undefined : value)),
    });
    expect(read(await now(call.split(" ")))).toMatchObject(read(await before(call.split(" "))));
  });

  test.for(TAPS)("%s records as the release does", async (call) => {
    const outcomes = [];
    for (const program of [before, now]) {
      rmSync(recording(), { force: true });
      const outcome = await program([...call.split(" "), recording(), ...server]);
      outcomes.push({ ...outcome, recorded: JSON.parse(readFileSync(recording(), "utf8")) });
    }
    expect(outcomes[1]).toMatchObject(outcomes[0] as object);
  });

  test.for(["check", "validate", "lint", "tap", "proxy", "diff"])(
    "%s has every flag of the release's",
    async (name) => {
      const flagsOf = async (program: typeof now): Promise<string[]> =>
        (await program([name, "--help"])).stdout.match(/(?<=^ {2}|^ {2}-\w, )--?[\w-]+/gm) ?? [];
      const released = await flagsOf(before);
      expect(released).toContain("--help");
      expect(await flagsOf(now)).toEqual(expect.arrayContaining(released));
    },
  );
});
