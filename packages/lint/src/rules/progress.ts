import { canonical } from "@mcp-schema/core/internal";
import type { Field } from "../field.js";
import { asId } from "../id.js";
import type { Line } from "../line.js";
import type { Check, Faults, Rule } from "../rule.js";
import type { Call, Exchange } from "../state/exchange.js";
import { isActive } from "../state/requests.js";

/** A check of a progress notification whose token belongs to a known request. */
export function onProgress(check: (exchange: Exchange, params: Field, line: Line) => Faults): Record<string, Check> {
  return {
    "notification notifications/progress": (params, line, { requests }) => {
      const exchange = requests[line.to].withToken(params.get("progressToken"));
      return exchange && check(exchange, params, line);
    },
  };
}

/** Whether this may repeat `earlier`. Without HTTP sessions, a client resends a request whose stream broke unseen. */
function mayReissue({ traits, headers, method, body }: Line, earlier: Call | undefined): boolean {
  if (traits.httpSessions || !earlier || earlier.method !== method || !(headers ?? earlier.headers)) return false;
  const content = ({ value }: Field): string => canonical({ ...(value as object), _meta: null });
  return content(body) === content(earlier.params);
}

export const progressRules: readonly Rule[] = [
  {
    id: "progress-token-unique",
    level: "must",
    summary: "No two active requests of one side have the same progress token.",
    source: "basic/utilities/progress#progress-flow",
    on: {
      request: (_, line, { requests }) => {
        const token = line.meta.get(line.keys.progressToken);
        const holder = requests[line.from].withToken(token);
        if (!holder || !isActive(holder) || holder.probe) return undefined;
        if (mayReissue(line, requests[line.from].callOf(holder))) return undefined;
        return token.fault(`an active request already has the token ${token.shown}`);
      },
    },
  },
  {
    id: "progress-token-known",
    level: "must",
    summary: "Progress is reported only under a token that the peer's request supplied.",
    source: "basic/utilities/progress#behavior-requirements",
    on: {
      "notification notifications/progress": (params, { to }, connection) => {
        const token = params.get("progressToken");
        const requests = connection.requests[to];
        if (asId(token.value) === undefined || requests.withToken(token) || requests.forgotTokens) return undefined;
        const fault = token.fault(`no request from the ${to} has the token ${token.shown}`);
        // Naming a request by its id, or a token in the wrong type, is a mistake whatever came before the transcript.
        const mistaken = requests.find(asId(token.value))?.state === "open" || requests.hasTokenLike(token);
        return mistaken ? fault : connection.unlessMissed(fault);
      },
    },
  },
  {
    id: "progress-increases",
    level: "must",
    summary: "`progress` goes up with every notification.",
    source: "basic/utilities/progress#progress-flow",
    on: onProgress((exchange, params) => {
      const previous = exchange.progress?.floor;
      const progress = params.get("progress");
      const stalls = previous !== undefined && progress.number !== undefined && progress.number <= previous;
      return (
        stalls &&
        progress.fault(`progress went from ${previous} to ${progress.shown}; each value must be greater than the last`)
      );
    }),
  },
  {
    id: "progress-stops-after-response",
    level: "must",
    summary: "Progress ends with the request's response.",
    source: "basic/utilities/progress#implementation-notes",
    on: onProgress(
      ({ state, task, sharesToken }, params) =>
        state === "answered" &&
        !task &&
        !sharesToken &&
        params
          .get("progressToken")
          .fault("the request with this token has already been answered; finish sending progress before the response"),
    ),
  },
  {
    id: "task-progress-stops",
    level: "must",
    summary: "Progress ends when its task reaches a terminal status.",
    source: "basic/utilities/progress#behavior-requirements",
    needs: "coreTasks",
    on: onProgress(
      ({ task, sharesToken }, params) =>
        task?.endedAt !== undefined &&
        !sharesToken &&
        params
          .get("progressToken")
          .fault("the task with this token has already ended; finish sending progress before its last status"),
    ),
  },
];
