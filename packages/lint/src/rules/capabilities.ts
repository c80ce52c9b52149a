import { declaresCapability, isEqual, neededCapability, valueAt } from "@mcp-schema/core/internal";
import { type Field, show } from "../field.js";
import type { Line } from "../line.js";
import { type Check, each, type Rule } from "../rule.js";
import type { Side } from "../types.js";
import { unlessRefused } from "./refusal.js";

/** The capability that `method` needs and `declared` lacks. Undefined if no declaration was seen. */
export function missingCapability(line: Line, declared: Field | undefined, method = line.method): string | undefined {
  const path = line.vocabulary.method(method)?.capability;
  if (!path || !declared?.isObject || declaresCapability(declared.value, path)) return undefined;
  const name = path.join(".");
  return line.older?.lacksCapabilities.includes(name) ? undefined : name;
}

function requestNeedsCapability(receiver: Side): Check {
  return (_, line, { session }) => {
    const missing = line.to === receiver ? missingCapability(line, session.capabilities[receiver]) : undefined;
    return missing !== undefined && line.message.get("method").fault(`the ${receiver} did not declare "${missing}"`);
  };
}

/**
 * A request's params may need more than the method's own capability, whose absence is another rule's fault. The
 * finding lies at the first of `keys` that the params have.
 */
function paramsAllowed(method: string, keys: readonly string[]): Check {
  return (params, line, { session }) => {
    const declared = line.traits.handshake ? session.capabilities.client : line.requestCapabilities;
    const path = neededCapability(line.protocol, { method, params: params.value as object });
    if (!declared?.get(path[0]).isObject || declaresCapability(declared.value, path)) return undefined;
    const cause = params.get(keys.find((key) => params.has(key)));
    return cause.fault(`the client did not declare "${path.join(".")}"`);
  };
}

const modeAllowed = paramsAllowed("elicitation/create", ["mode"]);
/** An unknown mode has no capability, and is left to the schema. */
const elicitationModeDeclared: Check = (params, ...rest) =>
  ["form", "url"].includes(params.get("mode").string ?? "form") && modeAllowed(params, ...rest);
const samplingToolsDeclared = paramsAllowed("sampling/createMessage", ["tools", "toolChoice"]);

/** Whether all of an error's required capabilities are declared. `required` is their part at `path`. */
function declaresAll(declared: unknown, required: Field, path: readonly string[] = []): boolean {
  if (!required.isObject) return isEqual(valueAt(declared, path), required.value);
  // An empty `elicitation` stands for form mode.
  if (required.isEmpty) return declaresCapability(declared, path.join() === "elicitation" ? [...path, "form"] : path);
  return required.members().every((member) => declaresAll(declared, member, [...path, member.key]));
}

export const capabilityRules: readonly Rule[] = [
  {
    id: "request-needs-server-capability",
    level: "must",
    summary: "A client's request relies on a capability from the `initialize` result.",
    source: "basic/lifecycle#operation",
    needs: "handshake",
    earns: "methodNotFound",
    on: { request: requestNeedsCapability("server") },
  },
  {
    id: "request-needs-client-capability",
    level: "must",
    summary: "A server's request relies on a capability from the `initialize` request.",
    source: "basic/lifecycle#operation",
    needs: "handshake",
    earns: "methodNotFound",
    on: { request: requestNeedsCapability("client") },
  },
  {
    id: "notification-needs-capability",
    level: "must",
    summary: "A side sends logs and change notifications only if it declared that it would.",
    source: "basic/lifecycle#operation",
    needs: "handshake",
    on: {
      notification: (_, line, { session }) => {
        const { from, message } = line;
        const missing = missingCapability(line, session.capabilities[from]);
        return missing !== undefined && message.get("method").fault(`the ${from} did not declare "${missing}"`);
      },
    },
  },
  {
    id: "undeclared-feature-error-code",
    level: "should",
    summary: "A peer that lacks roots or completions says so with -32601.",
    source: "client/roots#error-handling",
    needs: "handshake",
    on: each(["error roots/list", "error completion/complete"], (_, line, { session }) => {
      const missing = missingCapability(line, session.capabilities[line.from]);
      return missing !== undefined && unlessRefused(line, "methodNotFound", `"${missing}" is not declared`);
    }),
  },
  {
    id: "elicitation-capability-has-mode",
    level: "must",
    summary: "The `elicitation` capability is empty or includes `form` or `url`.",
    source: "client/elicitation#capabilities",
    on: {
      ClientCapabilities: (capabilities, { kind }) => {
        const modes = capabilities.get("elicitation");
        const lacksMode = modes.members().length > 0 && !modes.has("form") && !modes.has("url");
        return kind === "request" && lacksMode && modes.fault('the capability has neither "form" nor "url"');
      },
    },
  },
  {
    id: "elicitation-mode-declared",
    level: "must",
    summary: "A server elicits only in the modes that the client declared.",
    source: "client/elicitation#capabilities",
    needs: "handshake",
    earns: "invalidParams",
    on: { "request elicitation/create": elicitationModeDeclared },
  },
  {
    id: "undeclared-elicitation-mode-rejected",
    level: "must",
    summary: "A client answers -32602 to an elicitation mode that it did not declare.",
    source: "client/elicitation#error-handling",
    needs: "handshake",
    on: {
      response: (_, line) =>
        line.request?.broke.has("elicitation-mode-declared") &&
        unlessRefused(line, "invalidParams", "the request's mode is not declared"),
    },
  },
  {
    id: "sampling-tools-declared",
    level: "must",
    summary: "`tools` and `toolChoice` need the client's `sampling.tools`.",
    source: "client/sampling#tools-in-sampling",
    needs: "handshake",
    on: { "request sampling/createMessage": samplingToolsDeclared },
  },
  {
    id: "undeclared-sampling-tools-rejected",
    level: "must",
    summary: "A client that did not declare `sampling.tools` refuses sampling with tools.",
    source: "schema#createmessagerequestparams",
    needs: "handshake",
    on: {
      result: (result, { request }) =>
        request?.broke.has("sampling-tools-declared") &&
        result.fault('the client did not declare "sampling.tools", so this calls for an error'),
    },
  },
  {
    id: "input-request-capability-declared",
    level: "must",
    summary: "A server asks only for the kinds of input that the request's capabilities allow.",
    source: "basic/patterns/mrtr#server-requirements-basic-workflow",
    needs: "inputInResults",
    on: each(["ElicitRequest", "CreateMessageRequest", "ListRootsRequest"], (input, line) => {
      const missing = missingCapability(line, line.requestCapabilities, input.get("method").string ?? "");
      return missing !== undefined && input.get("method").fault(`the request did not declare ${show(missing)}`);
    }),
  },
  {
    id: "input-request-elicitation-mode-declared",
    level: "must",
    summary: "A server elicits only in the modes that the request's capabilities allow.",
    source: "client/elicitation#capabilities",
    needs: "inputInResults",
    on: { ElicitRequestParams: elicitationModeDeclared },
  },
  {
    id: "input-request-sampling-tools-declared",
    level: "must",
    summary: "`tools` and `toolChoice` need `sampling.tools` in the request's capabilities.",
    source: "client/sampling#tools-in-sampling",
    needs: "inputInResults",
    on: { CreateMessageRequestParams: samplingToolsDeclared },
  },
  {
    id: "missing-capability-error-consistent",
    level: "must",
    summary: "-32021 lists something that the request did not declare.",
    source: "basic/index#meta",
    needs: "metaOnEveryRequest",
    on: {
      error: (error, line) => {
        const required = error.at(["data", "requiredCapabilities"]);
        if (!line.isError("missingCapability") || !required.isObject) return undefined;
        const lacksNothing = declaresAll(line.requestCapabilities?.value, required);
        return lacksNothing && required.fault("this lists nothing that the request lacked");
      },
    },
  },
];
