import { cpus } from "node:os";
import { resolve } from "node:path";
import { adapting } from "./adapt.js";
import { hopGrowth, hopMemory, hops } from "./hops.js";
import { proxyDelay } from "./proxy.js";
import { scaling } from "./scaling.js";
import { size } from "./size.js";
import { startup } from "./startup.js";
import { throughput } from "./throughput.js";
import { toolSchemas } from "./tool-schemas.js";
import { typeCheck } from "./type-check.js";

const data = process.env.MCP_SCHEMA_DATA && resolve(process.env.MCP_SCHEMA_DATA);
const PARTS: Record<string, () => void | Promise<void>> = {
  hops: () => hops(data),
  memory: () => hopMemory(data),
  growth: hopGrowth,
  throughput: () => throughput(data),
  proxy: proxyDelay,
  tools: () => toolSchemas(data),
  adapt: () => adapting(data),
  startup,
  size,
  scaling,
  types: typeCheck,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (chosen.every((name) => Object.hasOwn(PARTS, name))) {
  console.log(
    `Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}, ${process.platform} ${process.arch}`,
  );
  for (const name of chosen) await PARTS[name]?.();
} else {
  console.error(`Usage: pnpm bench [${Object.keys(PARTS).join("] [")}]`);
  process.exitCode = 2;
}
