import { ValidationError } from "../errors.js";
import { applyChecks } from "../extensions/check.js";
import { hydrate } from "../hydrate.js";
import type { Container } from "../json/value.js";
import type { Known } from "../known.js";
import type { Protocol } from "../protocol/types.js";
import { issuesOf } from "../shape/explain.js";
import { shapeOf } from "../shape/shape.js";

const PARAMS = ["params"];

/** Hydrates a request or a notification by its method, or as a generic one where the protocol lacks the method. */
export function hydrateCall(
  protocol: Protocol,
  message: Container,
  maxDepth: number,
  text: string | undefined,
  known: Known | undefined,
): unknown {
  const { definitions } = protocol;
  const entry = protocol.methods[message.method as string];
  const hasId = message.id !== undefined;
  const generic = hasId ? definitions.request : definitions.notification;
  const definition = entry?.definition ?? generic;
  const call = hydrate(shapeOf(definition), message, maxDepth, text, known);
  if (entry ? definition === generic : hasId && protocol.traits.metaOnEveryRequest) {
    // A generic envelope takes any params, but `_meta` is the revision's to check whatever the method.
    const general = hasId ? definitions.requestParams : definitions.notificationParams;
    const issues = general ? issuesOf(shapeOf(general), message.params ?? {}, PARAMS) : [];
    if (issues.length > 0) throw new ValidationError(issues);
  }
  applyChecks(protocol, "params", message.method, message.params as Container | undefined, PARAMS);
  return call;
}
