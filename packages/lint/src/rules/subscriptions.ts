import { type Field, show } from "../field.js";
import { asId } from "../id.js";
import type { Line } from "../line.js";
import { each, type Rule } from "../rule.js";
import { keyOf } from "../size.js";
import type { Connection } from "../state/connection.js";
import type { Exchange } from "../state/exchange.js";

const acknowledged = "notifications/subscriptions/acknowledged";

const requestScoped = ["notifications/message", "notifications/progress"];

/** The open subscription that a server's message is tagged with. */
function subscriptionOf({ meta, keys, from }: Line, { requests }: Connection): Exchange | undefined {
  const exchange = requests.client.find(asId(meta.get(keys.subscriptionId).value));
  return from === "server" && exchange?.method === "subscriptions/listen" && exchange.state === "open"
    ? exchange
    : undefined;
}

function filterOf(line: Line, connection: Connection): Field | undefined {
  const filter = connection.requests.client.callOf(subscriptionOf(line, connection))?.params.get("notifications");
  return filter?.isObject ? filter : undefined;
}

/** The requests that open the streams on which a method may travel; undefined for an unknown or a third party's method. */
function ownStreams(method: string | undefined, vocabulary: Line["vocabulary"]): readonly string[] | undefined {
  const known = vocabulary.method(method);
  if (!known) return undefined;
  if (known.extension === undefined || known.filterKey) return [];
  const official = vocabulary.official.find(({ id }) => id === known.extension);
  return official && (official.streams ?? []);
}

function isEnabled({ value }: Field): boolean {
  return value === true || (Array.isArray(value) && value.length > 0);
}

export const subscriptionRules: readonly Rule[] = [
  {
    id: "subscription-notification-tagged",
    level: "must",
    summary: "What a subscription delivers has a `subscriptionId` in `_meta`.",
    source: "basic/patterns/subscriptions#receiving-notifications",
    needs: "listenSubscriptions",
    on: {
      notification: (_, { method, known, meta, keys }, { requests }) => {
        const tag = meta.get(keys.subscriptionId);
        const isTagged = tag.hasContent || !!requests.client.find(asId(tag.value));
        const isDelivered = method === acknowledged || known?.filterKey !== undefined;
        return isDelivered && !isTagged && meta.fault(`"_meta" has no "${keys.subscriptionId}"`);
      },
    },
  },
  {
    id: "request-notification-not-on-subscription",
    level: "must",
    summary: "Logs and progress travel with their request, not on a subscription.",
    source: "server/utilities/logging#per-request-log-level",
    needs: "listenSubscriptions",
    on: {
      notification: (_, { method = "", meta, keys }) =>
        requestScoped.includes(method) &&
        meta.has(keys.subscriptionId) &&
        meta.get(keys.subscriptionId).fault(`"${method}" must not be sent on a subscription`),
    },
  },
  {
    id: "subscription-id-active",
    level: "must",
    summary: "A `subscriptionId` leads to a `subscriptions/listen` request that has not ended.",
    source: "basic/patterns/subscriptions#receiving-notifications",
    needs: "listenSubscriptions",
    on: {
      notification: (_, { meta, keys, from, method = "", vocabulary, broke }, connection) => {
        const tag = meta.get(keys.subscriptionId);
        const id = asId(tag.value);
        if (id === undefined || from === "client" || requestScoped.includes(method)) return undefined;
        if (broke.has("subscription-notification-tagged")) return undefined;
        const requests = connection.requests.client;
        const exchange = requests.find(id);
        const streams = ownStreams(method, vocabulary);
        if (exchange?.method === "subscriptions/listen" && !streams?.length) {
          // A server may announce its teardown both ways, in either order.
          const ended = exchange.state === "answered" || exchange.state === "ended";
          return ended && method !== "notifications/cancelled" && tag.fault(`the subscription ${tag.shown} has ended`);
        }
        // An extension, such as events, may tag the streams of its own requests in the same way.
        if (exchange) {
          const offered = ownStreams(exchange.method, vocabulary);
          if (!streams && !offered) return undefined;
          if ((streams ?? offered)?.includes(exchange.method))
            return exchange.state === "answered" && tag.fault(`the stream ${tag.shown} has ended`);
        }
        const fault = tag.fault(`${tag.shown} is not the id of a "${streams?.[0] ?? "subscriptions/listen"}" request`);
        if (exchange) return fault;
        const certain = connection.unlessIssued("client", id, fault);
        // Subscriptions last long, so if the transcript shows none, this one may have been opened before it began.
        return certain?.ifWhole && (!requests.hasListened || streams?.length !== 0) ? undefined : certain;
      },
    },
  },
  {
    id: "subscription-ack-first",
    level: "must",
    summary: "A subscription starts with its acknowledgement.",
    source: "basic/patterns/subscriptions#acknowledgment",
    needs: "listenSubscriptions",
    on: each(["notification", "result subscriptions/listen"], (_, line, connection) => {
      const subscription = subscriptionOf(line, connection);
      return (
        subscription &&
        !subscription.acknowledged &&
        !connection.requests.client.isInDoubt(subscription) &&
        line.method !== acknowledged &&
        line.meta.get(line.keys.subscriptionId).fault("the subscription has not been acknowledged yet")
      );
    }),
  },
  {
    id: "subscription-ack-subset",
    level: "should",
    summary: "An acknowledgement may narrow the requested filter, but not widen it.",
    source: "basic/patterns/subscriptions#acknowledgment",
    needs: "listenSubscriptions",
    on: {
      [`notification ${acknowledged}`]: (params, line, connection) => {
        const requested = filterOf(line, connection);
        if (!requested) return undefined;
        const granted = params.get("notifications");
        const uris = new Set(
          requested
            .get("resourceSubscriptions")
            .items()
            .map(({ value }) => keyOf(value)),
        );
        return [
          granted
            .members()
            .filter(({ key, value }) => value === true && !isEnabled(requested.get(key)))
            .map((flag) => flag.fault(`the client did not ask for ${show(flag.key)}`)),
          granted
            .get("resourceSubscriptions")
            .items()
            .filter(({ value }) => !uris.has(keyOf(value)))
            .map((uri) => uri.fault(`the client did not ask for ${uri.shown}`)),
        ];
      },
    },
  },
  {
    id: "subscription-filter-respected",
    level: "must",
    summary: "A change notification is of a kind that its subscription asked for.",
    source: "basic/patterns/subscriptions#opening-a-stream",
    needs: "listenSubscriptions",
    on: {
      notification: (_, line, connection) => {
        const key = line.known?.filterKey;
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
    source: "basic/patterns/subscriptions#graceful-closure",
    needs: "listenSubscriptions",
    on: {
      SubscriptionsListenResult: (_, { meta, keys, id }) => {
        const tag = meta.get(keys.subscriptionId);
        return (
          id !== undefined && tag.value !== id && tag.fault(`the subscription id is ${tag.shown}, not ${show(id)}`)
        );
      },
    },
  },
];
