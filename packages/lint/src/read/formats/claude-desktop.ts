import type { Side } from "../../types.js";
import { NOT_JSON } from "./complaints.js";
import type { LogEvent, LogFormat } from "./log-format.js";

const LEVEL = String.raw`\[(?:debug|info|warn|error)\]`;
/** A server's standard error shares the log, and may leave its line open before the time. */
const LEAD = String.raw`^(?:[^"]{0,1000}?T[\d:.]{8,12}Z |[^[{"]{0,64})`;
/** A server's own log has its name before the level, and the shared log after it. */
const PREFIX = new RegExp(String.raw`${LEAD}(?:${LEVEL} \[(.{1,200}?)\]|\[(.{1,200}?)\] ${LEVEL}) `);
const MESSAGE = /^Message from (client|server): /;
const STATUS = /^(?:Server started and connected|(?:Server|Client) transport closed|Using MCP server command)/;
const METADATA = " { metadata: undefined }";
/** It may fall inside a string and leave valid JSON. */
const TRUNCATION = /\[(\d+) chars truncated\]/;

export const claudeDesktop: LogFormat = {
  whyNothing: "this Claude Desktop log holds no whole message; recent versions log only methods and ids",
  parse(line: string): LogEvent | undefined {
    const [prefix, sharedName, ownName] = PREFIX.exec(line) ?? [];
    if (prefix === undefined) return undefined;
    const server = sharedName ?? ownName ?? "";
    const text = line.slice(prefix.length).trimEnd();
    if (text.startsWith("Initializing server...")) return { server, kind: "start" };
    if (STATUS.test(text)) return { server, kind: "status" };

    const [lead, from] = MESSAGE.exec(text) ?? [];
    if (lead === undefined) {
      const [complaint, quoted = "…"] = NOT_JSON.exec(text) ?? [];
      if (complaint === undefined) return undefined;
      return { server, kind: "stray", text: quoted, start: prefix.length, end: prefix.length + complaint.length };
    }
    const end = prefix.length + text.length - (text.endsWith(METADATA) ? METADATA.length : 0);
    const payload = { server, from: from as Side, start: prefix.length + lead.length, end };
    if (/^(?:method|id)=/.test(text.slice(lead.length))) {
      return { ...payload, kind: "cut", cause: "the log has only the method and id of this message" };
    }
    const lost = TRUNCATION.exec(text)?.[1];
    if (lost === undefined) return { ...payload, kind: "message" };
    return { ...payload, kind: "cut", cause: `the log cut ${lost} characters out of this message` };
  },
};
