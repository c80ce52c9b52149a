import type { Revision } from "@mcp-schema/all";
import { checkFiles } from "../input/check-files.js";
import type { FormatName } from "../output/format.js";
import { TrafficReader } from "../readers/traffic.js";
import { LintCheck, type LintSettings } from "../traffic/lint-check.js";
import { Session, type StartCheck } from "../traffic/session.js";

export interface LintOptions extends LintSettings {
  readonly revision?: Revision;
  readonly format: FormatName;
}

export function lint(paths: readonly string[], options: LintOptions): Promise<number> {
  const { revision, format } = options;
  const start: StartCheck = (chosen, listener, version) => new LintCheck(chosen, options, listener, version);
  return checkFiles(paths, {
    revision,
    format,
    noun: "message",
    newReader: () => new TrafficReader(),
    newSession: (listener) => new Session(revision, start, listener),
    refusal(reader, hasErrors) {
      // A server's stray output is a fault of the traffic even where no message was kept.
      if (reader.hasTraffic && hasErrors) return undefined;
      const cause = reader.hasTraffic
        ? "no message in it is whole and within the limits"
        : (reader.whyNothing ?? "it holds no JSON-RPC message");
      return `nothing can be checked: ${cause}. To record the traffic, run the server under \`mcp-schema tap --out session.jsonl -- <command>\``;
    },
  });
}
