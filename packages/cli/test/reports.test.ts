// Inputs after public bug reports, each with the answer that it should get.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, it, onTestFinished } from "vitest";
import { execute } from "./helpers.js";

const data = process.env.MCP_SCHEMA_DATA;
const pathOf = (name) => join(data, "reports", name);
const read = (name) => readFileSync(pathOf(name), "utf8");
const cases = data
  ? read("expected.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
  : [];

/** Starts a mock, which prints its URL. */
async function serve(name) {
  const mock = spawn(process.execPath, [pathOf(name)], { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void mock.kill());
  const [line] = await once(createInterface({ input: mock.stdout }), "line");
  return line;
}

/** The text format quotes the input, which must not count as an explanation. */
function wordsOf(report) {
  const { findings = [] } = report === "" ? {} : JSON.parse(report);
  return findings.map(({ pointer, message }) => `${pointer} ${message}`).join("\n");
}

describe.skipIf(!data)("the reports in MCP_SCHEMA_DATA", () => {
  it("are there", () => expect(cases.length).toBeGreaterThan(0));

  it.each(cases)(
    "$file",
    async ({ command: [name, ...rest], serve: mock, stdin, exit, mentions }) => {
      const url = mock && (await serve(mock));
      const args = rest.map((word) => (word === "{url}" ? url : existsSync(pathOf(word)) ? pathOf(word) : word));
      const format = name === "proxy" ? [] : ["--format", "json"];
      const { status, stdout, stderr } = await execute([name, ...format, ...args], stdin && read(stdin), {
        env: { PATH: process.env.PATH },
      });
      const said = `${name === "proxy" ? stdout : wordsOf(stdout)}\n${stderr}`.replaceAll(pathOf(""), "");
      expect.soft(status).toBe(exit);
      for (const word of mentions) expect.soft(said).toContain(word);
    },
    30_000,
  );
});
