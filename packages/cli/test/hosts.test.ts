import { expect, test } from "vitest";
import { execute, handshake, jsonl, report } from "./helpers.js";

const toolWith = (name, property) => ({
  name: `use_${name}`,
  description: "Fires.",
  inputSchema: { type: "object", properties: { [name]: property } },
});
const TOOLS = JSON.stringify([
  ...["a", "b", "c"].map((name) => toolWith(name, { type: "object", additionalProperties: false })),
  toolWith("d", { type: "string", const: "a" }),
  toolWith("e", { type: "string", minLength: 2 }),
]);

test("a host's findings are grouped by limit, with a count and the way out; JSON has each", async () => {
  const { status, stdout } = await execute(["validate", "--host", "gemini", "-"], TOOLS);
  expect([status, stdout.match(/= host\/gemini\/keyword-unsupported/g).length]).toEqual([1, 1]);
  expect(stdout).toMatch(/3 more like this \(host\/gemini\/keyword-unsupported\).*"const"/);
  expect(stdout).toContain("`mcp-schema proxy --host gemini`");
  const { found } = await report(["validate", "--host", "gemini"], TOOLS);
  expect(found.filter((each) => each.includes("keyword-unsupported"))).toHaveLength(4);
});

test("the way out names a host that the proxy takes", async () => {
  const { stdout } = await execute(["validate", "--host", "anthropic-strict", "-"], TOOLS);
  expect(stdout).toContain("`mcp-schema proxy --host anthropic`");
});

test("without --host, one line says which hosts would refuse how many tools", async () => {
  const { status, stderr } = await execute(["validate", "-"], `${TOOLS}\n${TOOLS}`);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/would refuse, out of 5: .*gemini 4\b/)]);
});

test("--host with no tools to check is no all-clear", async () => {
  const { status, stderr } = await execute(["lint", "--host", "gemini", "-"], jsonl(...handshake()));
  expect([status, stderr]).toEqual([2, expect.stringContaining("--host had nothing to check")]);
});
