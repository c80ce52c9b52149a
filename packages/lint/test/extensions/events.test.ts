import { rules } from "@mcp-schema/lint";
import { describe, expect, it } from "vitest";
import { ack, listen, marked, meta, modern, on } from "../messages.js";
import { answer, ask, discovery, key, NEW, server } from "../support.js";
import { brokenBy, check, gap } from "./table.js";

const declaring = (settings = {}) => discovery({ extensions: { [key("events")]: settings } });
const name = "kiln.fired";
const inputSchema = { type: "object", properties: { site: marked("string", "Site") } };
const payloadSchema = { type: "object", properties: { cone: { type: "integer" } }, required: ["cone"] };
const listWith = (rest, id = "list") => [
  ask(id, "events/list"),
  answer(id, { events: [{ name, delivery: ["poll", "push", "webhook"], inputSchema, payloadSchema, ...rest }] }),
];
const list = listWith({});
const event = (rest = {}) => ({ eventId: "e", name, timestamp: "2026-08-01T09:00:00Z", data: { cone: 6 }, ...rest });
const hot = event({ data: { cone: "hot" } });
const wrongSite = { arguments: { site: 1 } };

const poll = (params = {}) => ask(1, "events/poll", { name, cursor: "1", ...params });
const polled = (events, params = {}, rest = {}) => [poll(params), answer(1, { events, cursor: "2", ...rest })];
const stream = (params = {}) => ask("s", "events/stream", { name, ...params });
const active = on("s", "events/active", { heartbeatMs: 30_000 });
const streaming = [stream(), active];
const pushed = (params = event()) => on("s", "events/event", params);
const terminated = on("s", "events/terminated", { error: { code: -32024, message: "No." } });
const closed = (id = "s") => answer("s", {}, { [key("subscriptionId")]: id });
const webhook = { mode: "webhook", url: "https://hooks.example/a", secret: `whsec_${"A".repeat(32)}` };
const subscribe = (delivery = {}, params = {}) =>
  ask(1, "events/subscribe", { name, delivery: { ...webhook, ...delivery }, ...params });
const subscribed = (refreshBefore = "2026-08-01T10:00:00Z") => answer(1, { id: "w", refreshBefore });
const changes = { eventsListChanged: true };
const listening = [listen("l", changes), ack("l", changes)];
const changed = on("l", "events/list_changed");

const badArguments = "2 events-arguments-match-schema /params/arguments/site";
const notHttps = "0 events-webhook-url-https /params/delivery/url";
const tag = `/params/${meta("subscriptionId")}`;

const groups = {
  declaration: [
    [
      "a sound session",
      [
        ...declaring({ listChanged: true }),
        ...listening,
        changed,
        ...list,
        ...polled([event()]),
        ...streaming,
        pushed(),
        terminated,
        closed(),
      ],
    ],
    [
      "a setting of the wrong type",
      declaring({ listChanged: 1 }),
      "events-capability-valid /result/capabilities/extensions/io.modelcontextprotocol~1events/listChanged",
    ],
    [
      "an undeclared request, refused",
      [...discovery(), poll(), server.error(1, -32601)],
      "2 events-method-declared /method",
    ],
    [
      "an undeclared request, served",
      [...discovery(), ...polled([])],
      "2 events-method-declared /method",
      "events-undeclared-refused /result",
    ],
    [
      "a declared list that is missing",
      [...declaring(), list[0], server.error("list", -32601)],
      "events-method-served /error/code",
    ],
    [
      "changes that were not declared",
      [...declaring(), ...listening, changed],
      "3 events-list-changed-declared /params/notifications/eventsListChanged",
      "events-method-declared /method",
    ],
    ["a change that nobody asked for", [listen("l"), ack("l"), changed], "subscription-filter-respected /method"],
  ],
  types: [
    [
      "an invalid schema",
      listWith({ payloadSchema: { type: "int" } }),
      "events-schema-valid /result/events/0/payloadSchema/type",
    ],
    [
      "a schema that cannot be followed",
      listWith({ payloadSchema: { $ref: "https://example.com/a" } }),
      "embedded-schema-usable /result/events/0/payloadSchema/$ref",
    ],
    [
      "a header from a number",
      listWith({ inputSchema: { properties: { n: marked("number", "N") } } }),
      "events-header-annotation-valid /result/events/0/inputSchema/properties/n/x-mcp-header",
    ],
  ],
  requests: [
    ["wrong arguments, refused", [...list, poll(wrongSite), server.error(1, -32602)], badArguments],
    [
      "wrong arguments, served",
      [...list, ...polled([], wrongSite)],
      badArguments,
      "events-invalid-arguments-refused /result",
    ],
    [
      "wrong arguments, streamed",
      [...list, stream(wrongSite), active, active],
      badArguments,
      "3 events-invalid-arguments-refused /params",
    ],
    [
      "a mode that is not listed",
      [...listWith({ delivery: ["poll"] }), ...streaming],
      "events-delivery-mode-listed /params",
    ],
    ["all headers", [...list, modern(poll({ arguments: { site: "n" } }), { "Mcp-Param-Site": "n" })]],
    ["no header for an argument", [...list, modern(poll({ arguments: { site: "n" } }))], "http-param-header-present"],
    ["another name in the header", [modern(poll(), { "Mcp-Name": "other" })], "http-name-header-matches"],
    [
      "an error with the wrong data",
      [subscribe(), server.error(1, -32027, { reason: "It said 404" })],
      "error-data-matches-code /error/data/reason",
    ],
  ],
  webhooks: [
    ["a sound one without expiry", [subscribe({}, { ttlMs: null }), subscribed(null)]],
    ["no expiry, unasked", [subscribe(), subscribed(null)], "events-no-expiry-requested /result/refreshBefore"],
    ["an expiry that is no time", [subscribe(), subscribed("soon")], "events-time-format /result/refreshBefore"],
    ["plain HTTP, refused", [subscribe({ url: "http://hooks.example" }), server.error(1, -32602)], notHttps],
    [
      "no URL at all, accepted",
      [subscribe({ url: "hooks" }), subscribed()],
      notHttps,
      "events-unsafe-webhook-refused /result",
    ],
    [
      "a weak secret, accepted",
      [subscribe({ secret: "a" }), subscribed()],
      "0 schema /params/delivery/secret",
      "events-unsafe-webhook-refused /result",
    ],
  ],
  events: [
    [
      "a wrong payload, polled",
      [...list, ...polled([event(), hot])],
      "events-payload-matches-schema /result/events/1/data/cone",
    ],
    [
      "a wrong payload, pushed",
      [...list, ...streaming, pushed(hot)],
      "events-payload-matches-schema /params/data/cone",
    ],
    ["a payload of a later listing", [...list, ...streaming, ...listWith({ payloadSchema: {} }, 2), pushed(hot)]],
    ["a payload after a change", [...list, ...listening, changed, ...polled([hot])]],
    ["a payload after a gap", [...list, gap, ...polled([hot])]],
    ["another type, polled", polled([event({ name: "other" })]), "events-name-matches-request /result/events/0/name"],
    [
      "another type, pushed",
      [...streaming, pushed(event({ name: "other" }))],
      "events-name-matches-request /params/name",
    ],
    [
      "a timestamp that is no time",
      polled([event({ timestamp: "Monday" })]),
      "events-time-format /result/events/0/timestamp",
    ],
    ["more than was asked for", polled([event(), event()], { maxEvents: 1 }), "events-poll-within-max /result/events"],
    ["events for a first poll", polled([event()], { cursor: null }), "events-first-poll-empty /result/events"],
    ["events of a type without replay", polled([event()], { cursor: undefined }, { cursor: null })],
  ],
  streams: [
    ["events before the confirmation", [stream(), pushed(), pushed()], "1 events-stream-active-first /method"],
    ["a confirmation that may lie in a gap", [stream(), gap, pushed()]],
    ["an event after the termination", [...streaming, terminated, pushed()], "events-stream-terminated-last /method"],
    ["an event after the result", [...streaming, closed(), pushed()], `subscription-id-active ${tag}`],
    ["an event on a listen", [listen("s"), ack("s"), pushed()], `subscription-id-active ${tag}`],
    ["a stream from before the transcript", [listen("l"), pushed()]],
    [
      "a result with another stream's id",
      [...streaming, closed("t")],
      `events-stream-result-id-matches /result/${meta("subscriptionId")}`,
    ],
  ],
  "a server's side alone": [
    [
      "resources are those of resources/list",
      [answer(1, { resources: [], cacheScope: "public" })],
      "result-matches-request /result/ttlMs",
    ],
    ["an id does not make a subscription", [answer(1, { id: 7 })]],
  ],
};

describe.each(Object.entries(groups))("%s", (_, cases) => check(NEW, cases));

it("has a case that breaks each rule", () => {
  const ids = rules.map(({ id }) => id).filter((id) => id.startsWith("events-"));
  expect(brokenBy(Object.values(groups).flat())).toEqual(expect.arrayContaining(ids));
});
