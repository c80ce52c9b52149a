import { compilePrompt, type PromptContract, type PromptLike, UnusableSchemaError } from "@mcp-schema/tools";
import { cached, tryCompile } from "../embedded-schema.js";
import type { Fault, Field } from "../field.js";
import type { Rule } from "../rule.js";
import type { Call } from "../state/exchange.js";
import { isMediaType } from "../syntax/text.js";
import { goingBy, isUnlisted, listedFor } from "./listed.js";
import { unlessRefused } from "./refusal.js";
import { uniqueNames } from "./tools.js";

function notMediaType(field: Field): Fault | undefined {
  if (field.string === undefined || isMediaType(field.string)) return undefined;
  return field.fault(`${field.shown} is not a media type like "image/png"`);
}

const contracts = new WeakMap<Field, PromptContract | UnusableSchemaError>();

/** Why a `prompts/get` cannot be served, going by the listing. */
function problemOf(request: Call): string | undefined {
  const { params } = request;
  if (isUnlisted(request)) return `the prompt ${params.get("name").shown} is not listed`;
  // The server may have asked for the argument in an earlier round.
  if (params.has("inputResponses")) return undefined;
  const prompt = listedFor(request);
  const contract =
    prompt && cached(contracts, prompt, () => tryCompile(() => compilePrompt(prompt.value as PromptLike)));
  if (contract instanceof UnusableSchemaError) return undefined;
  const issues = contract?.checkArguments(params.get("arguments").value).error?.issues;
  return issues?.find(({ code }) => code === "missing")?.message;
}

export const promptRules: readonly Rule[] = [
  {
    id: "prompt-name-unique",
    level: "should",
    summary: "A prompt's name appears once across the pages of a listing.",
    source: "server/prompts#prompt",
    on: { ListPromptsResult: uniqueNames("prompts") },
  },
  {
    id: "prompt-media-mime-type",
    level: "must",
    summary: "A prompt's images and audio have a well-formed `mimeType`.",
    source: "server/prompts#image-content",
    on: {
      PromptMessage: (message) => {
        const type = message.at(["content", "type"]).value;
        return (type === "image" || type === "audio") && notMediaType(message.at(["content", "mimeType"]));
      },
    },
  },
  {
    id: "prompt-resource-mime-type",
    level: "must",
    summary: "A prompt's embedded resources have a `mimeType`.",
    source: "server/prompts#embedded-resources",
    on: {
      PromptMessage: (message) => {
        const resource = message.at(["content", "resource"]);
        if (message.at(["content", "type"]).value !== "resource" || !resource.isObject) return undefined;
        return resource.has("mimeType")
          ? notMediaType(resource.get("mimeType"))
          : resource.fault('there is no "mimeType"');
      },
    },
  },
  {
    id: "bad-prompt-request-rejected",
    level: "should",
    summary: "A server answers -32602 when a prompt does not exist or lacks a required argument.",
    source: "server/prompts#error-handling",
    on: {
      "response prompts/get": (_, line) => {
        const { request } = line;
        const problem = request && !line.needsInput && problemOf(request);
        return problem ? goingBy(request.listing, unlessRefused(line, "invalidParams", problem)) : undefined;
      },
    },
  },
];
