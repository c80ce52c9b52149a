import { forVersion } from "@mcp-schema/all";
import { createTextValidator } from "@mcp-schema/lint/internal";
import { checkFiles, type Job } from "../input/check-files.js";
import type { Io } from "../io.js";
import { unknownName } from "../names.js";
import type { SharedOptions } from "../usage/options.js";

export interface ValidateOptions extends SharedOptions {
  readonly type?: string;
  readonly extensions?: boolean;
}

export function validate(paths: readonly string[], options: ValidateOptions, io: Io): Promise<number> {
  const { revision, type, extensions } = options;
  if (revision && type !== undefined) {
    const names: readonly string[] = forVersion(revision).definitionNames;
    if (!names.includes(type)) throw unknownName(`${revision} has no definition`, type, names);
  }
  const start: Job["start"] = (listener, shared) =>
    createTextValidator(listener, { ...shared, type, acceptsUnknown: extensions });
  return checkFiles(paths, options, { noun: type === undefined ? "message" : "value", start }, io);
}
