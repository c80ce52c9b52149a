import { quote } from "@mcp-schema/core";
import type { Conversion } from "../convert/conversion.js";
import { sharedMethod } from "../convert/methods.js";
import type { Incoming } from "./peer.js";

/** Refuses a request whose method the other revision lacks, and says whether it did. */
export function refuseForeignMethod(incoming: Incoming, conversion: Conversion): boolean {
  const { method } = incoming.request;
  if (sharedMethod(conversion, method, "request")) return false;
  incoming.refuse(
    incoming.peer.protocol.errorCodes.methodNotFound,
    `${quote(method)} cannot cross to ${conversion.options.to}`,
  );
  return true;
}
