import { EventsCapability, events } from "@mcp-schema/ext-events";
import type { KnownExtension } from "../../extension.js";
import { declarationRules } from "../declaration.js";
import { deliveryRules } from "./delivery.js";
import { EventLog, STREAM } from "./event-log.js";
import { section } from "./source.js";
import { subscriptionRules } from "./subscriptions.js";

const declaration = declarationRules({
  name: "events",
  extension: events,
  capability: EventsCapability,
  required: ["events/list"],
  source: section("capability-negotiation"),
});

export const eventsExtension: KnownExtension = {
  id: events.id,
  heading: "The events extension",
  rules: [...declaration, ...subscriptionRules, ...deliveryRules].map((rule) => ({ ...rule, needs: "discovery" })),
  definition: events,
  State: EventLog,
  streams: [STREAM],
};
