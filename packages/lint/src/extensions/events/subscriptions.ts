import { extensionId, WebhookSecret } from "@mcp-schema/ext-events";
import { mismatchesOf, schemaFaults } from "../../embedded-schema.js";
import { type Field, show } from "../../field.js";
import type { Line } from "../../line.js";
import { each, type Faults, type Rule } from "../../rule.js";
import { missingCapability } from "../../rules/capabilities.js";
import { annotationsOf } from "../../rules/compared-headers.js";
import { listedFor } from "../../rules/listed.js";
import { unlessRefused } from "../../rules/refusal.js";
import type { Call } from "../../state/exchange.js";
import { EventLog, STREAM, streamOf, subscriptionOf } from "./event-log.js";
import { section } from "./source.js";

/** The delivery mode that each request uses. */
const MODES: Readonly<Record<string, string>> = {
  "events/poll": "poll",
  [STREAM]: "push",
  "events/subscribe": "webhook",
};

/** A check of each request that the server accepts, with a result or by confirming its stream. It returns why it should not. */
function onAccepted(check: (request: Call) => string | false | undefined): Rule["on"] {
  return each(
    ["result events/poll", "result events/subscribe", "notification notifications/events/active"],
    (body, line, connection) => {
      const stream = streamOf(line, connection);
      const request = subscriptionOf(line, connection);
      const isFirst = !stream || !connection.stateOf(EventLog).stageOf(stream);
      const reason = request && isFirst && check(request);
      return !!reason && body.fault(`the server accepted the request, although ${reason}`);
    },
  );
}

function schemaProblems(type: Field, line: Line): Faults {
  return [type.get("inputSchema"), type.get("payloadSchema")].map((schema) => {
    line.unchecked.push(...schemaFaults(schema, "unsupported", line), ...schemaFaults(schema, "unresolved", line));
    return schemaFaults(schema, "invalid", line);
  });
}

/** What is listed, what a client may ask for, and what a server has to refuse. */
export const subscriptionRules: readonly Rule[] = [
  {
    id: "events-undeclared-refused",
    level: "must",
    summary: "A server that does not declare the extension answers its requests with -32601.",
    source: section("capability-negotiation"),
    replaces: ["served-feature-was-discovered"],
    on: {
      response: (_, line) =>
        line.request?.broke.has("events-method-declared") &&
        unlessRefused(line, "methodNotFound", `the server did not declare "${extensionId}"`),
    },
  },
  {
    id: "events-list-changed-declared",
    level: "must",
    summary: "A server acknowledges `eventsListChanged` only if it declares `listChanged`.",
    source: section("dynamic-event-types"),
    on: {
      "notification notifications/subscriptions/acknowledged": (params, line, { session }) => {
        const granted = params.at(["notifications", "eventsListChanged"]);
        const missing = missingCapability(line, session.capabilities.server, "notifications/events/list_changed");
        return (
          granted.value === true && missing !== undefined && granted.fault(`the server did not declare "${missing}"`)
        );
      },
    },
  },
  {
    id: "events-schema-valid",
    level: "must",
    summary: "An event type's `inputSchema` and `payloadSchema` are valid JSON Schema.",
    source: section("listing-available-events"),
    on: { EventDescriptor: schemaProblems },
  },
  {
    id: "events-header-annotation-valid",
    level: "must",
    summary: "An `x-mcp-header` in an event type's `inputSchema` keeps the rules that hold for a tool's.",
    source: section("custom-headers-from-subscription-arguments"),
    on: {
      EventDescriptor: (type) =>
        annotationsOf(type).problems.map(({ pointer, message }) =>
          type.resolve(pointer).fault(`"x-mcp-header": ${message}`),
        ),
    },
  },
  {
    id: "events-arguments-match-schema",
    level: "must",
    summary: "A subscription's `arguments` fit the event type's `inputSchema`.",
    source: section("listing-available-events"),
    earns: "invalidParams",
    on: each(
      Object.keys(MODES).map((method) => `request ${method}`),
      (params, line, connection) => {
        const type = connection.stateOf(EventLog).typeNamed(params.get("name"));
        const [mismatch] = mismatchesOf(params.get("arguments"), type?.get("inputSchema"), line);
        return mismatch?.at.fault(`this breaks the event type's "inputSchema": ${mismatch.problem}`);
      },
    ),
  },
  {
    id: "events-invalid-arguments-refused",
    level: "should",
    summary: "A server refuses `arguments` that do not fit the `inputSchema`, with -32602.",
    source: section("error-handling"),
    on: onAccepted(
      ({ broke }) => broke.has("events-arguments-match-schema") && 'its "arguments" break the "inputSchema"',
    ),
  },
  {
    id: "events-delivery-mode-listed",
    level: "should",
    summary: "A server refuses a delivery mode that it did not list for the event type, with -32026.",
    source: section("error-handling"),
    on: onAccepted((request) => {
      const listed = listedFor(request)?.get("delivery").value;
      const mode = MODES[request.method];
      return Array.isArray(listed) && !listed.includes(mode) && `the event type's "delivery" lacks ${show(mode)}`;
    }),
  },
  {
    id: "events-webhook-url-https",
    level: "must",
    summary: "A webhook's `url` is an `https` URL.",
    source: section("webhook-security"),
    earns: "invalidParams",
    on: {
      "request events/subscribe": (params) => {
        const url = params.at(["delivery", "url"]);
        const isHttps =
          url.string === undefined || (URL.canParse(url.string) && new URL(url.string).protocol === "https:");
        // The URL is not quoted, since its path often serves as a password.
        return !isHttps && url.fault("this is no https URL");
      },
    },
  },
  {
    id: "events-unsafe-webhook-refused",
    level: "must",
    summary: "A server refuses a webhook whose `url` is not `https`, or whose `secret` has the wrong form.",
    source: section("webhook-security"),
    on: onAccepted(({ method, broke, params }) => {
      if (method !== "events/subscribe") return undefined;
      if (broke.has("events-webhook-url-https")) return 'its "url" is no https URL';
      return !WebhookSecret.isValid(params.at(["delivery", "secret"]).value ?? "") && 'its "secret" has the wrong form';
    }),
  },
  {
    id: "events-no-expiry-requested",
    level: "must",
    summary: "`refreshBefore` is `null` only if the request's `ttlMs` is.",
    source: section("subscription-ttl"),
    on: {
      "result events/subscribe": (result, { request }) => {
        const expiry = result.get("refreshBefore");
        const isUnasked = expiry.value === null && request && request.params.get("ttlMs").value !== null;
        return (
          isUnasked && expiry.fault('the client did not ask for a subscription without expiry, with "ttlMs": null')
        );
      },
    },
  },
];
