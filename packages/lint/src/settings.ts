import { REVISIONS, type Revision } from "@mcp-schema/all";
import { McpSchemaError } from "@mcp-schema/core";
import { invalidArgument } from "@mcp-schema/core/internal";
import { hosts as knownHosts } from "@mcp-schema/tools";
import { show } from "./field.js";
import { nearestRevision } from "./older-versions.js";
import { rules } from "./rule-list.js";
import { fitting, rulebookOf } from "./rulebook.js";
import { isHostRule } from "./traffic/host-limits.js";
import { asSide } from "./transcript-line.js";
import type { LinterOptions } from "./types.js";

/** The one rule of the protocol that is about framing, which only a reader of text can apply. */
export const STRAY_OUTPUT_RULE = "stdio-only-messages";
/** Only an HTTP archive shows what a browser was allowed to do. */
export const CORS_RULE = "cors-allows-client";
/** The ids that `off` takes, besides those of the hosts' limits. */
export const RULE_IDS: readonly string[] = [...rules.map(({ id }) => id), STRAY_OUTPUT_RULE, CORS_RULE];

/** Throws an `McpSchemaError` for what a caller got wrong. */
export function assertOptions(revision: Revision | undefined, options: LinterOptions): void {
  const { off, extensions, hosts, from, version } = options;
  if (!Array.isArray(off ?? []))
    throw new McpSchemaError("unknown_rule", `"off" is a list of rule ids, not ${show(off)}`);
  for (const id of off ?? []) {
    if (!RULE_IDS.includes(id) && !isHostRule(id))
      throw new McpSchemaError("unknown_rule", `there is no rule ${show(id)}`);
  }
  if (!Array.isArray(extensions ?? [])) throw invalidArgument(`"extensions" is a list, not ${show(extensions)}`);
  // A wrong revision or extension is refused here, and not at the first line.
  if (revision !== undefined) rulebookOf(revision, extensions ?? []);
  else if (extensions) for (const each of REVISIONS) rulebookOf(each, fitting(extensions, each));
  if (!Array.isArray(hosts ?? []) || hosts?.some((name) => !knownHosts.some((known) => known === name)))
    throw invalidArgument(`"hosts" is a list of these names: ${knownHosts.join(", ")}`);
  if (from !== undefined && !asSide(from)) throw invalidArgument(`"from" is "client" or "server", not ${show(from)}`);
  const nearest = version === undefined ? undefined : nearestRevision(version);
  if (version !== undefined && (!nearest || nearest !== (revision ?? nearest)))
    throw invalidArgument(`the version ${show(version)} cannot be linted as ${revision ?? "any revision"}`);
}
