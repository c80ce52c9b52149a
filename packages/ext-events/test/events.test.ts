import {
  decodeMessage,
  defineExtension,
  protocol,
  safeDecodeMessage,
  stringify,
  toResultResponse,
} from "@mcp-schema/2026-07-28";
import { checkHeaders, headersFor } from "@mcp-schema/2026-07-28/http";
import { extendProtocol } from "@mcp-schema/core";
import * as ext from "@mcp-schema/ext-events";
import { describe, expect, test } from "vitest";

const extensions = [ext.events];
const _meta = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};
const onStream = { _meta: { "io.modelcontextprotocol/subscriptionId": 1 } };
const name = "kiln.fired";
const event = { eventId: "e1", name, timestamp: "2026-08-01T09:00:00Z", data: { cone: 6 } };
const error = { code: -32024, message: "Closed" };
const secretOf = (bytes) => `whsec_${Buffer.alloc(bytes, 251).toString("base64")}`;
const delivery = { mode: "webhook", url: "https://hooks.example/kiln", secret: secretOf(24) };
const request = (method, params) => ({ jsonrpc: "2.0", id: 1, method, params: { ...params, _meta } });
const notification = (kind, params) => ({ jsonrpc: "2.0", method: `notifications/events/${kind}`, params });
const pointersOf = ({ error }) => (error.cause ?? error).issues.map(({ pointer }) => pointer);

describe("messages", () => {
  test.each([
    ["events/list", {}, { events: [] }, "ListEvents"],
    ["events/poll", { name, cursor: null }, { events: [event] }, "PollEvents"],
    ["events/stream", { name }, onStream, "StreamEvents"],
    ["events/subscribe", { name, delivery, ttlMs: null }, { id: "s1", refreshBefore: null }, "SubscribeEvents"],
    ["events/unsubscribe", { name, delivery: { url: delivery.url } }, {}, "UnsubscribeEvents"],
  ])("%s is a client's request, known only with the extension", (method, params, result, definition) => {
    const text = JSON.stringify(request(method, params));
    const decoded = decodeMessage(text, { from: "client", extensions });
    expect(decoded.constructor.name).toBe(`${definition}Request`);
    expect(stringify(decoded)).toBe(text);
    expect(toResultResponse(decoded, result, { extensions }).result.constructor.name).toBe(`${definition}Result`);
    expect(safeDecodeMessage(text, { from: "client" }).error.rpcCode).toBe(-32601);
    expect(safeDecodeMessage(text, { from: "server", extensions }).error.rpcCode).toBe(-32601);
  });

  test.each([
    ["active", { heartbeatMs: 30_000, ...onStream }, ext.EventsActiveNotification],
    ["event", { ...event, ...onStream }, ext.EventNotification],
    ["heartbeat", onStream, ext.EventsHeartbeatNotification],
    ["error", { error, ...onStream }, ext.EventsErrorNotification],
    ["terminated", { error, ...onStream }, ext.EventsTerminatedNotification],
    ["list_changed", undefined, ext.EventListChangedNotification],
  ])("notifications/events/%s is a server's", (kind, params, definition) => {
    const text = JSON.stringify(notification(kind, params));
    const decoded = decodeMessage(text, { from: "server", extensions });
    expect(decoded).toBeInstanceOf(definition);
    expect(stringify(decoded)).toBe(text);
    expect(safeDecodeMessage(text, { from: "client", extensions }).error.rpcCode).toBe(-32601);
  });

  test.each([
    ["client", request("events/poll", { name, maxEvents: 0 }), "/params/maxEvents"],
    ["client", request("events/subscribe", { name }), "/params/delivery"],
    [
      "client",
      request("subscriptions/listen", { notifications: { eventsListChanged: 1 } }),
      "/params/notifications/eventsListChanged",
    ],
    ["server", notification("event", event), "/params/_meta"],
    ["server", notification("active", onStream), "/params/heartbeatMs"],
  ])("from the %s, %j is refused at %s", (from, message, pointer) => {
    const outcome = safeDecodeMessage(message, { from, extensions });
    expect([outcome.error.rpcCode, pointersOf(outcome)]).toEqual([-32602, [pointer]]);
  });
});

test("an event type has at least one delivery mode", () => {
  const type = { name, delivery: [], inputSchema: {}, payloadSchema: {} };
  expect(pointersOf(ext.EventDescriptor.safeFromValue(type))).toEqual(["/delivery"]);
  expect(ext.EventDescriptor.isValid({ ...type, delivery: ["push"] })).toBe(true);
});

describe.each(["poll", "stream", "subscribe", "unsubscribe"])("the headers of events/%s", (verb) => {
  const message = request(`events/${verb}`, { name, arguments: { site: "north" }, delivery });
  const inputSchema = { properties: { site: { type: "string", "x-mcp-header": "Site" } } };
  const type = ext.EventDescriptor.create({ name, delivery: ["poll"], inputSchema, payloadSchema: {} });

  test.each([undefined, { extensions }])("repeat its name and marked arguments, with the options %#", (options) => {
    const headers = headersFor(message, type, options);
    expect(headers).toMatchObject({ "Mcp-Name": name, "Mcp-Param-Site": "north" });
    checkHeaders(message, new Headers(headers), type, options);
    for (const header of ["Mcp-Name", "Mcp-Param-Site"]) {
      expect(() => checkHeaders(message, new Headers({ ...headers, [header]: "other" }), type, options)).toThrow(
        expect.objectContaining({ rpcCode: -32020 }),
      );
    }
  });
});

describe("a webhook's secret", () => {
  test("has from 24 to 64 bytes, padded or not", () => {
    for (let bytes = 0; bytes < 70; bytes++) {
      for (const secret of [secretOf(bytes), secretOf(bytes).replaceAll("=", "")])
        expect(ext.WebhookSecret.isValid(secret), secret).toBe(bytes >= 24 && bytes <= 64);
    }
  });

  test("is not quoted when it is refused", () => {
    expect(ext.WebhookDelivery.safeFromValue({ ...delivery, secret: "hunter2" }).error.message).toBe(
      "/secret: expected whsec_ and the base64 of 24 to 64 bytes (WebhookDelivery, 2026-07-28)",
    );
  });
});

describe("a webhook's body", () => {
  test.each([
    [{ ...event, cursor: null, later: 1 }, ext.WebhookEventBody],
    [{ type: "gap", cursor: "9" }, ext.WebhookGapBody],
    [{ ...event, type: "gap" }, ext.WebhookGapBody],
    [{ type: "terminated", error }, ext.WebhookTerminatedBody],
    [{ type: "verification", challenge: "c" }, ext.WebhookVerificationBody],
  ])("%j is read by its type", (body, definition) => {
    const decoded = ext.WebhookBody.fromJson(JSON.stringify(body));
    expect(decoded).toBeInstanceOf(definition);
    expect(stringify(decoded)).toBe(JSON.stringify(body));
  });

  test.each([
    [{ ...event, type: "event" }, "/type"],
    [{ ...event, data: undefined }, "/data"],
    [{ type: "terminated" }, "/error"],
    [{ type: "verification", challenge: 1 }, "/challenge"],
  ])("%j is refused at %s", (body, pointer) => {
    expect(pointersOf(ext.WebhookBody.safeFromValue(body))).toEqual([pointer]);
  });
});

describe("the extended protocol", () => {
  const extended = extendProtocol(protocol, extensions);

  test("says which capability declares the list", () => {
    expect(extended.methods["events/list"]).toMatchObject({
      capability: ["extensions", ext.extensionId],
      listKey: "events",
    });
  });

  test("has the error codes, which another extension may share but not renumber", () => {
    expect(extended.errorCodes).toMatchObject({ notFound: -32023, callbackEndpoint: -32027, invalidParams: -32602 });
    expect(extended.errorResponses[-32026]).toBe(ext.UnsupportedError);
    const withCode = (notFound) => extendProtocol(extended, [defineExtension({ id: "x/y", errorCodes: { notFound } })]);
    expect(withCode(-32023).errorCodes.notFound).toBe(-32023);
    expect(() => withCode(404)).toThrow(`clashes with "${ext.extensionId}" over "notFound"`);
    expect(() => withCode("404")).toThrow("needs an integer");
  });
});
