import { forVersion, type Revision } from "@mcp-schema/all";
import type { Traits } from "@mcp-schema/core";
import { type Problem, specificationLink } from "@mcp-schema/lint/internal";
import type { Packet } from "../connection/connection.js";

/** What only a client that drives the conversation can find, each with the section that speaks of it. */
const SECTIONS = {
  "request-answered": "basic/index#responses",
  "list-succeeds": "server/utilities/pagination#operations-supporting-pagination",
  "pages-end": "server/utilities/pagination#implementation-guidelines",
  "unknown-method-refused": "basic/index#error-responses",
  "unsupported-version-refused": ({ handshake }: Traits) =>
    handshake ? "basic/lifecycle#version-negotiation" : "basic/versioning#protocol-version-negotiation",
  "call-succeeds": "server/tools#error-handling",
  "tools-compatible": undefined,
} as const;

export type CheckRule = keyof typeof SECTIONS;
export const CHECK_RULES: readonly string[] = Object.keys(SECTIONS);

/** A problem whose message has no line in a transcript yet. */
export interface PacketProblem extends Pick<Problem, "rule" | "level" | "message" | "link"> {
  readonly packet: Packet;
  readonly pointer: string;
}

export function linkOf(rule: CheckRule, revision: Revision): string | undefined {
  const section = SECTIONS[rule];
  const page = typeof section === "function" ? section(forVersion(revision).protocol.traits) : section;
  return page && specificationLink(revision, page);
}
