import type { Fault, Field } from "../field.js";
import { ErrorCode, MetaKey, severityOf } from "../protocol.js";
import { in2025, in2026, inBoth, type Rule } from "../rule.js";
import { unlessRefused } from "./refusal.js";

const log = "notification notifications/message";

function belowLevel(params: Field, threshold: number | undefined): Fault | undefined {
  const level = params.get("level");
  const isBelow = (severityOf(level.value) ?? Number.POSITIVE_INFINITY) < (threshold ?? 0);
  return isBelow ? level.fault(`${level.shown} is below the level that the client asked for`) : undefined;
}

export const loggingRules: readonly Rule[] = [
  {
    id: "invalid-log-level-rejected",
    level: "should",
    summary: "A server answers -32602 to a log level that does not exist.",
    sources: inBoth("server/utilities/logging#error-handling"),
    on: {
      response: (_, line, { revision }) => {
        const { request } = line;
        if (revision === "2025-11-25" && request?.method !== "logging/setLevel") return undefined;
        const level = revision === "2025-11-25" ? request?.params.get("level") : request?.meta.get(MetaKey.logLevel);
        return (
          level?.exists &&
          severityOf(level.value) === undefined &&
          unlessRefused(line, ErrorCode.invalidParams, `${level.shown} is not a log level`)
        );
      },
    },
  },
  {
    id: "log-meets-set-level",
    level: "should",
    summary: "After `logging/setLevel` succeeds, logs are at that level or above.",
    sources: in2025("schema#setlevelrequestparams"),
    on: { [log]: (params, _, { session }) => belowLevel(params, session.logSeverity) },
  },
  {
    id: "log-requires-log-level",
    level: "must",
    summary: "A server logs only for an unanswered request that has a `logLevel`.",
    sources: in2026("server/utilities/logging#per-request-log-level"),
    on: {
      [log]: (_, { message }, connection) =>
        connection.requests.client.logSeverity === undefined &&
        connection.unlessMissed(message.get("method").fault("no open request asks for logs")),
    },
  },
  {
    id: "log-meets-requested-level",
    level: "should",
    summary: "Logs are at the request's `logLevel` or above.",
    sources: in2026("server/utilities/logging#per-request-log-level"),
    on: {
      [log]: (params, _, connection) => {
        const fault = belowLevel(params, connection.requests.client.logSeverity);
        return fault && connection.unlessMissed(fault);
      },
    },
  },
];
