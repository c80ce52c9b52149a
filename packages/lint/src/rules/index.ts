import type { Revision } from "@mcp-schema/all";
import type { Rule } from "../rule.js";
import type { RuleInfo } from "../types.js";
import { cancellationRules } from "./cancellation.js";
import { capabilityRules } from "./capabilities.js";
import { contentRules } from "./content.js";
import { decodingRules } from "./decoding.js";
import { elicitationRules } from "./elicitation.js";
import { embeddedSchemaRules, usableSchemaRule } from "./embedded-schemas.js";
import { errorRules } from "./errors.js";
import { httpRules } from "./http.js";
import { httpHeaderRules } from "./http-headers.js";
import { inputRequiredRules } from "./input-required.js";
import { jsonRpcRules } from "./json-rpc.js";
import { lifecycleRules } from "./lifecycle.js";
import { loggingRules } from "./logging.js";
import { metaRules } from "./meta.js";
import { paginationRules } from "./pagination.js";
import { progressRules } from "./progress.js";
import { promptRules } from "./prompts.js";
import { resourceRules } from "./resources.js";
import { samplingRules } from "./sampling.js";
import { subscriptionRules } from "./subscriptions.js";
import { taskNegotiationRules } from "./task-negotiation.js";
import { taskRules } from "./tasks.js";
import { toolRules } from "./tools.js";
import { versionRules } from "./versions.js";

export { schemaRule } from "./decoding.js";

/** Every rule, under its heading in docs/rules.md. */
export const groups: Readonly<Record<string, readonly Rule[]>> = {
  Decoding: decodingRules,
  "JSON-RPC": jsonRpcRules,
  Errors: errorRules,
  Metadata: metaRules,
  Handshake: lifecycleRules,
  "Versions and discovery": versionRules,
  Capabilities: capabilityRules,
  Progress: progressRules,
  Cancellation: cancellationRules,
  "Pagination and completion": paginationRules,
  Logging: loggingRules,
  "Content and icons": contentRules,
  "Embedded schemas": [...embeddedSchemaRules, usableSchemaRule],
  Tools: toolRules,
  Prompts: promptRules,
  "Resources and roots": resourceRules,
  Sampling: samplingRules,
  Elicitation: elicitationRules,
  "Input required": inputRequiredRules,
  Subscriptions: subscriptionRules,
  "Task negotiation": taskNegotiationRules,
  Tasks: taskRules,
  "HTTP transport": httpRules,
  "HTTP request headers": httpHeaderRules,
};

const allRules = Object.values(groups).flat();

/** These run after all others on a line, because they report what the others left unexplained or unchecked. */
export const closingRules: readonly Rule[] = [...decodingRules, usableSchemaRule];
export const openingRules: readonly Rule[] = allRules.filter((rule) => !closingRules.includes(rule));

export function infoOf({ id, level, summary, sources }: Rule): RuleInfo {
  const links = Object.entries(sources).map(([revision, source]) => [
    revision,
    `https://modelcontextprotocol.io/specification/${revision}/${source}`,
  ]);
  const revisions = Object.freeze(Object.keys(sources) as Revision[]);
  return Object.freeze({ id, level, summary, revisions, links: Object.freeze(Object.fromEntries(links)) });
}

/** Every rule that a finding can name. */
export const rules: readonly RuleInfo[] = Object.freeze(allRules.map(infoOf));
