import type { Field } from "../field.js";
import { asId } from "../protocol.js";
import { type Check, type Faults, in2025, inBoth, type Rule } from "../rule.js";
import type { Exchange } from "../state/requests.js";

/** A check of progress whose token leads to a request. */
export function onProgress(check: (exchange: Exchange, params: Field) => Faults): Record<string, Check> {
  return {
    "notification notifications/progress": (params, { to }, { requests }) => {
      const exchange = requests[to].withToken(params.get("progressToken"));
      return exchange && check(exchange, params);
    },
  };
}

function isActive({ state, task }: Exchange): boolean {
  return state === "open" || (task !== undefined && task.endedAt === undefined);
}

function sources(heading: string): Rule["sources"] {
  return inBoth(`basic/utilities/progress#${heading}`, `basic/patterns/progress#${heading}`);
}

export const progressRules: readonly Rule[] = [
  {
    id: "progress-token-unique",
    level: "must",
    summary: "No two active requests of one side have the same progress token.",
    sources: sources("progress-flow"),
    on: {
      request: (_, { from, meta }, { requests }) => {
        const token = meta.get("progressToken");
        const holder = requests[from].withToken(token);
        return holder && isActive(holder) && token.fault(`an active request already has the token ${token.shown}`);
      },
    },
  },
  {
    id: "progress-token-known",
    level: "must",
    summary: "Progress is reported only under a token that the peer's request supplied.",
    sources: sources("behavior-requirements"),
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
    sources: sources("progress-flow"),
    on: onProgress(({ progress: previous, sharesToken }, params) => {
      const progress = params.get("progress");
      const stalls = previous !== undefined && progress.number !== undefined && progress.number <= previous;
      return stalls && !sharesToken && progress.fault(`progress went from ${previous} to ${progress.shown}`);
    }),
  },
  {
    id: "progress-stops-after-response",
    level: "must",
    summary: "Progress ends with the request's response.",
    sources: sources("implementation-notes"),
    on: onProgress(
      ({ state, task, sharesToken }, params) =>
        state === "answered" &&
        !task &&
        !sharesToken &&
        params.get("progressToken").fault("the request with this token has already been answered"),
    ),
  },
  {
    id: "task-progress-stops",
    level: "must",
    summary: "Progress ends when its task reaches a terminal status.",
    sources: in2025("basic/utilities/progress#behavior-requirements"),
    on: onProgress(
      ({ task, sharesToken }, params) =>
        task?.endedAt !== undefined &&
        !sharesToken &&
        params.get("progressToken").fault("the task with this token has already ended"),
    ),
  },
];
