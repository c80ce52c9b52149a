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
}
