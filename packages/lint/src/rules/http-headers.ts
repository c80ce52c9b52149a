import { show } from "../field.js";
import { annotationsOf, type Mirrored, mirroredValues } from "../mirrored-values.js";
import { ErrorCode, MetaKey } from "../protocol.js";
import { type Check, in2026, type Rule } from "../rule.js";
import { onHeaders } from "./http.js";
import { unlessRefused } from "./refusal.js";

const earns = ErrorCode.headerMismatch;

function source(heading: string): Rule["sources"] {
  return in2026(`basic/transports/streamable-http#${heading}`);
}

function onAnnotationProblems(code: string): Record<string, Check> {
  return {
    Tool: (tool) =>
      annotationsOf(tool)
        .problems.filter((problem) => problem.code === code)
        .map(({ pointer, message }) => tool.resolve(pointer).fault(`"x-mcp-header": ${message}`)),
  };
}

/** A check of each value that a request repeats in a header. It returns what is wrong. */
function onMirrored(check: (mirrored: Mirrored) => string | false): Record<string, Check> {
  return {
    request: (_, line, connection) =>
      mirroredValues(line, connection).map((mirrored) => {
        const problem = check(mirrored);
        return problem !== false && line.message.fault(problem);
      }),
  };
}

function missing(kind: Mirrored["kind"]): Record<string, Check> {
  return onMirrored(
    (mirrored) =>
      mirrored.kind === kind && mirrored.verdict === "missing" && `there is no ${show(mirrored.header)} header`,
  );
}

function different(expectedKind: Mirrored["kind"]): Record<string, Check> {
  return onMirrored(
    ({ kind, verdict, header, sent, value }) =>
      kind === expectedKind &&
      verdict === "different" &&
      `${show(header)} is ${show(sent)}, but the body has ${value.shown}`,
  );
}

export const httpHeaderRules: readonly Rule[] = [
  {
    id: "x-mcp-header-token",
    level: "must",
    summary: "`x-mcp-header` holds something that can be part of a header's name.",
    sources: source("schema-extension"),
    on: onAnnotationProblems("syntax"),
  },
  {
    id: "x-mcp-header-unique",
    level: "must",
    summary: "A tool uses each `x-mcp-header` once, in any letter case.",
    sources: source("schema-extension"),
    on: onAnnotationProblems("duplicate"),
  },
  {
    id: "x-mcp-header-primitive-type",
    level: "must",
    summary: "`x-mcp-header` marks a `string`, `integer` or `boolean`, which may be nullable.",
    sources: source("schema-extension"),
    on: onAnnotationProblems("type"),
  },
  {
    id: "x-mcp-header-reachable",
    level: "must",
    summary: "The path from the schema's root to an `x-mcp-header` runs through `properties` only.",
    sources: source("schema-extension"),
    on: onAnnotationProblems("unreachable"),
  },
  {
    id: "http-protocol-version-matches-body",
    level: "must",
    summary: "`MCP-Protocol-Version` and `_meta` name the same version.",
    sources: source("protocol-version-header"),
    earns,
    on: onHeaders("client", (headers, { meta, kind }) => {
      const sent = headers.get("mcp-protocol-version")?.trim();
      const version = meta.get(MetaKey.version);
      const differs = kind === "request" && sent !== undefined && version.exists && sent !== version.value;
      return differs && `MCP-Protocol-Version is ${show(sent)}, but the body has ${version.shown}`;
    }),
  },
  {
    id: "http-method-header-present",
    level: "must",
    summary: "Requests have `Mcp-Method`.",
    sources: source("standard-request-headers"),
    earns,
    on: onHeaders(
      "client",
      (headers, { kind }) => kind === "request" && !headers.has("mcp-method") && "there is no Mcp-Method header",
    ),
  },
  {
    id: "http-method-header-matches",
    level: "must",
    summary: "`Mcp-Method` is the body's `method`, letter for letter.",
    sources: source("standard-request-headers"),
    earns,
    on: onHeaders("client", (headers, { method, isResponse }) => {
      const sent = headers.get("mcp-method")?.trim() ?? method;
      return (
        !isResponse &&
        method !== undefined &&
        sent !== method &&
        `Mcp-Method is ${show(sent)}, but the body has ${show(method)}`
      );
    }),
  },
  {
    id: "http-name-header-present",
    level: "must",
    summary: "`tools/call`, `prompts/get` and `resources/read` have `Mcp-Name`.",
    sources: source("standard-request-headers"),
    earns,
    on: missing("name"),
  },
  {
    id: "http-name-header-matches",
    level: "must",
    summary: "`Mcp-Name` decodes to the body's `name` or `uri`.",
    sources: source("standard-request-headers"),
    earns,
    on: different("name"),
  },
  {
    id: "http-param-header-present",
    level: "must",
    summary: "An argument marked with `x-mcp-header` is sent as a header too.",
    sources: source("server-behavior-for-custom-headers"),
    earns,
    on: missing("param"),
  },
  {
    id: "http-param-header-omitted",
    level: "must",
    summary: "No `Mcp-Param-…` header stands for an argument that is absent or `null`.",
    sources: source("server-behavior-for-custom-headers"),
    on: onMirrored(
      ({ kind, verdict, header, value }) =>
        kind === "param" &&
        verdict === "unexpected" &&
        `${show(header)} is sent although its argument is ${value.shown}`,
    ),
  },
  {
    id: "http-param-header-matches",
    level: "must",
    summary: "An `Mcp-Param-…` header decodes to the value of its argument.",
    sources: source("server-behavior-for-custom-headers"),
    earns,
    on: different("param"),
  },
  {
    id: "http-param-integer-safe",
    level: "must",
    summary: "An integer that goes into a header lies within ±(2^53 − 1).",
    sources: source("schema-extension"),
    on: {
      request: (_, line, connection) =>
        mirroredValues(line, connection)
          .filter(({ value }) => Math.abs(value.number ?? 0) > Number.MAX_SAFE_INTEGER)
          .map(({ value, header }) => value.fault(`the integer is too large for ${show(header)}`)),
    },
  },
  {
    id: "http-unsafe-value-encoded",
    level: "must",
    summary: "A value that a header cannot carry as it is goes inside `=?base64?…?=`.",
    sources: source("value-encoding"),
    earns,
    on: onMirrored(
      ({ verdict, header }) =>
        verdict === "unwrapped" && `the value of ${show(header)} needs the =?base64?…?= encoding`,
    ),
  },
  {
    id: "http-encoded-value-well-formed",
    level: "must",
    summary: "What stands inside `=?base64?…?=` is base64, and decodes to UTF-8.",
    sources: source("value-encoding"),
    earns,
    on: onMirrored(
      ({ verdict, header, sent }) =>
        verdict === "badly wrapped" && `${show(header)} is ${show(sent)}, which is not base64 of UTF-8 text`,
    ),
  },
  {
    id: "http-bad-headers-rejected",
    level: "must",
    summary: "A server answers -32020 when a request's headers are missing or disagree with its body.",
    sources: source("server-validation"),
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
