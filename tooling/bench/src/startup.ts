import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { inNewProcess } from "./child.js";
import { loadMixes } from "./mixes.js";
import { jsonSchemaOf } from "./peers.js";
import { median, printTable } from "./report.js";

export function startup(): void {
  const { text } = loadMixes(undefined).requests.findLast(({ method }) => method === "tools/call") ?? {};
  const schema = JSON.stringify(jsonSchemaOf("2026-07-28", "CallToolRequest"));
  const programs = Object.entries({
    "mcp-schema": '(await import("@mcp-schema/2026-07-28")).decodeMessage(text, { from: "client" })',
    SDK: '(await import("@modelcontextprotocol/core")).CallToolRequestSchema.parse(JSON.parse(text))',
    Ajv: `new (await import("ajv/dist/2020.js")).Ajv2020({ strict: false }).compile(${schema})(JSON.parse(text))`,
  });
  const time = ([, program]: [string, string]): number =>
    inNewProcess(`const text = ${JSON.stringify(text)}, start = performance.now();
      if (!(${program})) throw new Error("refused");
      console.log(performance.now() - start);`);
  const rounds = Array.from({ length: 15 }, () => programs.map(time));
  const times = programs.map((_, index) => median(rounds.map((each) => each[index] as number)));
  printTable(
    ["Import to first decode", "ms", "÷ SDK"],
    programs.map(([name], index) => [
      name,
      (times[index] ?? 0).toFixed(1),
      ((times[index] ?? 0) / (times[1] ?? 0)).toFixed(2),
    ]),
  );
  commandStartup(text ?? "");
}

/** By the wall clock, from starting the process to its end. */
function commandStartup(message: string): void {
  const command = fileURLToPath(new URL("dist/main.js", import.meta.resolve("@mcp-schema/cli/package.json")));
  const time = (...args: string[]): number => {
    const start = performance.now();
    execFileSync(process.execPath, args, { input: message, stdio: "pipe" });
    return performance.now() - start;
  };
  const rounds = Array.from({ length: 15 }, () => ({ lint: time(command, "lint", "-"), empty: time("-e", "") }));
  const figures = [
    median(rounds.map(({ lint }) => lint)).toFixed(0),
    median(rounds.map(({ lint, empty }) => lint / empty)).toFixed(2),
  ];
  printTable(
    ["The command", "ms", "÷ an empty Node process", "Target"],
    [["`lint` on one message", ...figures, "2.5"]],
  );
}
