import { type Field, show } from "../field.js";
import type { Line } from "../line.js";
import { asId, MetaKey } from "../protocol.js";
import { each, in2026, type Rule } from "../rule.js";
import type { Connection } from "../state/connection.js";
import type { Exchange } from "../state/requests.js";

const acknowledged = "notifications/subscriptions/acknowledged";

/** The member of a subscription's filter that enables each notification. */
const filterKeys: ReadonlyMap<string | undefined, string> = new Map([
  ["notifications/tools/list_changed", "toolsListChanged"],
  ["notifications/prompts/list_changed", "promptsListChanged"],
  ["notifications/resources/list_changed", "resourcesListChanged"],
  ["notifications/resources/updated", "resourceSubscriptions"],
]);

const requestScoped = ["notifications/message", "notifications/progress"];

/** The open subscription that a server's message is tagged with. */
function subscriptionOf({ meta, from }: Line, { requests }: Connection): Exchange | undefined {
  const exchange = requests.client.find(asId(meta.get(MetaKey.subscriptionId).value));
  return from === "server" && exchange?.method === "subscriptions/listen" && exchange.state === "open"
    ? exchange
    : undefined;
}

function filterOf(line: Line, connection: Connection): Field | undefined {
  const filter = subscriptionOf(line, connection)?.call?.params.get("notifications");
  return filter?.isObject ? filter : undefined;
}

function isEnabled({ value }: Field): boolean {
  return value === true || (Array.isArray(value) && value.length > 0);
}

export const subscriptionRules: readonly Rule[] = [
  {
    id: "subscription-notification-tagged",
    level: "must",
    summary: "What a subscription delivers has a `subscriptionId` in `_meta`.",
    sources: in2026("basic/patterns/subscriptions#receiving-notifications"),
    on: {
      notification: (_, { method, meta }) =>
        (method === acknowledged || filterKeys.has(method)) &&
        !meta.has(MetaKey.subscriptionId) &&
        meta.fault(`"_meta" has no "${MetaKey.subscriptionId}"`),
    },
  },
  {
    id: "request-notification-not-on-subscription",
    level: "must",
    summary: "Logs and progress travel with their request, not on a subscription.",
    sources: in2026("server/utilities/logging#per-request-log-level"),
    on: {
      notification: (_, { method = "", meta }) =>
        requestScoped.includes(method) &&
        meta.has(MetaKey.subscriptionId) &&
        meta.get(MetaKey.subscriptionId).fault(`"${method}" must not be sent on a subscription`),
    },
  },
  {
    id: "subscription-id-active",
    level: "must",
    summary: "A `subscriptionId` leads to a `subscriptions/listen` request that has not ended.",
    sources: in2026("basic/patterns/subscriptions#receiving-notifications"),
    on: {
      notification: (_, { meta, from, method = "" }, connection) => {
        const tag = meta.get(MetaKey.subscriptionId);
        const id = asId(tag.value);
        if (id === undefined || from === "client" || requestScoped.includes(method)) return undefined;
        const requests = connection.requests.client;
        const exchange = requests.find(id);
        if (exchange?.method === "subscriptions/listen") {
          // A server may announce its teardown both ways, in either order.
          const ended = exchange.state === "answered" || exchange.state === "ended";
          return ended && method !== "notifications/cancelled" && tag.fault(`the subscription ${tag.shown} has ended`);
        }
        const fault = tag.fault(`${tag.shown} is not the id of a "subscriptions/listen" request`);
        if (exchange) return fault;
        const certain = connection.unlessIssued("client", id, fault);
        // Subscriptions outlive other requests, so one may well be older than a transcript that shows none.
        return certain?.ifWhole && !requests.hasListened ? undefined : certain;
      },
    },
  },
  {
    id: "subscription-ack-first",
    level: "must",
    summary: "A subscription starts with its acknowledgement.",
    sources: in2026("basic/patterns/subscriptions#acknowledgment"),
    on: each(["notification", "result subscriptions/listen"], (_, line, connection) => {
      const subscription = subscriptionOf(line, connection);
      return (
        subscription &&
        !subscription.acknowledged &&
        line.method !== acknowledged &&
        line.meta.get(MetaKey.subscriptionId).fault("the subscription has not been acknowledged yet")
      );
    }),
  },
  {
    id: "subscription-ack-subset",
    level: "should",
    summary: "An acknowledgement may narrow the requested filter, but not widen it.",
    sources: in2026("basic/patterns/subscriptions#acknowledgment"),
    on: {
      [`notification ${acknowledged}`]: (params, line, connection) => {
        const requested = filterOf(line, connection);
        if (!requested) return undefined;
        const granted = params.get("notifications");
        const uris = new Set(
          requested
            .get("resourceSubscriptions")
            .items()
            .map(({ value }) => value),
        );
        return [
          granted
            .members()
            .filter(({ key, value }) => value === true && !isEnabled(requested.get(key)))
            .map((flag) => flag.fault(`the client did not ask for ${show(flag.key)}`)),
          granted
            .get("resourceSubscriptions")
            .items()
            .filter(({ value }) => !uris.has(value))
            .map((uri) => uri.fault(`the client did not ask for ${uri.shown}`)),
        ];
      },
    },
  },
  {
    id: "subscription-filter-respected",
    level: "must",
    summary: "A change notification is of a kind that its subscription asked for.",
    sources: in2026("basic/patterns/subscriptions#opening-a-stream"),
    on: {
      notification: (_, line, connection) => {
        const key = filterKeys.get(line.method);
        const filter = filterOf(line, connection);
        const unwanted = key !== undefined && filter && !isEnabled(filter.get(key));
        return unwanted && line.message.get("method").fault(`the subscription did not ask for "${key}"`);
      },
    },
  },
  {
    id: "subscription-result-id-matches",
    level: "should",
    summary: "In the result that ends a subscription, `subscriptionId` equals `id`.",
    sources: in2026("basic/patterns/subscriptions#graceful-closure"),
    on: {
      SubscriptionsListenResult: (_, { meta, id }) => {
        const tag = meta.get(MetaKey.subscriptionId);
        return (
          id !== undefined && tag.value !== id && tag.fault(`the subscription id is ${tag.shown}, not ${show(id)}`)
        );
      },
    },
  },
];
