import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { median, printTable } from "./report.js";

const PROGRAMS: Record<string, string> = {
  "mcp-schema": `import { CallToolResult, ClientRequest, Tool } from "@mcp-schema/2026-07-28";
    const request = ClientRequest.fromJson("");
    export const name: string = request.method === "tools/call" ? request.params.name : "";
    export const tool = Tool.create({ name, inputSchema: { type: "object" } });
    export const result = CallToolResult.create({ content: [{ type: "text", text: tool.name }] }).toJSON();`,
  SDK: `import { CallToolResultSchema, ClientRequestSchema, ToolSchema } from "@modelcontextprotocol/core";
    const request = ClientRequestSchema.parse(JSON.parse(""));
    export const name: string = request.method === "tools/call" ? request.params.name : "";
    export const tool = ToolSchema.parse({ name, inputSchema: { type: "object" } });
    export const result = CallToolResultSchema.parse({ content: [{ type: "text", text: tool.name }] });`,
};

export function typeCheck(): void {
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  const folder = mkdtempSync(join(import.meta.dirname, "../node_modules/.type-check-"));
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", types: [], skipLibCheck: true };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files: ["program.mts"] }));
  const run = (program: string): string => {
    writeFileSync(join(folder, "program.mts"), program);
    return execFileSync(process.execPath, [tsc, "--project", folder, "--extendedDiagnostics"], { encoding: "utf8" });
  };
  const rounds = Array.from({ length: 5 }, () => Object.values(PROGRAMS).map(run));
  rmSync(folder, { recursive: true });
  const figure = (index: number, label: string): number =>
    median(rounds.map((each) => Number(new RegExp(`${label}:\\s+([\\d.]+)`).exec(each[index] as string)?.[1])));
  printTable(
    ["`tsc` on a small file", "Seconds", "MB"],
    Object.keys(PROGRAMS).map((name, index) => [
      name,
      figure(index, "Total time").toFixed(2),
      (figure(index, "Memory used") / 1000).toFixed(0),
    ]),
  );
}
