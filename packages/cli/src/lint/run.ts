import { createTextLinter } from "@mcp-schema/lint/read";
import { checkFiles, type Job } from "../input/check-files.js";
import type { Io } from "../io.js";
import type { SharedOptions } from "../usage/options.js";

export function lint(paths: readonly string[], options: SharedOptions, io: Io): Promise<number> {
  const { revision, from, off, host, format } = options;
  const start: Job["start"] = (listener) => createTextLinter(listener, { revision, from, off, hosts: host });
  return checkFiles(paths, { format, noun: "message", start }, io);
}
