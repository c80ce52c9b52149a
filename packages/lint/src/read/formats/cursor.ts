import type { LogEvent, LogFormat } from "./log-format.js";

/** The shared log of earlier versions has the server's name after the level. */
const PREFIX = /^[^[{"]{0,64}\[(?:info|warning|error)\] (?:[^:"[]{1,100}: )??/.source;
const COMPLAINT = new RegExp(
  String.raw`${PREFIX}(?:Client error(?: for command|:)|Error (?:listing \w+|calling tool '[^']{0,200}'):) `,
);
const STATUS = new RegExp(
  String.raw`${PREFIX}(?:(?:\[V2\] )?Handling \w+ action|Starting new stdio process|Client closed for command|Error in MCP: )`,
);

export const cursor: LogFormat = {
  whyNothing: "Cursor logs no messages, and this log has no complaint that shows a fault of the server",
  parse(line: string): LogEvent | undefined {
    const lead = COMPLAINT.exec(line)?.[0];
    if (lead) return { server: "", kind: "complaint", start: lead.length, end: line.length };
    return STATUS.test(line) ? { server: "", kind: "status" } : undefined;
  },
};
