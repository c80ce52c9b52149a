import { isObject } from "@mcp-schema/core/codegen";
import { canonical, type Field, show } from "../field.js";
import type { Line } from "../line.js";
import { ErrorCode, MetaKey } from "../protocol.js";
import { type Check, each, in2025, in2026, inBoth, type Rule } from "../rule.js";
import type { Side } from "../types.js";
import { unlessRefused } from "./refusal.js";

/** The capability behind each method: the receiver's for a request, the sender's for a notification. */
const capabilityFor: ReadonlyMap<string | undefined, string> = new Map([
  ["tools/list", "tools"],
  ["tools/call", "tools"],
  ["prompts/list", "prompts"],
  ["prompts/get", "prompts"],
  ["resources/list", "resources"],
  ["resources/templates/list", "resources"],
  ["resources/read", "resources"],
  ["resources/subscribe", "resources.subscribe"],
  ["resources/unsubscribe", "resources.subscribe"],
  ["completion/complete", "completions"],
  ["logging/setLevel", "logging"],
  ["roots/list", "roots"],
  ["sampling/createMessage", "sampling"],
  ["elicitation/create", "elicitation"],
  ["tasks/get", "tasks"],
  ["tasks/result", "tasks"],
  ["tasks/list", "tasks.list"],
  ["tasks/cancel", "tasks.cancel"],
  ["notifications/message", "logging"],
  ["notifications/tools/list_changed", "tools.listChanged"],
  ["notifications/prompts/list_changed", "prompts.listChanged"],
  ["notifications/resources/list_changed", "resources.listChanged"],
  ["notifications/resources/updated", "resources.subscribe"],
  ["notifications/roots/list_changed", "roots.listChanged"],
]);

/** The capability that a method needs and that `declared`, if it was seen, lacks. */
export function missingCapability(method: string | undefined, declared: Field | undefined): string | undefined {
  const path = capabilityFor.get(method);
  return path !== undefined && declared?.isObject && !declared.at(path.split(".")).value ? path : undefined;
}

function requestNeedsCapability(receiver: Side): Check {
  return (_, { method, to, message }, { session }) => {
    const missing = to === receiver ? missingCapability(method, session.capabilities[to]) : undefined;
    return missing !== undefined && message.get("method").fault(`the ${to} did not declare "${missing}"`);
  };
}

/** What the client declared: in the handshake, or on the request that this line answers. */
function clientCapabilities(line: Line, declaredOnce: Field | undefined): Field | undefined {
  return line.vocabulary.revision === "2025-11-25" ? declaredOnce : line.request?.meta.get(MetaKey.capabilities);
}

const elicitationModeDeclared: Check = (params, line, { session }) => {
  const modes = clientCapabilities(line, session.capabilities.client)?.get("elicitation");
  const mode = params.get("mode").value ?? "form";
  if (!modes?.isObject || (mode !== "form" && mode !== "url")) return undefined;
  const declared = modes.has(mode) || (mode === "form" && !modes.has("url"));
  return !declared && params.get("mode").fault(`the client did not declare "elicitation.${mode}"`);
};

const samplingToolsDeclared: Check = (params, line, { session }) => {
  const sampling = clientCapabilities(line, session.capabilities.client)?.get("sampling");
  const used = [params.get("tools"), params.get("toolChoice")].find(({ exists }) => exists);
  return sampling?.isObject && !sampling.has("tools") && used?.fault('the client did not declare "sampling.tools"');
};

/** An empty `elicitation` stands for form mode. */
function spelledOut(capabilities: Field): unknown {
  const isEmpty = canonical(capabilities.get("elicitation").value) === "{}";
  return isEmpty ? { ...(capabilities.value as object), elicitation: { form: {} } } : capabilities.value;
}

function covers(declared: unknown, required: unknown): boolean {
  if (!isObject(required) || !isObject(declared)) return canonical(declared) === canonical(required);
  return Object.entries(required).every(([key, value]) => Object.hasOwn(declared, key) && covers(declared[key], value));
}

export const capabilityRules: readonly Rule[] = [
  {
    id: "request-needs-server-capability",
    level: "must",
    summary: "A client's request relies on a capability from the `initialize` result.",
    sources: in2025("basic/lifecycle#operation"),
    earns: ErrorCode.methodNotFound,
    on: { request: requestNeedsCapability("server") },
  },
  {
    id: "request-needs-client-capability",
    level: "must",
    summary: "A server's request relies on a capability from the `initialize` request.",
    sources: in2025("basic/lifecycle#operation"),
    earns: ErrorCode.methodNotFound,
    on: { request: requestNeedsCapability("client") },
  },
  {
    id: "notification-needs-capability",
    level: "must",
    summary: "A side sends logs and change notifications only if it declared that it would.",
    sources: in2025("basic/lifecycle#operation"),
    on: {
      notification: (_, { method, from, message }, { session }) => {
        const missing = missingCapability(method, session.capabilities[from]);
        return missing !== undefined && message.get("method").fault(`the ${from} did not declare "${missing}"`);
      },
    },
  },
  {
    id: "undeclared-feature-error-code",
    level: "should",
    summary: "A peer that lacks roots or completions says so with -32601.",
    sources: in2025("client/roots#error-handling"),
    on: each(["error roots/list", "error completion/complete"], (_, line, { session }) => {
      const missing = missingCapability(line.method, session.capabilities[line.from]);
      return missing !== undefined && unlessRefused(line, ErrorCode.methodNotFound, `"${missing}" is not declared`);
    }),
  },
  {
    id: "elicitation-capability-has-mode",
    level: "must",
    summary: "The `elicitation` capability is empty or includes `form` or `url`.",
    sources: inBoth("client/elicitation#capabilities"),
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
    sources: in2025("client/elicitation#capabilities"),
    earns: ErrorCode.invalidParams,
    on: { "request elicitation/create": elicitationModeDeclared },
  },
  {
    id: "undeclared-elicitation-mode-rejected",
    level: "must",
    summary: "A client answers -32602 to an elicitation mode that it did not declare.",
    sources: in2025("client/elicitation#error-handling"),
    on: {
      response: (_, line) =>
        line.request?.broke.has("elicitation-mode-declared") &&
        unlessRefused(line, ErrorCode.invalidParams, "the request's mode is not declared"),
    },
  },
  {
    id: "sampling-tools-declared",
    level: "must",
    summary: "`tools` and `toolChoice` need the client's `sampling.tools`.",
    sources: in2025("client/sampling#tools-in-sampling"),
    on: { "request sampling/createMessage": samplingToolsDeclared },
  },
  {
    id: "undeclared-sampling-tools-rejected",
    level: "must",
    summary: "A client that did not declare `sampling.tools` refuses sampling with tools.",
    sources: in2025("schema#createmessagerequestparams"),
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
    sources: in2026("basic/patterns/mrtr#server-requirements-basic-workflow"),
    on: each(["ElicitRequest", "CreateMessageRequest", "ListRootsRequest"], (input, { request }) => {
      const missing = missingCapability(input.get("method").string, request?.meta.get(MetaKey.capabilities));
      return missing !== undefined && input.get("method").fault(`the request did not declare ${show(missing)}`);
    }),
  },
  {
    id: "input-request-elicitation-mode-declared",
    level: "must",
    summary: "A server elicits only in the modes that the request's capabilities allow.",
    sources: in2026("client/elicitation#capabilities"),
    on: { ElicitRequestParams: elicitationModeDeclared },
  },
  {
    id: "input-request-sampling-tools-declared",
    level: "must",
    summary: "`tools` and `toolChoice` need `sampling.tools` in the request's capabilities.",
    sources: in2026("client/sampling#tools-in-sampling"),
    on: { CreateMessageRequestParams: samplingToolsDeclared },
  },
  {
    id: "missing-capability-error-consistent",
    level: "must",
    summary: "-32021 lists something that the request did not declare.",
    sources: in2026("basic/index#meta"),
    on: {
      error: (error, { errorCode, request }) => {
        const required = error.at(["data", "requiredCapabilities"]);
        if (errorCode !== ErrorCode.missingCapability || !required.isObject) return undefined;
        const declared = request && spelledOut(request.meta.get(MetaKey.capabilities));
        return (
          covers(declared ?? {}, spelledOut(required)) && required.fault("this lists nothing that the request lacked")
        );
      },
    },
  },
];
