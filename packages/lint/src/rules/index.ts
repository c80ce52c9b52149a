import { forVersion, REVISIONS } from "@mcp-schema/all";
import type { Protocol } from "@mcp-schema/core";
import { officialExtensions } from "../extensions/index.js";
import { appliesTo, type Rule } from "../rule.js";
import type { RuleInfo } from "../types.js";
import { cancellationRules } from "./cancellation.js";
import { capabilityRules } from "./capabilities.js";
import { connectionAdvice } from "./connection-advice.js";
import { contentRules } from "./content.js";
import { decodingRules } from "./decoding.js";
import { elicitationRules } from "./elicitation.js";
import { embeddedSchemaRules, usableSchemaRule } from "./embedded-schemas.js";
import { errorRules } from "./errors.js";
import { hostAdvice } from "./host-advice.js";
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
import { spellingAdvice } from "./spelling-advice.js";
import { subscriptionRules } from "./subscriptions.js";
import { taskNegotiationRules } from "./task-negotiation.js";
import { taskRules } from "./tasks.js";
import { toolAdvice } from "./tool-advice.js";
import { toolRules } from "./tools.js";
import { versionRules } from "./versions.js";

const coreGroups: Readonly<Record<string, readonly Rule[]>> = {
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
  "Advice on connections": connectionAdvice,
  "Advice on spelling": spellingAdvice,
  "Advice on tools": [...toolAdvice, ...hostAdvice],
};

/** Every rule, under its heading in docs/library/rules.md. */
export const groups: Readonly<Record<string, readonly Rule[]>> = {
  ...coreGroups,
  ...Object.fromEntries(
    officialExtensions.map(({ heading, rules, channel }) => [heading, [...rules, ...(channel?.rules ?? [])]]),
  ),
};

/** The rules of an MCP connection. */
export const connectionRules: readonly Rule[] = [
  ...Object.values(coreGroups).flat(),
  ...officialExtensions.flatMap(({ rules }) => rules),
];

/** The rules that hold on an extension's own channel too. */
export const channelRules: readonly Rule[] = [...decodingRules, ...jsonRpcRules];

/** These run after all others on a line, because they report what the others left unexplained or unchecked. */
export const closingRules: readonly Rule[] = [...decodingRules, usableSchemaRule, ...connectionAdvice];

function linkOf({ source }: Rule, { revision, traits, movedSections }: Protocol): string {
  const section = typeof source === "string" ? source : source(traits);
  if (URL.canParse(section)) return section;
  const current = movedSections[section] ?? section.replace(/^[^#]+/, (page) => movedSections[page] ?? page);
  return `https://modelcontextprotocol.io/specification/${revision}/${current}`;
}

export function infoOf(rule: Rule): RuleInfo {
  const { id, level, summary } = rule;
  const revisions = Object.freeze(
    REVISIONS.filter((revision) => appliesTo(rule, forVersion(revision).protocol.traits)),
  );
  const links = Object.fromEntries(
    revisions.map((revision) => [revision, linkOf(rule, forVersion(revision).protocol)]),
  );
  return Object.freeze({ id, level, summary, revisions, links: Object.freeze(links) });
}

/** Every rule that a finding can name. */
export const rules: readonly RuleInfo[] = Object.freeze(Object.values(groups).flat().map(infoOf));
