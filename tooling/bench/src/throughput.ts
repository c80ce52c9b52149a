import { forVersion } from "@mcp-schema/all";
import { loadMixes, type Sample } from "./mixes.js";
import { peersFor } from "./peers.js";
import { printTable } from "./report.js";
import { race, type Tasks } from "./rounds.js";

/** Each row: its label, the task, and the task that it is a multiple of. */
const RATIOS = [
  ["`fromJson` ÷ `JSON.parse`", "fromJson", "parse"],
  ["SDK (Zod) ÷ `JSON.parse`", "sdk", "parse"],
  ["Ajv, checks only ÷ `JSON.parse`", "ajv", "parse"],
  ["`JSON.parse` and a deep freeze ÷ `JSON.parse`", "freeze", "parse"],
  ["`decodeMessage` ÷ `fromJson`", "decodeMessage", "fromJson"],
  ["`isValid` ÷ Ajv, on a parsed value", "isValid", "ajvParsed"],
] as const;

type Task = (typeof RATIOS)[number][1 | 2];

function prepare(sample: Sample) {
  const schema = forVersion(sample.revision as "2026-07-28");
  const definition = schema.definition(sample.definition);
  const { text, message, from, method } = sample;
  const options = { from, requestFor: () => method };
  const plain: unknown = JSON.parse(text);
  const { sdk, ajv } = peersFor(sample.revision, sample.definition);
  return { text, message, options, plain, definition, decode: schema.decodeMessage, sdk, ajv };
}

function freeze(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) for (let index = 0; index < value.length; index++) freeze(value[index]);
  else for (const key in value) freeze(value[key as never]);
  return Object.freeze(value);
}

const TASKS: Tasks<Task, ReturnType<typeof prepare>> = {
  parse: ({ text }) => JSON.parse(text),
  freeze: ({ text }) => freeze(JSON.parse(text)),
  fromJson: ({ definition, text }) => definition.fromJson(text),
  decodeMessage: ({ decode, message, options }) => decode(message, options),
  sdk: ({ sdk, text }) => sdk.parse(JSON.parse(text)),
  ajv: ({ ajv, text }) => ajv(JSON.parse(text)),
  isValid: ({ definition, plain }) => definition.isValid(plain),
  ajvParsed: ({ ajv, plain }) => ajv(plain),
};

export function throughput(dataFolder: string | undefined): void {
  const mixes = Object.entries(loadMixes(dataFolder));
  const races = race(
    TASKS,
    mixes.map(([, samples]) => samples.map(prepare)),
  );
  const rows = RATIOS.map(([label, task, base]) => {
    const ratios = races.map((ratio) => ratio(task, base));
    const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
    return [label, ...[...ratios, mean].map((ratio) => ratio.toFixed(2))];
  });
  const heads = mixes.map(([name, samples]) => `${samples.length} ${name}`);
  printTable([dataFolder ? "Recorded traffic" : "Seeded fixtures", ...heads, "Geometric mean"], rows);
}
