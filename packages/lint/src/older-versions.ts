import { isRevision, REVISIONS, type Revision } from "@mcp-schema/all";
import type { Protocol, Traits } from "@mcp-schema/core";

/** How a version with no package of its own differs from the oldest revision, whose messages include its own. */
export interface OlderVersion {
  readonly lacksTraits: readonly (keyof Traits)[];
  readonly lacksRules: readonly string[];
  /** Rules that it only recommends. */
  readonly recommends: readonly string[];
  /** Features that it offers with no capability to declare. */
  readonly lacksCapabilities: readonly string[];
  /** Types of content block that came later. */
  readonly lacksContent: readonly string[];
  readonly hasBatches: boolean;
}

const june2025: OlderVersion = {
  lacksTraits: ["coreTasks", "elicitationIds"],
  lacksRules: [
    ...["tool-name-length", "tool-name-characters", "sampling-include-context-avoided"],
    ...["icon-src-safe-scheme", "icon-src-https", "icon-size-format"],
    ...["elicitation-capability-has-mode", "elicitation-form-has-no-links"],
  ],
  recommends: [],
  lacksCapabilities: [],
  lacksContent: [],
  hasBatches: false,
};

const march2025: OlderVersion = {
  ...june2025,
  lacksRules: [
    ...june2025.lacksRules,
    ...["http-protocol-version-present", "http-protocol-version-negotiated", "http-invalid-version-rejected"],
    ...["tool-output-present", "tool-output-matches-schema", "structured-content-mirrored"],
    ...["tool-output-matches-format", "tool-error-structured-content"],
    ...["meta-key-format", "meta-key-reserved-prefix", "last-modified-format"],
  ],
  recommends: ["request-needs-server-capability", "request-needs-client-capability"],
  lacksContent: ["resource_link"],
  hasBatches: true,
};

const november2024: OlderVersion = {
  ...march2025,
  lacksTraits: [...march2025.lacksTraits, "httpSessions"],
  // Its HTTP transport is another one.
  lacksRules: [...march2025.lacksRules, "http-accept-both", "http-response-content-type", "http-notification-status"],
  lacksCapabilities: ["completions"],
  lacksContent: [...march2025.lacksContent, "audio"],
  hasBatches: false,
};

const differences: ReadonlyMap<unknown, OlderVersion> = new Map([
  ["2025-06-18", june2025],
  ["2025-03-26", march2025],
  ["2024-11-05", november2024],
  // Never published, but the official SDKs accept it.
  ["2024-10-07", november2024],
]);

/** The versions with no package of their own, which the oldest revision's linter reads too. */
export const olderVersions: readonly string[] = Object.freeze([...differences.keys()].map(String));

/** The revision that traffic of a version is checked against, if the version is known. */
export function nearestRevision(version: string): Revision | undefined {
  if (isRevision(version)) return version;
  return differences.has(version) ? REVISIONS[0] : undefined;
}

/** Every older version opens with a handshake, so only a revision that has one can stand in for it. */
export function olderVersion({ traits }: Protocol, version: unknown): OlderVersion | undefined {
  return traits.handshake ? differences.get(version) : undefined;
}
