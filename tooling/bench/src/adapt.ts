import { readFileSync } from "node:fs";
import { join } from "node:path";
import { adaptTools, compileTool, type Host } from "@mcp-schema/tools";
import { printTable } from "./report.js";
import { race } from "./rounds.js";
import { fourParameters, realTools, rows, type ToolSample } from "./tool-samples.js";

const HOSTS: readonly Host[] = ["openai-strict", "anthropic-strict", "gemini", "anthropic"];
const GITHUB = "tools/lists/github-mcp-server-2026-08-20.json";

type Prepared = ReturnType<typeof prepare>;

function prepare({ tool, args }: ToolSample, host: Host) {
  const adapted = adaptTools([tool], { host });
  const { name, arguments: written } = adapted.toModel({ name: tool.name, arguments: args });
  return {
    adapted,
    call: { name, arguments: JSON.stringify(written) },
    contract: compileTool(tool),
    args,
  };
}

const CALLS = {
  fromModel: ({ adapted, call }: Prepared) => adapted.fromModel(call).ok,
  check: ({ contract, call, args }: Prepared) => JSON.parse(call.arguments) && contract.checkArguments(args).ok,
};

export function adapting(dataFolder: string | undefined): void {
  const workloads = Object.entries({
    ...(dataFolder && { "real tools": realTools(dataFolder) }),
    "4 parameters": [fourParameters()],
    "100 rows": [rows(100)],
  });
  const table = workloads.map(([name, samples]) => {
    const races = race(
      CALLS,
      HOSTS.map((host) => samples.map((sample) => prepare(sample, host))),
    );
    return [
      `\`fromModel\` ÷ parsing and \`checkArguments\`, ${name}`,
      "3",
      ...races.map((ratio) => ratio("fromModel", "check").toFixed(2)),
    ];
  });
  printTable(["Adapting tools", "Target", ...HOSTS], [...(dataFolder ? wholeList(dataFolder) : []), ...table]);
}

function wholeList(dataFolder: string): string[][] {
  const tools: ToolSample["tool"][] = JSON.parse(readFileSync(join(dataFolder, GITHUB), "utf8")).tools;
  const tasks = {
    adapt: (host: Host) => adaptTools(tools, { host }),
    compile: () => tools.map((tool) => compileTool(tool)),
  };
  const races = race(
    tasks,
    HOSTS.map((host) => [host]),
  );
  return [
    [`GitHub's ${tools.length} tools, ms`, "100", ...races.map((ratio) => ratio.milliseconds("adapt").toFixed(0))],
    ["÷ `compileTool` of each", "", ...races.map((ratio) => ratio("adapt", "compile").toFixed(1))],
  ];
}
