import assert from "node:assert/strict";
import { Validator as CfValidator, type Schema } from "@cfworker/json-schema";
import { decodeMessage, toResultResponse } from "@mcp-schema/2025-11-25";
import { stringify } from "@mcp-schema/core";
import { compileTool } from "@mcp-schema/tools";
import * as sdk from "@modelcontextprotocol/core";
import { Ajv2020 } from "ajv/dist/2020.js";
import { Validator as AtaValidator } from "ata-validator/lite";
import { printTable } from "./report.js";
import { type Ratio, race } from "./rounds.js";
import { fourParameters, realTools, rows, type ToolSample, unionItems } from "./tool-samples.js";

/** As for `compileTool`, formats and defaults are off. cfworker has no such option for formats. */
const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false });
const ATA_OPTIONS = { assertFormat: false, useDefaults: false };
const FROM_CLIENT = { from: "client" } as const;
/** Compiling all of them would make a round take seconds. */
const EVERY_NTH_TOOL = 8;

type Prepared = ReturnType<typeof prepare>;

function prepare({ tool, args }: ToolSample) {
  return {
    tool,
    args,
    request: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: tool.name, arguments: args },
    }),
    contract: compileTool(tool),
    ata: new AtaValidator(structuredClone(tool.inputSchema), ATA_OPTIONS),
    validate: ajv.compile(tool.inputSchema),
    cfworker: new CfValidator(structuredClone(tool.inputSchema) as Schema, "2020-12"),
  };
}

const answer = () => ({ content: [{ type: "text" as const, text: "Done." }] });

const CHECKS = {
  check: ({ contract, args }: Prepared) => contract.checkArguments(args).ok,
  ata: ({ ata, args }: Prepared) => ata.isValidObject(args),
  ajv: ({ validate, args }: Prepared) => validate(args),
  cfworker: ({ cfworker, args }: Prepared) => cfworker.validate(args).valid,
};

/** From the text of a request to the text of its answer, which is the same for all three. */
const CALLS = {
  call({ contract, request }: Prepared) {
    const message = decodeMessage(request, FROM_CLIENT);
    const isCall = "method" in message && message.method === "tools/call";
    return (
      isCall && contract.checkArguments(message.params.arguments).ok && stringify(toResultResponse(message, answer()))
    );
  },
  sdk({ validate, request }: Prepared) {
    const message = sdk.JSONRPCMessageSchema.parse(JSON.parse(request)) as { id: number };
    if (!validate(sdk.CallToolRequestSchema.parse(message).params.arguments)) return false;
    return JSON.stringify({ jsonrpc: "2.0", id: message.id, result: sdk.CallToolResultSchema.parse(answer()) });
  },
  bare: ({ request }: Prepared) => JSON.stringify({ jsonrpc: "2.0", id: JSON.parse(request).id, result: answer() }),
};

/** With the first check, since each side leaves some of its work until then. */
const COMPILES = {
  compile: ({ tool, args }: Prepared) => compileTool(tool).checkArguments(args).ok,
  ajv: ({ tool, args }: Prepared) => ajv.removeSchema(tool.inputSchema).compile(tool.inputSchema)(args),
};

export function toolSchemas(dataFolder: string | undefined): void {
  const real = dataFolder ? realTools(dataFolder) : [];
  const workloads = Object.entries({
    ...(dataFolder && { [`${real.length} real tools`]: real }),
    "4 parameters": [fourParameters()],
    "100 rows": [rows(100)],
    "100 of a union": [unionItems(100)],
  });
  const mixes = workloads.map(([, samples]) => samples.map(prepare));
  for (const sample of mixes.flat()) {
    for (const call of Object.values(CALLS)) assert.equal(call(sample), CALLS.bare(sample));
  }
  const fewer = mixes.map((mix) => mix.filter((_, index) => index % EVERY_NTH_TOOL === 0));
  const [checks, calls, compiles] = [race(CHECKS, mixes), race(CALLS, mixes), race(COMPILES, fewer)];

  const shown = (figure: number): string => `${Number(figure.toPrecision(2))}`;
  const ratios = <Name extends string>(races: Ratio<Name>[], task: Name, base: Name): string[] =>
    races.map((ratio) => ratio(task, base).toFixed(2));
  const times = <Name extends string>(races: Ratio<Name>[], task: Name, samples = mixes): string[] =>
    races.map((ratio, index) => shown((1000 * ratio.milliseconds(task)) / (samples[index]?.length ?? 1)));
  printTable(
    ["Checking arguments", "Target", ...workloads.map(([name]) => name)],
    [
      ["`checkArguments`, µs", "", ...times(checks, "check")],
      ["÷ ata-validator/lite", "1.0", ...ratios(checks, "check", "ata")],
      ["÷ @cfworker/json-schema", "", ...ratios(checks, "check", "cfworker")],
      ["÷ Ajv, which generates code", "", ...ratios(checks, "check", "ajv")],
      ["A whole call, µs", "", ...times(calls, "call")],
      ["÷ the SDK's schemas with Ajv", "0.75", ...ratios(calls, "call", "sdk")],
      ["÷ bare JSON", "1.7", ...ratios(calls, "call", "bare")],
      ["Compiling and a first check, µs", "", ...times(compiles, "compile", fewer)],
      ["÷ Ajv", "0.25", ...ratios(compiles, "compile", "ajv")],
    ],
  );
  toolGrowth();
}

function toolGrowth(): void {
  const lengths = [100, 1000, 10_000, 100_000, 1_000_000];
  const races = race(
    { check: CHECKS.check },
    lengths.map((length) => [prepare(rows(length))]),
  );
  const perRow = races.map((ratio, index) => ((1e6 * ratio.milliseconds("check")) / (lengths[index] ?? 1)).toFixed(0));
  printTable(["Rows", ...lengths.map(String)], [["`checkArguments`, ns for each", ...perRow]]);
}
