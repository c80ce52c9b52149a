import { REVISIONS, type Revision } from "@mcp-schema/all";
import { quote } from "@mcp-schema/core";
import { specificationLink } from "../../rule-list.js";
import { STRAY_OUTPUT_RULE } from "../../settings.js";
import type { Entry, Flaw, Problem } from "../formats/item.js";
import { findFault } from "../text/syntax.js";
import { markOf, within } from "./check.js";

const FLAWS: Readonly<Record<Flaw, string>> = {
  "byte-order-mark": "a byte order mark precedes this message, so a peer may drop it; write UTF-8 without one",
  "no-newline": "no newline follows this message, so a peer never reads it; end each message with one",
};

/** A transcript keeps a line that was not JSON as a string in place of the message. */
export function isStrayOutput(entry: Entry): boolean {
  return entry.envelope !== undefined && typeof entry.message === "string";
}

/** What is wrong with the way an entry was sent: it is no message, or is not framed as one. */
export function framingProblems(entry: Entry, revision: Revision | undefined): Problem[] {
  const isHttp = entry.envelope?.status !== undefined;
  const message = isStrayOutput(entry) ? describe(entry, isHttp) : entry.flaw && FLAWS[entry.flaw];
  if (!message) return [];
  const section = `basic/transports#${isHttp ? "sending-messages-to-the-server" : "stdio"}`;
  // Every revision says the same, so any page serves before one is known.
  const link = specificationLink(revision ?? (REVISIONS.at(-1) as Revision), section);
  return [{ rule: STRAY_OUTPUT_RULE, level: "must", message, link, ...within(markOf(entry), "") }];
}

function describe({ message, envelope }: Entry, isHttp: boolean): string {
  const text = String(message);
  const isServer = envelope?.from === "server";
  const place = isHttp ? "in the HTTP reply" : `on the server's ${isServer ? "stdout" : "stdin"}`;
  const advice = causeOf(text) ?? (isServer && !isHttp ? "logs belong on stderr" : undefined);
  return `not a JSON message ${place}: ${quote(text)}${advice ? `; ${advice}` : ""}`;
}

/** What is wrong with a line that was meant to be a message. */
function causeOf(text: string): string | undefined {
  if (!text.trimStart().startsWith("{")) return undefined;
  return text.includes("\ufffd") ? "its bytes are not UTF-8" : findFault(text)?.message;
}
