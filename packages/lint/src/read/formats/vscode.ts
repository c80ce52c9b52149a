import { readSource } from "../text/values.js";
import type { LogEvent, LogFormat } from "./log-format.js";

const PREFIX = /^[^[{"]{0,64}\[(?:trace|debug|info|warning|error)\] |^(?=\[(?:editor|server) -> )/;
const MESSAGE = /^\[(?:(editor) -> server|server -> editor)\] /;
const NOT_JSON = "Failed to parse message: ";
const STATUS = /^(?:Connection state: |Starting server from \w+ extension host|Waiting for server to respond)/;

/** Each server has a log of its own. */
const server = "";

export const vscode: LogFormat = {
  whyNothing:
    'this VS Code log holds no messages; they are logged at the level Debug ("Developer: Set Log Level" in the command palette)',
  parse(line: string): LogEvent | undefined {
    const prefix = PREFIX.exec(line)?.[0];
    if (prefix === undefined) return undefined;
    const text = line.slice(prefix.length);
    const end = line.length;
    if (STATUS.test(text)) return { server, kind: "status" };
    if (text.startsWith("Starting server ")) return { server, kind: "start" };

    const [lead, editor] = MESSAGE.exec(text) ?? [];
    if (lead)
      return { server, kind: "message", from: editor ? "client" : "server", start: prefix.length + lead.length, end };
    if (!text.startsWith(NOT_JSON)) return undefined;
    const start = prefix.length + NOT_JSON.length;
    const quoted = readSource({ text: line.slice(start), line: 0 });
    const output = quoted.fault ? line.slice(start) : String(quoted.value);
    // A blank line, or the empty event that primes a stream, is no fault.
    return output.trim() === "" ? undefined : { server, kind: "stray", text: output.trimEnd(), start, end };
  },
};
