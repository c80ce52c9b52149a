import type { Fault } from "../field.js";
import type { Line } from "../line.js";

/** Statuses with which a gateway or an authorization layer turns a request away before MCP sees it. */
export function isTurnedAway(status: number | undefined): boolean {
  return status !== undefined && [401, 403, 413, 429, 502, 503, 504].includes(status);
}

/** A fault unless the response is error `code`, or an error that the request earned by another fault. */
export function unlessRefused(line: Line, code: number, reason: string): Fault | undefined {
  const { errorCode } = line;
  if (errorCode === code || isTurnedAway(line.status)) return undefined;
  if (errorCode !== undefined && line.request?.earned.has(errorCode)) return undefined;
  if (line.kind === "result") return line.body.fault(`${reason}, which calls for error ${code}, not a result`);
  const actual = line.body.get("code");
  return actual.fault(`${reason}, which calls for error ${code}, not ${actual.shown}`);
}
