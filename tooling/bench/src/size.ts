import { gzipSync } from "node:zlib";
import { REVISIONS } from "@mcp-schema/all";
import { buildSync } from "esbuild";
import { printTable } from "./report.js";

/** Bytes of a browser bundle of the module, minified and gzipped. */
export function bundleSize(contents: string): number {
  const stdin = { contents, resolveDir: import.meta.dirname };
  const { outputFiles } = buildSync({ stdin, bundle: true, minify: true, format: "esm", write: false });
  return gzipSync(outputFiles[0]?.contents as Uint8Array).length;
}

export function size(): void {
  const row = (name: string, tool: string): string[] => [
    `\`${name}\``,
    ...["*", `{ ${tool} }`].map((names) => (bundleSize(`export ${names} from "${name}";`) / 1000).toFixed(1)),
  ];
  printTable(
    ["Minified and gzipped, kB", "Every export", "`Tool` alone"],
    [
      ...REVISIONS.map((revision) => row(`@mcp-schema/${revision}`, "Tool")),
      row("@modelcontextprotocol/core", "ToolSchema"),
    ],
  );
  const validators = {
    "`compileTool`": 'export { compileTool } from "@mcp-schema/tools";',
    "`createJsonSchemaValidator`": 'export { createJsonSchemaValidator } from "@mcp-schema/tools";',
    "Ajv, without formats": 'export { Ajv2020 } from "ajv/dist/2020.js";',
    "@cfworker/json-schema": 'export { Validator } from "@cfworker/json-schema";',
    "ata-validator/lite": 'export { Validator } from "ata-validator/lite";',
  };
  printTable(
    ["Validator", "Minified and gzipped, kB"],
    Object.entries(validators).map(([name, module]) => [name, (bundleSize(module) / 1000).toFixed(1)]),
  );
}
