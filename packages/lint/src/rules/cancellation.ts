import { asId, MetaKey } from "../protocol.js";
import { in2025, in2026, inBoth, type Rule } from "../rule.js";

const cancelled = "notification notifications/cancelled";
const source2025 = "basic/utilities/cancellation#behavior-requirements";
const source2026 = "basic/patterns/cancellation#behavior-requirements";

export const cancellationRules: readonly Rule[] = [
  {
    id: "cancel-has-request-id",
    level: "must",
    summary: "`notifications/cancelled` has a `requestId`.",
    sources: in2025("schema#cancellednotificationparams"),
    on: {
      [cancelled]: (params) => !params.has("requestId") && params.fault('there is no "requestId"'),
    },
  },
  {
    id: "cancel-names-own-request",
    level: "must",
    summary: "A side cancels only requests that it has sent.",
    sources: inBoth(source2025, source2026),
    on: {
      [cancelled]: (params, { from }, connection) => {
        const field = params.get("requestId");
        const id = asId(field.value);
        if (id === undefined || (connection.revision === "2026-07-28" && from === "server")) return undefined;
        return connection.unlessIssued(from, id, field.fault(`the ${from} sent no request with the id ${field.shown}`));
      },
    },
  },
  {
    id: "cancel-not-initialize",
    level: "must",
    summary: "`initialize` cannot be cancelled.",
    sources: in2025(source2025),
    on: {
      [cancelled]: (params, { from }, { requests }) => {
        const id = params.get("requestId");
        return requests[from].find(asId(id.value))?.method === "initialize" && id.fault('this cancels "initialize"');
      },
    },
  },
  {
    id: "cancel-not-for-task",
    level: "must",
    summary: "Stopping a task takes `tasks/cancel`, not `notifications/cancelled`.",
    sources: in2025(source2025),
    on: {
      [cancelled]: (params, { from }, { requests }) => {
        const id = params.get("requestId");
        return (
          requests[from].find(asId(id.value))?.asTask && id.fault('this request runs as a task; use "tasks/cancel"')
        );
      },
    },
  },
  {
    id: "server-cancels-only-subscriptions",
    level: "must",
    summary: "The only thing that a server cancels is a `subscriptions/listen` request.",
    sources: in2026(source2026),
    on: {
      [cancelled]: (params, { from }, connection) => {
        const field = params.get("requestId");
        const id = asId(field.value);
        if (id === undefined || from === "client") return undefined;
        const fault = field.fault(`${field.shown} is not the id of a "subscriptions/listen" request`);
        const exchange = connection.requests.client.find(id);
        return exchange
          ? exchange.method !== "subscriptions/listen" && fault
          : connection.unlessIssued("client", id, fault);
      },
    },
  },
  {
    id: "silent-after-cancel",
    level: "should",
    summary: "Nothing more is sent for a cancelled request. A message that crossed the cancellation is harmless.",
    sources: inBoth(source2025, "basic/transports/stdio#cancellation"),
    on: {
      response: (message, { exchange }) =>
        exchange?.state === "cancelled" && message.get("id").fault("this answers a request that was cancelled"),
      notification: (params, { method, meta, to }, { requests }) => {
        const isProgress = method === "notifications/progress";
        const field = isProgress ? params.get("progressToken") : meta.get(MetaKey.subscriptionId);
        const exchange = isProgress ? requests[to].withToken(field) : requests[to].find(asId(field.value));
        return exchange?.state === "cancelled" && field.fault("this belongs to a request that was cancelled");
      },
    },
  },
];
