import { decodeMessage, decodeResult, type JsonObject, toResultResponse } from "@mcp-schema/2026-07-28";
import {
  type EventNotification,
  type EventOccurrence,
  events,
  type PollEventsRequest,
  WebhookBody,
} from "@mcp-schema/ext-events";
import { expectTypeOf, test } from "vitest";

const options = { extensions: [events] };

test("a message narrows by its method, and a result is typed by it", () => {
  const sent = decodeMessage("", { from: "client", ...options });
  if (sent.method === "events/poll") expectTypeOf(sent).toEqualTypeOf<PollEventsRequest>();
  if (sent.method === "subscriptions/listen")
    expectTypeOf(sent.params.notifications.eventsListChanged).toEqualTypeOf<boolean | undefined>();
  const pushed = decodeMessage("", { from: "server", ...options });
  if (pushed.method === "notifications/events/event") expectTypeOf(pushed).toEqualTypeOf<EventNotification>();
  expectTypeOf(decodeResult("events/poll", {}, options).events).toEqualTypeOf<readonly EventOccurrence[]>();
  toResultResponse({ id: 1, method: "events/poll" }, { events: [], cursor: null }, options);
});

test("a webhook's body narrows by its type", () => {
  const body = WebhookBody.fromJson("");
  if (body.type === undefined) expectTypeOf(body.data).toEqualTypeOf<JsonObject>();
  if (body.type === "verification") expectTypeOf(body.challenge).toBeString();
  // @ts-expect-error: only an event has one
  body.eventId;
});

test("an error code is its number", () => {
  expectTypeOf(events.errorCodes.notFound).toEqualTypeOf<-32023>();
});
