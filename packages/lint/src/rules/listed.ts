import type { Fault, Field } from "../field.js";
import type { Call } from "../state/exchange.js";
import type { Listing } from "../state/listing.js";

/** The listed tool or prompt that a request names. */
export function listedFor(call: Call | undefined): Field | undefined {
  return call?.listing?.find(call.params.get("name"));
}

/** Whether a request names a tool or prompt that a complete, current listing lacks. */
export function isUnlisted(call: Call | undefined): boolean {
  return !!call?.listing?.complete && call.params.get("name").string !== undefined && !listedFor(call);
}

/** Adds a caveat to a fault if its listing had `ttlMs: 0`. The fault is kept, since many servers always send 0. */
export function goingBy(listing: Listing | undefined, fault: Fault | false | undefined): Fault | false | undefined {
  if (!fault || !listing?.expiredOnArrival) return fault;
  const caveat = 'the listing was stale on arrival ("ttlMs" is 0), so the tool or prompt may have changed since';
  return { ...fault, message: `${fault.message}; ${caveat}` };
}
