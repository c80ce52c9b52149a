import { forVersion, type Revision } from "@mcp-schema/all";
import type { Traits } from "@mcp-schema/core";
import { specificationLink } from "../rule-list.js";

const SESSIONS = "basic/transports#session-management";

/** What only a client that drives the conversation can find, each with its source, written as a rule's is. */
const SOURCES = {
  "request-answered": "basic/index#responses",
  "list-succeeds": "server/utilities/pagination#operations-supporting-pagination",
  "pages-end": "server/utilities/pagination#implementation-guidelines",
  "unknown-method-refused": "basic/index#error-responses",
  "unsupported-version-refused": ({ handshake }: Traits) =>
    handshake ? "basic/lifecycle#version-negotiation" : "basic/versioning#protocol-version-negotiation",
  "call-succeeds": "server/tools#error-handling",
  "tools-compatible": undefined,
  "unknown-tool-refused": "server/tools#error-handling",
  "unknown-resource-refused": "server/resources#error-handling",
  "listed-resource-served": "server/resources#reading-resources",
  "listed-prompt-served": "server/prompts#getting-a-prompt",
  "log-level-accepted": "server/utilities/logging#setting-log-level",
  "client-info-optional": "basic/index#meta",
  "http-origin-refused": ({ httpSessions }: Traits) =>
    httpSessions ? "basic/transports#security-warning" : "basic/transports/streamable-http#security-%26-endpoint",
  "http-get-answered": ({ httpSessions }: Traits) =>
    httpSessions
      ? "basic/transports#listening-for-messages-from-the-server"
      : "basic/transports/streamable-http#earlier-streamable-http-revisions",
  "http-session-not-found": SESSIONS,
  "http-delete-answered": SESSIONS,
  "http-notification-accepted": "basic/transports#sending-messages-to-the-server",
  "http-concurrent-requests": "basic/transports#sending-messages-to-the-server",
  "http-refusal-has-error": "basic/transports/streamable-http#server-validation",
  "http-no-redirect": "https://github.com/opensearch-project/opensearch-mcp-server-py/issues/271",
} as const;

export type ProbeRule = keyof typeof SOURCES;
export const PROBE_RULES: readonly string[] = Object.keys(SOURCES);

export function probeRuleLink(rule: ProbeRule, revision: Revision): string | undefined {
  const source = SOURCES[rule];
  const section = typeof source === "function" ? source(forVersion(revision).protocol.traits) : source;
  return section && (URL.canParse(section) ? section : specificationLink(revision, section));
}
