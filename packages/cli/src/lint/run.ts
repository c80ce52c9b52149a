import { createTextLinter } from "@mcp-schema/lint/read";
import { checkFiles } from "../input/check-files.js";
import type { Io } from "../io.js";
import type { SharedOptions } from "../usage/options.js";

export function lint(paths: readonly string[], options: SharedOptions, io: Io): Promise<number> {
  return checkFiles(paths, options, { noun: "message", start: createTextLinter }, io);
}
