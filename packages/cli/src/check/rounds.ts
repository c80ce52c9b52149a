import { valueAt } from "@mcp-schema/core/internal";
import { decliningRetry } from "@mcp-schema/lint/internal";
import type { Reply } from "../connection/dialogue.js";
import { sleep } from "../connection/wait.js";
import { codeOf, describeRefusal, spotOf, type Visit, type VisitOptions } from "./visit.js";

const LOG_LEVEL = "debug";
const MAX_ROUNDS = 10;
/** For a server that asks for nothing but its own state back, and so for time. */
const PAUSE_MS = 250;

/** For a revision in which the level holds for the whole connection. */
export async function askForLogs(visit: Visit): Promise<void> {
  if (!visit.offers("logging/setLevel")) return;
  const reply = await visit.demand("logging/setLevel", { level: LOG_LEVEL });
  // The linter knows a method that is declared and missing.
  if (reply.error === undefined || codeOf(reply) === visit.protocol.errorCodes.methodNotFound) return;
  const message = `the log level "${LOG_LEVEL}" got ${describeRefusal(reply)}; accept it, or do not declare "logging"`;
  visit.report("log-level-accepted", "should", spotOf(reply), message);
}

/**
 * Sends a request that asks for progress and logs, and again for as long as the server asks for what can be declined.
 * Gives the last reply.
 */
export async function demandResult(
  visit: Visit,
  method: string,
  params: object,
  options?: VisitOptions,
): Promise<Reply> {
  const { traits, metaKeys } = visit.protocol;
  const logging = traits.logLevelPerRequest && { [`${metaKeys.logLevel}`]: LOG_LEVEL };
  const _meta = { progressToken: `progress-${++visit.progressTokens}`, ...logging };
  let reply = await visit.demand(method, { ...params, _meta }, options);
  for (let round = 1; round < MAX_ROUNDS; round++) {
    const retry = decliningRetry(reply.request.message, reply);
    if (!retry) break;
    if (Object.keys(valueAt(reply.result, ["inputRequests"]) ?? {}).length === 0) await sleep(PAUSE_MS);
    reply = await visit.demand(method, retry, options);
  }
  return reply;
}
