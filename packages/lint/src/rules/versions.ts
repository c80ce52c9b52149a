import { show } from "../field.js";
import { ErrorCode, MetaKey } from "../protocol.js";
import { each, in2026, type Rule } from "../rule.js";
import { missingCapability } from "./capabilities.js";

const negotiation = "basic/versioning#protocol-version-negotiation";

export const versionRules: readonly Rule[] = [
  {
    id: "discover-implemented",
    level: "must",
    summary: "Every server has `server/discover`.",
    sources: in2026(negotiation),
    on: {
      "error server/discover": (error, { errorCode }) =>
        errorCode === ErrorCode.methodNotFound &&
        error.get("code").fault('the server does not implement "server/discover"'),
    },
  },
  {
    id: "unsupported-version-error-consistent",
    level: "should",
    summary: "In -32022, `requested` is the request's version and is absent from `supported`.",
    sources: in2026(negotiation),
    on: {
      error: (error, { errorCode, request }) => {
        const requested = error.at(["data", "requested"]);
        if (errorCode !== ErrorCode.unsupportedVersion || requested.string === undefined) return undefined;
        const sent = request?.meta.get(MetaKey.version).string ?? requested.string;
        if (sent !== requested.string)
          return requested.fault(`the request named ${show(sent)}, not ${requested.shown}`);
        const supported = error.at(["data", "supported"]).items();
        return supported.find(({ value }) => value === sent)?.fault(`${show(sent)} is both refused and supported`);
      },
    },
  },
  {
    id: "version-retry-is-supported",
    level: "should",
    summary: "A client that got -32022 switches to one of the versions on offer.",
    sources: in2026(negotiation),
    on: {
      request: (_, { meta }, { session }) => {
        const version = meta.get(MetaKey.version);
        return (
          version.exists &&
          session.offeredVersions?.has(version.value) === false &&
          version.fault(`${version.shown} is not among the versions that the server offered`)
        );
      },
    },
  },
  {
    id: "served-feature-was-discovered",
    level: "must",
    summary: "`server/discover` declares each feature that the server goes on to provide.",
    sources: in2026("server/prompts#capabilities"),
    on: each(["result", "notification notifications/message"], (body, { method, known, from }, { session }) => {
      const missing = known && from === "server" ? missingCapability(method, session.capabilities.server) : undefined;
      return missing !== undefined && body.fault(`the server provides ${show(method)} without declaring "${missing}"`);
    }),
  },
  {
    id: "discovered-list-is-served",
    level: "must",
    summary: "A server that declares tools, prompts or resources can list them.",
    sources: in2026("server/tools#capabilities"),
    on: each(["error tools/list", "error prompts/list", "error resources/list"], (error, line, { session }) => {
      const feature = line.method?.replace("/list", "") ?? "";
      return (
        line.errorCode === ErrorCode.methodNotFound &&
        session.capabilities.server?.has(feature) &&
        error.get("code").fault(`the server declares "${feature}" but does not implement "${line.method}"`)
      );
    }),
  },
];
