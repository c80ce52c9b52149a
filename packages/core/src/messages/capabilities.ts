import { extendProtocol, letsAnythingThrough } from "../extensions/extend.js";
import type { Container } from "../json/value.js";
import { invalidArgument } from "../options.js";
import type { Protocol } from "../protocol/types.js";
import { valueAt } from "../value-at.js";
import type { MissingCapabilities, Question } from "./types.js";
import { unavailable } from "./unavailable.js";

/** The keys that lead to a capability, such as `["elicitation", "url"]`. */
type CapabilityPath = readonly string[];

/** The capability without which a request or notification must not be sent; empty where it needs none. */
export function neededCapability(protocol: Protocol, { method, params }: Question): CapabilityPath {
  const { capability = [], extension } = protocol.methods[method] ?? {};
  const param = (key: string): unknown => valueAt(params, [key]);
  if (extension && capability.length === 0) return ["extensions", extension];
  if (capability[0] === "elicitation") return [...capability, param("mode") === "url" ? "url" : "form"];
  if (capability[0] === "sampling" && (param("tools") || param("toolChoice"))) return [...capability, "tools"];
  return capability;
}

/** Whether `capabilities`, which need not be valid, declare the one at this path. */
export function declaresCapability(capabilities: unknown, path: CapabilityPath): boolean {
  const has = (...keys: string[]): boolean => !!valueAt(capabilities, keys);
  // A client that names no mode takes forms.
  const isImplied = path.join() === "elicitation,form" && has("elicitation") && !has("elicitation", "url");
  return path.length === 0 || isImplied || has(...path);
}

export function bindMissingCapabilities(base: Protocol): MissingCapabilities {
  return (questions, capabilities, options) => {
    const protocol = extendProtocol(base, options?.extensions);
    let missing: Container | undefined;
    const isOne = typeof valueAt(questions, ["method"]) === "string";
    for (const question of (isOne || !questions ? [questions] : Object.values(questions)) as Question[]) {
      const name = question?.method;
      if (typeof name !== "string")
        throw invalidArgument("missingCapabilities takes a request, or a list or map of them");
      if (!protocol.methods[name] && !letsAnythingThrough(options?.extensions)) throw unavailable(protocol, name);
      const path = neededCapability(protocol, question);
      if (!declaresCapability(capabilities, path)) missing = withPath(missing, path);
    }
    return missing as never;
  };
}

function withPath(tree: unknown, [key, ...rest]: CapabilityPath): Container {
  return { ...(tree as Container), ...(key !== undefined && { [key]: withPath(valueAt(tree, [key]), rest) }) };
}
