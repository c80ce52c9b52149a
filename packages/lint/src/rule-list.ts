import { forVersion, REVISIONS, type Revision } from "@mcp-schema/all";
import { officialExtensions } from "./extensions/index.js";
import { appliesTo, type Rule } from "./rule.js";
import { cancellationRules } from "./rules/cancellation.js";
import { capabilityRules } from "./rules/capabilities.js";
import { clientAdvice } from "./rules/client-advice.js";
import { connectionAdvice } from "./rules/connection-advice.js";
import { contentRules } from "./rules/content.js";
import { decodingRules } from "./rules/decoding.js";
import { elicitationRules } from "./rules/elicitation.js";
import { embeddedSchemaRules, usableSchemaRule } from "./rules/embedded-schemas.js";
import { errorRules } from "./rules/errors.js";
import { hostAdvice } from "./rules/host-advice.js";
import { httpRules } from "./rules/http.js";
import { httpHeaderRules } from "./rules/http-headers.js";
import { inputRequiredRules } from "./rules/input-required.js";
import { jsonRpcRules } from "./rules/json-rpc.js";
import { lifecycleRules } from "./rules/lifecycle.js";
import { loggingRules } from "./rules/logging.js";
import { metaRules } from "./rules/meta.js";
import { paginationAdvice, paginationRules } from "./rules/pagination.js";
import { progressRules } from "./rules/progress.js";
import { promptRules } from "./rules/prompts.js";
import { refusalAdvice } from "./rules/refusal-advice.js";
import { resourceRules } from "./rules/resources.js";
import { samplingRules } from "./rules/sampling.js";
import { spellingAdvice } from "./rules/spelling-advice.js";
import { subscriptionRules } from "./rules/subscriptions.js";
import { taskNegotiationRules } from "./rules/task-negotiation.js";
import { taskRules } from "./rules/tasks.js";
import { toolAdvice } from "./rules/tool-advice.js";
import { toolRules } from "./rules/tools.js";
import { versionRules } from "./rules/versions.js";
import type { RuleInfo } from "./types.js";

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
  "Advice on pages": paginationAdvice,
  "Advice on refusals": refusalAdvice,
  "Advice on spelling": spellingAdvice,
  "Advice on tools": [...toolAdvice, ...hostAdvice],
  "Advice on the official TypeScript client": clientAdvice,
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

/** The address of "page#heading" in a revision's specification, wherever that revision has moved it to. */
export function specificationLink(revision: Revision, section: string): string {
  const { movedSections } = forVersion(revision).protocol;
  const current = movedSections[section] ?? section.replace(/^[^#]+/, (page) => movedSections[page] ?? page);
  return `https://modelcontextprotocol.io/specification/${revision}/${current}`;
}

function linkOf({ source }: Rule, revision: Revision): string {
  const section = typeof source === "string" ? source : source(forVersion(revision).protocol.traits);
  return URL.canParse(section) ? section : specificationLink(revision, section);
}

export function infoOf(rule: Rule): RuleInfo {
  const { id, level, summary } = rule;
  const revisions = Object.freeze(
    REVISIONS.filter((revision) => appliesTo(rule, forVersion(revision).protocol.traits)),
  );
  const links = Object.fromEntries(revisions.map((revision) => [revision, linkOf(rule, revision)]));
  return Object.freeze({ id, level, summary, revisions, links: Object.freeze(links) });
}

/** Every rule that a finding can name. */
export const rules: readonly RuleInfo[] = Object.freeze(Object.values(groups).flat().map(infoOf));
