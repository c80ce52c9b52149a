import { show } from "../field.js";
import { MetaKey } from "../protocol.js";
import { in2026, type Rule } from "../rule.js";

const clientSource = "basic/patterns/mrtr#client-requirements-basic-workflow";

export const inputRequiredRules: readonly Rule[] = [
  {
    id: "result-type-known",
    level: "must",
    summary: "`resultType` is `complete` or `input_required`, unless the request declared an extension.",
    sources: in2026("basic/index#resulttype"),
    on: {
      result: (result, { request }) => {
        const type = result.get("resultType");
        return (
          type.string !== undefined &&
          type.string !== "complete" &&
          type.string !== "input_required" &&
          request?.meta.at([MetaKey.capabilities, "extensions"]).members().length === 0 &&
          type.fault(`${type.shown} is not a core result type, and the request declared no extension`)
        );
      },
    },
  },
  {
    id: "input-required-method-allowed",
    level: "must",
    summary: "`input_required` answers `tools/call`, `prompts/get` and `resources/read` alone.",
    sources: in2026("basic/patterns/mrtr#supported-requests"),
    on: {
      InputRequiredResult: (result, { known }) =>
        known?.results.every(({ name }) => name !== "InputRequiredResult") &&
        result.get("resultType").fault(`"${known.method}" cannot ask for input`),
    },
  },
  {
    id: "input-required-not-empty",
    level: "must",
    summary: "`input_required` comes with at least one of `inputRequests` and `requestState`.",
    sources: in2026("basic/patterns/mrtr#server-requirements-basic-workflow"),
    on: {
      InputRequiredResult: (result) =>
        !result.has("inputRequests") &&
        !result.has("requestState") &&
        result.fault('the result has neither "inputRequests" nor "requestState"'),
    },
  },
  {
    id: "input-required-no-cache-hints",
    level: "should",
    summary: "`input_required` is never cached, so it has no `ttlMs` or `cacheScope`.",
    sources: in2026("server/utilities/caching#cacheable-results"),
    on: {
      InputRequiredResult: (result) =>
        [result.get("ttlMs"), result.get("cacheScope")]
          .find(({ exists }) => exists)
          ?.fault("a result that asks for input cannot be cached"),
    },
  },
  {
    id: "mrtr-state-echoed",
    level: "must",
    summary: "A retry sends back exactly the `requestState` that it was last given.",
    sources: in2026(clientSource),
    on: {
      request: (params, { retry }) => {
        const state = params.get("requestState");
        const differs = retry?.requestState !== undefined && state.value !== retry.requestState;
        return (
          differs && state.fault(`"requestState" is ${state.shown}, but the server gave ${show(retry.requestState)}`)
        );
      },
    },
  },
  {
    id: "mrtr-state-not-invented",
    level: "must",
    summary: "A retry sends no `requestState` unless it was given one.",
    sources: in2026(clientSource),
    on: {
      request: (params, { retry }) =>
        retry &&
        retry.requestState === undefined &&
        params.has("requestState") &&
        params.get("requestState").fault('the server gave no "requestState"'),
    },
  },
  {
    id: "mrtr-state-stays-with-request",
    level: "must",
    summary: "A `requestState` is not carried over to another method, name, URI or arguments.",
    sources: in2026(clientSource),
    on: {
      request: (params, line, { retries }) =>
        retries.borrowsState(line) && params.get("requestState").fault("this state was given for a different request"),
    },
  },
  {
    id: "mrtr-inputs-answered",
    level: "must",
    summary: "`inputResponses` answers all of the `inputRequests`.",
    sources: in2026(clientSource),
    on: {
      request: (params, { retry }) => {
        const responses = params.get("inputResponses");
        const unanswered = retry?.inputRequests.members().filter(({ key }) => !responses.has(key));
        return unanswered?.map(({ key }) => responses.fault(`there is no response to the input request ${show(key)}`));
      },
    },
  },
  {
    id: "mrtr-response-kind-matches",
    level: "should",
    summary: "An input response is a result of the method that was asked for under its key.",
    sources: in2026("basic/patterns/mrtr#inputresponses"),
    on: {
      InputResponse: (response, { retry, vocabulary }) => {
        const asked = vocabulary.methods.get(retry?.inputRequests.at([response.key, "method"]).string ?? "");
        const expected = asked?.kind === "input" ? asked.results[0] : undefined;
        return (
          expected?.isValid(response.value) === false &&
          response.fault(`"${asked?.method}" calls for a valid ${expected.name}`)
        );
      },
    },
  },
  {
    id: "mrtr-retry-new-id",
    level: "must",
    summary: "A retry is a new request with a new id.",
    sources: in2026(clientSource),
    on: {
      request: (_, { retry, id, message }) =>
        id !== undefined &&
        retry?.ids.includes(id) &&
        message.get("id").fault(`an earlier attempt had the id ${show(id)}`),
    },
  },
];
