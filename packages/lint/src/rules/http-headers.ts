import type { HeaderComparison } from "@mcp-schema/core/http";
import { show } from "../field.js";
import { type Check, each, type Rule } from "../rule.js";
import { annotationsOf, comparedHeaders } from "./compared-headers.js";
import { goingBy } from "./listed.js";
import { unlessRefused } from "./refusal.js";

const earns = "headerMismatch";

function section(heading: string): string {
  return `basic/transports/streamable-http#${heading}`;
}

function onAnnotationProblems(code: string): Record<string, Check> {
  return {
    Tool: (tool) =>
      annotationsOf(tool)
        .problems.filter((problem) => problem.code === code)
        .map(({ pointer, message }) => tool.resolve(pointer).fault(`"x-mcp-header": ${message}`)),
  };
}

/** A check of each header that repeats a part of the body. It returns what is wrong. */
function onCompared(
  check: (comparison: HeaderComparison) => string | false,
  topics = ["request"],
): Record<string, Check> {
  return each(topics, (_, line, connection) =>
    comparedHeaders(line, connection).map((comparison) => {
      const problem = check(comparison);
      const listing = comparison.kind === "param" ? connection.listingFor(line) : undefined;
      return goingBy(listing, problem !== false && line.message.fault(problem));
    }),
  );
}

function missing(expectedKind: HeaderComparison["kind"]): Record<string, Check> {
  return onCompared(
    ({ kind, verdict, header }) =>
      kind === expectedKind && verdict === "missing" && `there is no ${show(header)} header`,
  );
}

function different(expectedKind: HeaderComparison["kind"], topics?: string[]): Record<string, Check> {
  return onCompared(
    ({ kind, verdict, header, sent, value }) =>
      kind === expectedKind &&
      verdict === "different" &&
      `${show(header)} is ${show(sent)}, but the body has ${show(value)}`,
    topics,
  );
}

export const httpHeaderRules: readonly Rule[] = [
  {
    id: "x-mcp-header-token",
    level: "must",
    summary: "`x-mcp-header` holds something that can be part of a header's name.",
    source: section("schema-extension"),
    needs: "mirroredHeaders",
    on: onAnnotationProblems("syntax"),
  },
  {
    id: "x-mcp-header-unique",
    level: "must",
    summary: "A tool uses each `x-mcp-header` once, in any letter case.",
    source: section("schema-extension"),
    needs: "mirroredHeaders",
    on: onAnnotationProblems("duplicate"),
  },
  {
    id: "x-mcp-header-primitive-type",
    level: "must",
    summary: "`x-mcp-header` marks a `string`, `integer` or `boolean`, which may be nullable.",
    source: section("schema-extension"),
    needs: "mirroredHeaders",
    on: onAnnotationProblems("type"),
  },
  {
    id: "x-mcp-header-reachable",
    level: "must",
    summary: "The path from the schema's root to an `x-mcp-header` runs through `properties` only.",
    source: section("schema-extension"),
    needs: "mirroredHeaders",
    on: onAnnotationProblems("unreachable"),
  },
  {
    id: "http-protocol-version-matches-body",
    level: "must",
    summary: "`MCP-Protocol-Version` and `_meta` name the same version.",
    source: section("protocol-version-header"),
    needs: "mirroredHeaders",
    earns,
    on: different("version"),
  },
  {
    id: "http-method-header-present",
    level: "must",
    summary: "Requests have `Mcp-Method`.",
    source: section("standard-request-headers"),
    needs: "mirroredHeaders",
    earns,
    on: missing("method"),
  },
  {
    id: "http-method-header-matches",
    level: "must",
    summary: "`Mcp-Method` is the body's `method`, letter for letter.",
    source: section("standard-request-headers"),
    needs: "mirroredHeaders",
    earns,
    on: different("method", ["request", "notification"]),
  },
  {
    id: "http-name-header-present",
    level: "must",
    summary: "`tools/call`, `prompts/get` and `resources/read` have `Mcp-Name`.",
    source: section("standard-request-headers"),
    needs: "mirroredHeaders",
    earns,
    on: missing("name"),
  },
  {
    id: "http-name-header-matches",
    level: "must",
    summary: "`Mcp-Name` decodes to the body's `name` or `uri`.",
    source: section("standard-request-headers"),
    needs: "mirroredHeaders",
    earns,
    on: different("name"),
  },
  {
    id: "http-param-header-present",
    level: "must",
    summary: "An argument marked with `x-mcp-header` is sent as a header too.",
    source: section("server-behavior-for-custom-headers"),
    needs: "mirroredHeaders",
    earns,
    on: missing("param"),
  },
  {
    id: "http-param-header-omitted",
    level: "must",
    summary: "No `Mcp-Param-…` header stands for an argument that is absent or `null`.",
    source: section("server-behavior-for-custom-headers"),
    needs: "mirroredHeaders",
    on: onCompared(
      ({ kind, verdict, header }) =>
        kind === "param" &&
        verdict === "unexpected" &&
        `${show(header)} is sent although its argument is absent or null`,
    ),
  },
  {
    id: "http-param-header-matches",
    level: "must",
    summary: "An `Mcp-Param-…` header decodes to the value of its argument.",
    source: section("server-behavior-for-custom-headers"),
    needs: "mirroredHeaders",
    earns,
    on: different("param"),
  },
  {
    id: "http-param-integer-safe",
    level: "must",
    summary: "An integer that goes into a header lies within ±(2^53 − 1).",
    source: section("schema-extension"),
    needs: "mirroredHeaders",
    on: {
      request: (_, line, connection) =>
        comparedHeaders(line, connection)
          .filter(
            ({ kind, value }) =>
              kind === "param" && typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER,
          )
          .map(({ path, header }) => line.message.at(path).fault(`the integer is too large for ${show(header)}`)),
    },
  },
  {
    id: "http-unsafe-value-encoded",
    level: "must",
    summary: "A value that a header cannot carry as it is goes inside `=?base64?…?=`.",
    source: section("value-encoding"),
    needs: "mirroredHeaders",
    earns,
    on: onCompared(
      ({ verdict, header }) =>
        verdict === "unwrapped" && `the value of ${show(header)} needs the =?base64?…?= encoding`,
    ),
  },
  {
    id: "http-encoded-value-well-formed",
    level: "must",
    summary: "What stands inside `=?base64?…?=` is base64, and decodes to UTF-8.",
    source: section("value-encoding"),
    needs: "mirroredHeaders",
    earns,
    on: onCompared(
      ({ verdict, header, sent }) =>
        verdict === "badly wrapped" && `${show(header)} is ${show(sent)}, which is not base64 of UTF-8 text`,
    ),
  },
  {
    id: "http-bad-headers-rejected",
    level: "must",
    summary: "A server answers -32020 when a request's headers are missing or disagree with its body.",
    source: section("server-validation"),
    needs: "mirroredHeaders",
    on: {
      response: (_, line) => {
        const { request } = line;
        if (!request || request.broke.has("removed-method")) return undefined;
        const faulty = httpHeaderRules.some((rule) => rule.earns === earns && request.broke.has(rule.id));
        // Without the version header a server may take the request for one of 2025-03-26, but not serve it as this revision.
        const servedUnversioned = request.broke.has("http-protocol-version-present") && line.body.has("resultType");
        return (
          (faulty || servedUnversioned) && unlessRefused(line, earns, "the request's headers are missing or wrong")
        );
      },
    },
  },
];
