import { checkForm, type FormFinding } from "@mcp-schema/tools";
import { schemeOf } from "@mcp-schema/tools/internal";
import { mismatchesOf } from "../embedded-schema.js";
import type { Check, Rule } from "../rule.js";
import { keyOf } from "../size.js";
import { paramsAnsweredBy } from "./asked.js";

function formFindings(kind: FormFinding["kind"]): Record<string, Check> {
  return {
    ElicitRequestFormParams: (params) =>
      checkForm(params.value as object)
        .filter((finding) => finding.kind === kind)
        .map(({ pointer, message }) => params.resolve(pointer).fault(message)),
  };
}

function isLoopback(url: string): boolean {
  const host = URL.canParse(url) ? new URL(url).hostname : "";
  return /(?:^|\.)localhost\.?$|^127\.\d+\.\d+\.\d+$|^\[::1\]$/.test(host);
}

const contentMatchesSchema: Check = (result, line) => {
  const params = paramsAnsweredBy(result, line, "elicitation/create");
  if (result.get("action").value !== "accept" || params.get("mode").value === "url") return undefined;
  const [mismatch] = mismatchesOf(result.get("content"), params.get("requestedSchema"), line, { formats: true });
  return mismatch?.at.fault(`this breaks the "requestedSchema": ${mismatch.problem}`);
};

const urlHasNoContent: Check = (result, line) =>
  paramsAnsweredBy(result, line, "elicitation/create").get("mode").value === "url" &&
  result.get("action").value === "accept" &&
  result.has("content") &&
  result.get("content").fault('the answer to a URL elicitation takes no "content"');

export const elicitationRules: readonly Rule[] = [
  {
    id: "elicitation-enum-shape",
    level: "should",
    summary: "A form offers choices in one of the specification's enum forms.",
    source: "client/elicitation#requested-schema",
    on: formFindings("choices"),
  },
  {
    id: "elicitation-schema-flat",
    level: "should",
    summary: "A form is a flat list of fields, without `$ref`, `if`, `allOf` and the like.",
    source: "client/elicitation#requested-schema",
    on: formFindings("keyword"),
  },
  {
    id: "elicitation-form-has-no-links",
    level: "should",
    summary: "A form's message, titles and descriptions are free of URLs.",
    source: "client/elicitation#safe-url-handling",
    on: formFindings("link"),
  },
  {
    id: "elicitation-url-https",
    level: "should",
    summary: "Outside the local machine, an elicitation's `url` is `https:`.",
    source: "client/elicitation#safe-url-handling",
    on: {
      ElicitRequestURLParams: (params) => {
        const url = params.get("url");
        const text = url.string ?? "";
        return (
          (schemeOf(text) ?? "https") !== "https" && !isLoopback(text) && url.fault(`${url.shown} does not use https`)
        );
      },
    },
  },
  {
    id: "elicitation-content-only-on-accept",
    level: "should",
    summary: "`content` comes only with the action `accept`.",
    source: "schema#elicitresult",
    on: {
      ElicitResult: (result) => {
        const action = result.get("action");
        const refused = action.value === "decline" || action.value === "cancel";
        return (
          refused &&
          result.has("content") &&
          result.get("content").fault(`the action ${action.shown} takes no "content"`)
        );
      },
    },
  },
  {
    id: "elicitation-content-matches-schema",
    level: "should",
    summary: "An accepted form's `content` fits the `requestedSchema`.",
    source: "client/elicitation#form-mode-security",
    needs: "serverRequests",
    on: { ElicitResult: contentMatchesSchema },
  },
  {
    id: "mrtr-elicitation-content-matches-schema",
    level: "should",
    summary: "An accepted form in `inputResponses` fits the `requestedSchema`.",
    source: "client/elicitation#form-mode-security",
    needs: "inputInResults",
    on: { ElicitResult: contentMatchesSchema },
  },
  {
    id: "elicitation-url-has-no-content",
    level: "should",
    summary: "The answer to a URL elicitation is consent alone, without `content`.",
    source: "client/elicitation#response-actions",
    needs: "serverRequests",
    on: { ElicitResult: urlHasNoContent },
  },
  {
    id: "mrtr-elicitation-url-has-no-content",
    level: "should",
    summary: "The answer to a URL elicitation in `inputResponses` is consent alone, without `content`.",
    source: "client/elicitation#response-actions",
    needs: "inputInResults",
    on: { ElicitResult: urlHasNoContent },
  },
  {
    id: "elicitation-id-unique",
    level: "should",
    summary: "An `elicitationId` always stands for the same URL.",
    source: "schema#elicitrequesturlparams",
    needs: "elicitationIds",
    on: {
      message: (_, { decoded }, { session }) => {
        const inThisLine = new Map<string, string>();
        return decoded.parts.get("ElicitRequestURLParams")?.map((params) => {
          const id = params.get("elicitationId");
          const url = keyOf(params.get("url").string);
          if (id.value === "") return id.fault('"elicitationId" is empty');
          if (id.string === undefined || url === undefined) return undefined;
          const earlier = inThisLine.get(keyOf(id.string)) ?? session.elicitations.get(id.string) ?? url;
          inThisLine.set(keyOf(id.string), url);
          return earlier !== url && id.fault(`the id ${id.shown} already stands for another URL`);
        });
      },
    },
  },
  {
    id: "elicitation-complete-known-id",
    level: "must",
    summary: "`notifications/elicitation/complete` is about an elicitation that this client received.",
    source: "client/elicitation#completion-notifications-for-url-mode-elicitation",
    needs: "elicitationIds",
    on: {
      "notification notifications/elicitation/complete": (params, _, { coverage, session: { elicitations } }) => {
        const id = params.get("elicitationId");
        const unknown = id.string !== undefined && elicitations.get(id.string) === undefined && !elicitations.forgot;
        return coverage === "whole" && unknown && id.fault(`no URL elicitation had the id ${id.shown}`);
      },
    },
  },
];
