import { show } from "../field.js";
import type { Line } from "../line.js";
import { each, type Rule } from "../rule.js";
import { keyOf } from "../size.js";
import { reportTopics } from "../state/tasks.js";

const clientSource = "basic/patterns/mrtr#client-requirements-basic-workflow";

function isKnownExtension(id: string, { protocol, vocabulary }: Line): boolean {
  return [...vocabulary.official, ...protocol.extensions].some((extension) => extension.id === id);
}

export const inputRequiredRules: readonly Rule[] = [
  {
    id: "result-type-known",
    level: "must",
    summary: "`resultType` is `complete` or `input_required`, or one that an extension declared on the request adds.",
    source: "basic/index#resulttype",
    needs: "resultType",
    on: {
      result: (result, line) => {
        const type = result.get("resultType");
        const declared = line.requestCapabilities?.get("extensions").members();
        if (type.string === undefined || !declared) return undefined;
        const { resultTypes, extensions } = line.protocol;
        const owner = extensions.find((extension) => Object.hasOwn(extension.resultTypes ?? {}, type.string as string));
        const isAllowed = owner ? line.declares(owner.id) : resultTypes[type.string] !== undefined;
        // An extension that the linter does not know may add any type.
        if (isAllowed || (type.hasContent && declared.some(({ key }) => !isKnownExtension(key, line))))
          return undefined;
        return type.fault(
          `${type.shown} is a result type neither of the revision nor of an extension that the request declared`,
        );
      },
    },
  },
  {
    id: "input-required-method-allowed",
    level: "must",
    summary: "`input_required` answers `tools/call`, `prompts/get` and `resources/read` alone.",
    source: "basic/patterns/mrtr#supported-requests",
    needs: "inputInResults",
    on: {
      InputRequiredResult: (result, { known }) =>
        known &&
        !known.resultTypes.input_required &&
        result.get("resultType").fault(`"${known.method}" cannot ask for input`),
    },
  },
  {
    id: "input-required-not-empty",
    level: "must",
    summary:
      "`input_required` comes with at least one of `inputRequests` and `requestState`; in a task, with the first.",
    source: "basic/patterns/mrtr#server-requirements-basic-workflow",
    needs: "inputInResults",
    on: {
      InputRequiredResult: (result) =>
        !result.get("inputRequests").hasContent &&
        !result.get("requestState").hasContent &&
        result.fault('the result has neither "inputRequests" nor "requestState"'),
      ...each(reportTopics, (task) => {
        const requests = task.get("inputRequests");
        const isWaiting = task.get("status").value === "input_required";
        return isWaiting && requests.isEmpty && requests.fault("the task waits for input, but asks for none");
      }),
    },
  },
  {
    id: "input-required-no-cache-hints",
    level: "should",
    summary: "`input_required` is never cached, so it has no `ttlMs` or `cacheScope`.",
    source: "server/utilities/caching#cacheable-results",
    needs: "inputInResults",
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
    source: clientSource,
    needs: "inputInResults",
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
    source: clientSource,
    needs: "inputInResults",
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
    source: clientSource,
    needs: "inputInResults",
    on: {
      request: (params, line, { retries }) =>
        retries.borrowsState(line) && params.get("requestState").fault("this state was given for a different request"),
    },
  },
  {
    id: "mrtr-inputs-answered",
    level: "must",
    summary: "`inputResponses` answers all of the `inputRequests`.",
    source: clientSource,
    needs: "inputInResults",
    on: {
      request: (params, { retry }) => {
        const responses = params.get("inputResponses");
        const unanswered = retry?.inputRequests.members().filter(({ key }) => !responses.get(key).hasContent);
        return unanswered?.map(({ key }) => responses.fault(`there is no response to the input request ${show(key)}`));
      },
    },
  },
  {
    id: "mrtr-response-kind-matches",
    level: "should",
    summary: "An input response is a result of the method that was asked for under its key.",
    source: "basic/patterns/mrtr#inputresponses",
    needs: "inputInResults",
    on: {
      InputResponse: (response, { inputRequests, vocabulary }) => {
        const asked = vocabulary.method(inputRequests?.at([response.key, "method"]).string);
        const expected = asked?.kind === "input" ? asked.resultTypes.complete : undefined;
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
    source: clientSource,
    needs: "inputInResults",
    on: {
      request: (_, { retry, id, message }) =>
        id !== undefined &&
        retry?.ids.includes(keyOf(id)) &&
        message.get("id").fault(`an earlier attempt had the id ${show(id)}`),
    },
  },
];
