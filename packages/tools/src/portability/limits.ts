import { invalidArgument } from "@mcp-schema/core/internal";
import { show } from "../schema/wording.js";
import type { Check } from "./check.js";
import * as checks from "./checks.js";

export const hosts = Object.freeze([
  "anthropic",
  "anthropic-strict",
  "openai",
  "openai-strict",
  "gemini",
  "bedrock",
  "moonshot",
  "vscode",
  "cursor",
] as const);

export type Host = (typeof hosts)[number];

/** A host that also refuses whatever another refuses. */
export const builtOn: { readonly [Name in Host]?: Host } = {
  "anthropic-strict": "anthropic",
  "openai-strict": "openai",
};

/** Known from a public report or from the vendor's docs or source, not from a trial against the host. */
export interface Limit {
  readonly host: Host;
  readonly check: Check;
  readonly level: "refused" | "degraded";
  /** What the host does. */
  readonly effect: string;
  /** The month of the latest dated evidence or, with none, the month in which the row was entered. */
  readonly date: string;
  readonly source: string;
}

const ANTHROPIC_GUIDE = "https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules";
const OPENAI_GUIDE = "https://platform.openai.com/docs/guides/structured-outputs";
const OPENAI_SDK = "https://github.com/openai/openai-node/blob/v7.79.0/src/lib/transform.ts";
const GEMINI_SDK = "https://github.com/googleapis/js-genai/blob/v2.32.0/src/types.ts";
const MOONSHOT_REPORT = "https://github.com/allisoneer/agentic_auxilary/pull/181";
const VSCODE_SOURCE =
  "https://github.com/microsoft/vscode/blob/1e35be9c32be402c495b477faeb12cd7a336b0b8/extensions/copilot/src/extension/tools/common/toolSchemaNormalizer.ts";

const plainName = checks.nameCharacters(/^[\w-]*$/, "ASCII letters, digits, _ and -");
const words = (text: string): string[] => text.split(/\s+/);
const keptByCodex =
  words(`type description enum items minItems properties required additionalProperties anyOf oneOf allOf
  $ref $defs definitions`);
const strictFormats = words("date-time time date duration email hostname ipv4 ipv6 uuid");
const refusedWhenStrict = words(`oneOf not if then else dependentRequired dependentSchemas dependencies prefixItems
  additionalItems contains minContains maxContains uniqueItems patternProperties propertyNames minProperties maxProperties
  unevaluatedItems unevaluatedProperties contentEncoding contentMediaType contentSchema $anchor $dynamicAnchor $dynamicRef
  $recursiveAnchor $recursiveRef`);
const bounds = words("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength maxItems");
const takenByGemini = words(`anyOf default description enum example format items minItems maxItems minLength maxLength
  minProperties maxProperties minimum maximum nullable pattern properties propertyOrdering required title type`);
const reportedForGemini = words("$schema additionalProperties propertyNames const");

/** Limits that one page of a vendor's docs, or one file of its source, states. */
function stated(host: Host, effect: string, source: string, found: readonly Check[]): Limit[] {
  return found.map((check) => ({ host, check, level: "refused", effect, date: "2026-12", source }));
}

export const limits: readonly Limit[] = [
  {
    host: "anthropic",
    check: checks.rootCombinator("oneOf", "anyOf", "allOf"),
    level: "refused",
    effect: "the Claude API fails the whole request, and Claude Code leaves the tool out",
    date: "2026-09",
    source: "https://github.com/kenn-io/kata/pull/365",
  },
  {
    host: "anthropic",
    check: plainName,
    level: "refused",
    effect: "the Claude API refuses the tool",
    date: "2026-04",
    source: "https://github.com/github/copilot-cli/issues/2581",
  },
  {
    host: "anthropic",
    check: checks.nameTooLong(64),
    level: "refused",
    effect: "Claude Desktop refuses the tool, though the API takes 128",
    date: "2026-06",
    source: "https://github.com/l22-io/orchard-mcp/issues/14",
  },
  {
    host: "anthropic",
    check: checks.propertyNameCharacters(/^[\w.-]{1,64}$/, "1 to 64 ASCII letters, digits, _ . and -"),
    level: "refused",
    effect: "the Claude API refuses the tool",
    date: "2026-09",
    source: "https://github.com/decocms/studio/pull/6874",
  },
  {
    host: "anthropic",
    check: checks.tupleItems,
    level: "refused",
    effect: "the Claude API reads every schema as 2020-12 and refuses the tool",
    date: "2026-08",
    source: "https://github.com/hyperdxio/hyperdx/pull/2925",
  },
  {
    host: "anthropic",
    check: checks.booleanPropertySchema,
    level: "refused",
    effect: "Claude Desktop and the Agent SDK lose all of the server's tools",
    date: "2026-09",
    source: "https://github.com/anthropics/claude-code/issues/92900",
  },
  {
    host: "anthropic",
    check: checks.outputSchemaDialect,
    level: "refused",
    effect: "Claude Desktop fails each call, unless a recent release has mended that",
    date: "2026-09",
    source: "https://github.com/anthropics/claude-code/issues/86142",
  },
  {
    host: "anthropic",
    check: checks.descriptionTooLong(2048),
    level: "degraded",
    effect: "Claude Code cuts off the rest",
    date: "2026-08",
    source: "https://github.com/anthropics/claude-code/issues/87650",
  },
  ...stated("anthropic-strict", "Claude's strict mode refuses the tool", ANTHROPIC_GUIDE, [
    checks.rootNotObject,
    checks.objectNotClosed,
    checks.typeMissing,
    checks.booleanSchema,
    checks.anyOfBesideType(),
    checks.keywordUnsupported(...refusedWhenStrict, ...bounds),
    checks.minItemsTooLarge(1),
    checks.nonScalarEnum,
    checks.formatUnsupported(...strictFormats, "uri"),
    checks.patternLookaround,
    // The guide speaks of large counts without giving a number.
    checks.patternTooComplex(100),
    checks.refNotLocal,
    checks.recursion,
    checks.allOfNested,
  ]),
  ...stated("anthropic-strict", "the Claude API refuses a request in which all of them are strict", ANTHROPIC_GUIDE, [
    checks.tooManyTools(20),
    checks.tooManyOptionalProperties(24),
    checks.tooManyUnions(16),
  ]),
  {
    host: "openai",
    check: checks.rootCombinator("oneOf", "anyOf", "allOf", "enum", "not"),
    level: "refused",
    effect: "OpenAI's API refuses the tool",
    date: "2026-12",
    source: "https://github.com/langchain-ai/langchainjs/issues/9804",
  },
  {
    host: "openai",
    check: checks.arrayWithoutItems,
    level: "refused",
    effect: "OpenAI's API refuses the tool, and Codex assumes strings",
    date: "2026-03",
    source: "https://github.com/anomalyco/opencode/issues/20273",
  },
  {
    host: "openai",
    check: checks.objectWithoutProperties,
    level: "refused",
    effect: "OpenAI's API refuses the tool unless the client fills it in",
    date: "2026-03",
    source: "https://github.com/github/copilot-cli/issues/2223",
  },
  {
    host: "openai",
    check: checks.tupleItems,
    level: "refused",
    effect: "OpenAI's API refuses the tool",
    date: "2026-04",
    source: "https://github.com/advanced-security/codeql-development-mcp-server/issues/262",
  },
  {
    host: "openai",
    check: checks.patternLookaround,
    level: "refused",
    effect: "OpenAI's API refuses the tool, perhaps only in strict mode",
    date: "2026-09",
    source: "https://github.com/cline/cline/pull/14019",
  },
  {
    host: "openai",
    check: plainName,
    level: "refused",
    effect: "OpenAI's API refuses the tool",
    date: "2025-12",
    source: "https://github.com/openai/codex/issues/8174",
  },
  {
    host: "openai",
    check: checks.nameTooLong(64),
    level: "refused",
    effect: "OpenAI's Chat Completions API refuses the tool",
    date: "2026-01",
    source: "https://github.com/nanbingxyz/5ire/issues/403",
  },
  {
    host: "openai",
    check: checks.tooManyTools(128),
    level: "refused",
    effect: "OpenAI's API refuses the request; for the Responses API that is unconfirmed",
    date: "2025-11",
    source: "https://github.com/zed-industries/zed/issues/32946",
  },
  {
    host: "openai",
    check: checks.schemaTooLarge(5000, keptByCodex),
    level: "degraded",
    effect: "Codex drops descriptions, then definitions, then deep structure",
    date: "2026-12",
    source: "https://github.com/openai/codex/pull/23904",
  },
  {
    host: "openai-strict",
    check: checks.objectNotClosed,
    level: "refused",
    effect: "OpenAI's strict mode refuses the tool",
    date: "2026-09",
    source: "https://github.com/github/github-mcp-server/issues/376",
  },
  {
    host: "openai-strict",
    check: checks.propertyNotRequired,
    level: "refused",
    effect: "OpenAI's strict mode refuses the tool",
    date: "2025-06",
    source: "https://github.com/camel-ai/camel/issues/2629",
  },
  {
    host: "openai-strict",
    check: checks.keywordUnsupported("allOf", ...refusedWhenStrict),
    level: "refused",
    effect: "OpenAI's strict mode refuses the tool",
    date: "2026-09",
    source: "https://github.com/docker/docker-agent/pull/4155",
  },
  {
    host: "openai-strict",
    check: checks.formatUnsupported(...strictFormats),
    level: "refused",
    effect: "OpenAI's strict mode refuses the tool",
    date: "2026-05",
    source: "https://github.com/cyanheads/git-mcp-server/issues/47",
  },
  {
    host: "openai-strict",
    check: checks.refWithSiblings,
    level: "refused",
    effect: "OpenAI's strict mode refuses the tool",
    date: "2026-08",
    source: "https://github.com/vectorize-io/hindsight/pull/3944",
  },
  {
    host: "openai-strict",
    check: checks.tooManyEnumValues(1000),
    level: "refused",
    effect: "OpenAI's strict mode refuses the tool",
    date: "2026-12",
    source: "https://github.com/ai-dynamo/dynamo/pull/15153",
  },
  ...stated("openai-strict", "OpenAI's strict mode refuses the tool", OPENAI_SDK, [
    checks.rootNotObject,
    checks.anyOfBesideType("object"),
    checks.booleanSchema,
    checks.requiredNotDeclared,
    checks.nestedId,
    checks.refNotLocal,
  ]),
  ...stated("openai-strict", "OpenAI's strict mode refuses the tool", OPENAI_GUIDE, [
    checks.typeMissing,
    checks.tooManyProperties(5000),
    checks.nestedTooDeeply(10),
    checks.tooManyCharacters(120_000),
    checks.enumTooLong(250, 15_000),
  ]),
  {
    host: "gemini",
    check: checks.refUnsupported,
    level: "refused",
    effect: "Gemini refuses it when a client sends the schema as `parameters`",
    date: "2025-12",
    source: "https://github.com/memodb-io/Acontext/issues/107",
  },
  {
    host: "gemini",
    check: checks.typeArray,
    level: "refused",
    effect: "Gemini refuses it when a client sends the schema as `parameters`",
    date: "2026-09",
    source: "https://github.com/taylorwilsdon/google_workspace_mcp/issues/1099",
  },
  {
    host: "gemini",
    check: checks.nonStringEnum,
    level: "refused",
    effect: "Gemini refuses it when a client sends the schema as `parameters`",
    date: "2026-01",
    source: "https://github.com/router-for-me/CLIProxyAPI/issues/1075",
  },
  {
    host: "gemini",
    check: checks.arrayWithoutItems,
    level: "refused",
    effect: "Gemini refuses it when a client sends the schema as `parameters`",
    date: "2026-09",
    source: "https://github.com/anomalyco/opencode/issues/5832",
  },
  {
    host: "gemini",
    check: checks.keywordUnsupported(...reportedForGemini),
    level: "refused",
    effect: "Gemini refuses it when a client sends the schema as `parameters`",
    date: "2026-09",
    source: "https://github.com/openswarm-ai/openswarm/issues/24",
  },
  {
    host: "gemini",
    check: checks.nameCharacters(
      /^[A-Za-z_][\w.:-]*$/,
      "ASCII letters, digits, _ . : and -, and start with a letter or _",
    ),
    level: "refused",
    effect: "Gemini refuses the tool",
    date: "2025-11",
    source: "https://github.com/kaitranntt/ccs/issues/25",
  },
  {
    host: "gemini",
    check: checks.tooManyTools(512),
    level: "refused",
    effect: "Gemini refuses the request",
    date: "2026-04",
    source: "https://github.com/google-gemini/gemini-cli/issues/25440",
  },
  ...stated("gemini", "Gemini refuses it when a client sends the schema as `parameters`", GEMINI_SDK, [
    // The keywords that have a limit of their own are not reported twice.
    checks.keywordUnknown(...takenByGemini, ...reportedForGemini, "$ref", "$defs"),
    checks.enumWithoutType,
    checks.anyOfBesideType(),
    checks.booleanSchema,
    checks.tupleItems,
    checks.propertyNameCharacters(/^[A-Za-z_]\w{0,63}$/, "1 to 64 ASCII letters, digits and _, and no digit first"),
  ]),
  ...stated("gemini", "Gemini refuses the tool", GEMINI_SDK, [checks.nameTooLong(128)]),
  {
    host: "bedrock",
    check: plainName,
    level: "refused",
    effect: "Bedrock's Converse API refuses the tool",
    date: "2026-12",
    source: "https://docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_ToolSpecification.html",
  },
  {
    host: "bedrock",
    check: checks.nameTooLong(64),
    level: "refused",
    effect: "Bedrock's Converse API refuses the tool",
    date: "2026-12",
    source: "https://docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_ToolSpecification.html",
  },
  {
    host: "bedrock",
    check: checks.descriptionEmpty,
    level: "refused",
    effect: "Bedrock's Converse API refuses the tool",
    date: "2026-12",
    source: "https://docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_ToolSpecification.html",
  },
  {
    host: "bedrock",
    check: checks.rootCombinator("oneOf", "anyOf", "allOf"),
    level: "refused",
    effect: "Bedrock refuses the tool, by one report",
    date: "2026-06",
    source: "https://github.com/caipe-io/ai-platform-engineering/pull/2033",
  },
  ...stated("moonshot", "Moonshot's API refuses the whole request", MOONSHOT_REPORT, [checks.refDescribedTwice]),
  {
    host: "vscode",
    check: checks.plainArrayWithoutItems("$defs", "definitions", "prefixItems", "dependentSchemas"),
    level: "refused",
    effect: "VS Code refuses the tool",
    date: "2026-08",
    source: "https://github.com/agentscope-ai/ReMe/issues/84",
  },
  {
    host: "vscode",
    check: checks.rootCombinator("oneOf", "anyOf", "allOf", "not", "if", "then", "else"),
    level: "degraded",
    effect: "VS Code deletes the keyword before the model sees it",
    date: "2026-12",
    source: VSCODE_SOURCE,
  },
  {
    host: "vscode",
    check: plainName,
    level: "degraded",
    effect: "VS Code shows the model a name with _ in its place",
    date: "2026-04",
    source: "https://github.com/github/copilot-cli/issues/2581",
  },
  {
    host: "vscode",
    check: checks.tooManyTools(128),
    level: "refused",
    effect: "VS Code refuses the request unless virtual tools are on, and counts its own and other servers' tools too",
    date: "2026-12",
    source: "https://code.visualstudio.com/docs/copilot/agents/agent-tools",
  },
  {
    host: "vscode",
    check: checks.requiredNotDeclared,
    level: "degraded",
    effect: "VS Code drops the name before the model sees it",
    date: "2026-12",
    source: VSCODE_SOURCE,
  },
  {
    host: "cursor",
    check: checks.nameTooLongWithServer(59),
    // Cursor uses the name in its configuration, which may not be the server's own.
    level: "degraded",
    effect: "Cursor hides the tool if it knows the server by that name, as it does from 60 characters on",
    date: "2026-02",
    source: "https://github.com/ComposioHQ/composio/issues/2788",
  },
  {
    host: "cursor",
    check: checks.nameTooLong(58),
    level: "refused",
    effect: "Cursor hides a tool once its name and its server's reach 60 together",
    date: "2026-02",
    source: "https://github.com/ComposioHQ/composio/issues/2788",
  },
  {
    host: "cursor",
    check: checks.outputClosedTuple,
    level: "refused",
    effect: "Cursor reads that as draft-07 and refuses valid results, by one report",
    date: "2026-09",
    source: "https://github.com/ScriptedAlchemy/agent-bundle/pull/580",
  },
];

/** A host's own limits, and what the host that it is built on refuses. */
export function limitsOf(host: Host): Limit[] {
  const own = limits.filter((limit) => limit.host === host);
  const inherited = limits.filter((limit) => limit.host === builtOn[host] && limit.level === "refused");
  return [...inherited.map((limit) => ({ ...limit, host })), ...own];
}

export function hostNamed(name: unknown): Host {
  const host = hosts.find((candidate) => candidate === name);
  if (!host) throw invalidArgument(`unknown host ${show(name)}; known hosts: ${hosts.join(", ")}`);
  return host;
}
