import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inNewProcess } from "./child.js";
import { Fixtures } from "./fixtures.js";
import { printTable } from "./report.js";

interface Cost {
  readonly nanosPerByte: number;
  readonly peakPerByte: number;
}

const fixtures = new Fixtures();

/** Each is about half a megabyte at scale 1. */
const INPUTS: Record<string, (scale: number) => [string, object]> = {
  "Tool list": (scale) => ["ListToolsResult", { tools: fixtures.some(1200 * scale, () => fixtures.tool()) }],
  Blob: (scale) => [
    "CallToolResult",
    { content: [{ type: "image", mimeType: "image/png", data: "QUJD".repeat(125_000 * scale) }] },
  ],
  "Numeric rows": (scale) => {
    const rows = fixtures.some(7000 * scale, () => fixtures.some(10, () => fixtures.below(1e5) / 100));
    return ["CallToolResult", { content: [], structuredContent: { rows } }];
  },
};

/** The peak is the growth of the process while it holds the text and decodes it once; the time is the best of five. */
function measure(file: string, decode: string): Cost {
  return inNewProcess(
    `import { readFileSync } from "node:fs";
    import * as schema from "@mcp-schema/2025-11-25";
    const before = process.memoryUsage.rss(), text = readFileSync(${JSON.stringify(file)}, "utf8");
    const value = ${decode}(text), peak = Math.max(process.memoryUsage.rss(), ownPeak()) - before;
    // resourceUsage().maxRSS would count the parent's memory at the fork.
    function ownPeak() { return /VmHWM:\\s*(\\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1] * 1024; }
    const times = Array.from({ length: 5 }, () => { gc(); const start = performance.now(); ${decode}(text); return performance.now() - start; });
    console.log(JSON.stringify({ nanosPerByte: (Math.min(...times) * 1e6) / text.length, peakPerByte: value && peak / text.length }));`,
    "--expose-gc",
  );
}

export function scaling(): void {
  if (process.platform !== "linux") {
    console.log("\nScaling is skipped: peak memory is read from Linux's /proc.");
    return;
  }
  const folder = mkdtempSync(join(tmpdir(), "mcp-schema-bench-"));
  const file = join(folder, "input.json");
  const rows = Object.entries(INPUTS).flatMap(([name, make]) =>
    [1, 10, 100].map((scale) => {
      const [definition, value] = make(scale);
      const text = JSON.stringify(value);
      writeFileSync(file, text);
      const [ours, bare] = [measure(file, `schema.${definition}.fromJson`), measure(file, "JSON.parse")];
      const figures = (["nanosPerByte", "peakPerByte"] as const).flatMap((key) => [
        ours[key].toFixed(1),
        (ours[key] / bare[key]).toFixed(2),
      ]);
      return [name, (text.length / 1e6).toFixed(1), ...figures];
    }),
  );
  rmSync(folder, { recursive: true });
  printTable(["`fromJson` of", "MB", "ns per byte", "÷ `JSON.parse`", "Peak bytes per byte", "÷ `JSON.parse`"], rows);
}
