import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { execute, save } from "./helpers.js";

const page = readFileSync(new URL("../../../docs/command/lint.md", import.meta.url), "utf8");
const blocks = (language: string) =>
  [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);

test("the manual's commands run on its files, and print what it shows", async () => {
  const steps = blocks("console").flatMap((block) => [...block.matchAll(/^\$ (\S+) (.*)\n((?:(?!\$ ).*\n)*)/gm)]);
  const commands = blocks("sh").flatMap((block) => block.match(/(?<=^mcp-schema )[^>\n]+/gm) ?? []);
  expect([steps.length, commands.length]).not.toContain(0);
  for (const [, program, args, output] of steps) {
    if (program === "cat") save(args, output);
    else expect((await execute(args.split(" "))).stdout).toBe(output);
  }
  for (const args of commands) expect((await execute(args.trim().split(" "))).status).toBe(1);
});
