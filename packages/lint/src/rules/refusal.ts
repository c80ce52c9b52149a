import type { Fault } from "../field.js";
import type { ErrorName, Line } from "../line.js";

/** Statuses with which a gateway or an authorization layer turns a request away before MCP sees it. */
export function isTurnedAway(status: number | undefined): boolean {
  return status !== undefined && [401, 403, 413, 429, 502, 503, 504].includes(status);
}

/** A fault unless the response is that error, or the right error for another fault of the request. */
export function unlessRefused(line: Line, error: ErrorName, reason: string): Fault | undefined {
  const { errorCode } = line;
  if (line.isError(error) || isTurnedAway(line.status)) return undefined;
  if (errorCode !== undefined && line.request?.earned.has(errorCode)) return undefined;
  const expected = `${reason}, which calls for error ${line.protocol.errorCodes[error]}`;
  if (line.kind === "result") return line.body.fault(`${expected}, not a result`);
  const actual = line.body.get("code");
  return actual.fault(`${expected}, not ${actual.shown}`);
}
