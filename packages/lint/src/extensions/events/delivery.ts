import { mismatchesOf } from "../../embedded-schema.js";
import { type Fault, type Field, show } from "../../field.js";
import { type Check, each, type Rule } from "../../rule.js";
import { isIso8601 } from "../../syntax/time.js";
import { EventLog, streamOf, subscriptionOf } from "./event-log.js";
import { section } from "./source.js";

/** A check of each event, polled or streamed. */
function onEvents(check: Check): Record<string, Check> {
  return each(["EventOccurrence", "EventNotificationParams"], check);
}

function timeFault(time: Field): Fault | false {
  return time.string !== undefined && !isIso8601(time.string) && time.fault(`${time.shown} is not an ISO 8601 time`);
}

/** What a server delivers, by poll or on a stream. */
export const deliveryRules: readonly Rule[] = [
  {
    id: "events-payload-matches-schema",
    level: "must",
    summary: "An event's `data` fits its type's `payloadSchema`.",
    source: section("event-occurrences"),
    on: onEvents((event, line, connection) => {
      const data = event.get("data");
      const type = connection.stateOf(EventLog).typeNamed(event.get("name"));
      const [mismatch] = data.isObject ? mismatchesOf(data, type?.get("payloadSchema"), line) : [];
      return mismatch?.at.fault(`this breaks the event type's "payloadSchema": ${mismatch.problem}`);
    }),
  },
  {
    id: "events-name-matches-request",
    level: "must",
    summary: "An event is of the type that its poll or stream asked for.",
    source: section("event-occurrences"),
    on: onEvents((event, line, connection) => {
      const [asked, name] = [subscriptionOf(line, connection)?.params.get("name").string, event.get("name")];
      const differs = asked !== undefined && name.string !== undefined && name.string !== asked;
      return differs && name.fault(`the request is for ${show(asked)}, not ${name.shown}`);
    }),
  },
  {
    id: "events-time-format",
    level: "must",
    summary: "`timestamp` and `refreshBefore` are in ISO 8601.",
    source: section("event-occurrences"),
    on: {
      ...onEvents((event) => timeFault(event.get("timestamp"))),
      SubscribeEventsResult: (result) => timeFault(result.get("refreshBefore")),
    },
  },
  {
    id: "events-poll-within-max",
    level: "must",
    summary: "A poll gets at most `maxEvents` events.",
    source: section("poll-based-delivery"),
    on: {
      PollEventsResult: (result, { request }) => {
        const events = result.get("events");
        const [count, max] = [events.items().length, request?.params.get("maxEvents").number];
        return !!max && count > max && events.fault(`there are ${count} events, but "maxEvents" is ${max}`);
      },
    },
  },
  {
    id: "events-first-poll-empty",
    level: "must",
    summary: "A poll without a cursor starts from now: it gets a cursor, and no earlier events.",
    source: section("poll-based-delivery"),
    on: {
      PollEventsResult: (result, { request }) => {
        // A type without replay never has a cursor, so each of its polls looks like the first.
        const isFirst =
          request && (request.params.get("cursor").value ?? null) === null && result.get("cursor").string !== undefined;
        const events = result.get("events");
        return (
          isFirst && events.items().length > 0 && events.fault("the request has no cursor, so it gets no events yet")
        );
      },
    },
  },
  {
    id: "events-stream-active-first",
    level: "must",
    summary: "A stream starts with `notifications/events/active`.",
    source: section("event-delivery"),
    on: {
      notification: (_, line, connection) => {
        const stream = streamOf(line, connection);
        const isEarly =
          stream && !connection.stateOf(EventLog).stageOf(stream) && line.method !== "notifications/events/active";
        return isEarly && line.message.get("method").fault('the stream has had no "notifications/events/active" yet');
      },
    },
  },
  {
    id: "events-stream-terminated-last",
    level: "must",
    summary: "No notification follows `notifications/events/terminated` on its stream.",
    source: section("subscription-termination"),
    on: {
      notification: (_, line, connection) => {
        const stream = streamOf(line, connection);
        const isLate = stream && connection.stateOf(EventLog).stageOf(stream) === "terminated";
        return isLate && line.message.get("method").fault("the server has terminated this stream");
      },
    },
  },
  {
    id: "events-stream-result-id-matches",
    level: "should",
    summary: "In the result that ends a stream, `subscriptionId` equals `id`.",
    source: section("lifecycle"),
    on: {
      StreamEventsResult: (_, { meta, keys, id }) => {
        const tag = meta.get(keys.subscriptionId);
        return (
          tag.exists &&
          id !== undefined &&
          tag.value !== id &&
          tag.fault(`the subscription id is ${tag.shown}, not ${show(id)}`)
        );
      },
    },
  },
];
