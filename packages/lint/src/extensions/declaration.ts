import type { Extension, SomeDefinition } from "@mcp-schema/core";
import { violations } from "../decode.js";
import { show } from "../field.js";
import { type Check, each, type Rule } from "../rule.js";
import { missingCapability } from "../rules/capabilities.js";

export interface Declaration {
  /** Begins each rule's id. */
  readonly name: string;
  readonly extension: Extension;
  /** The definition of the value that declares it. */
  readonly capability: SomeDefinition;
  /** The requests that a server has to know once it declares their capability. */
  readonly required: readonly string[];
  readonly source: string;
}

const needsCapability: Check = (_, line, { session }) => {
  const missing = missingCapability(line, session.capabilities.server);
  return missing !== undefined && line.message.get("method").fault(`the server did not declare "${missing}"`);
};

/** The rules of any extension that a server declares, going by the `capability` of each of its methods. */
export function declarationRules({ name, extension, capability, required, source }: Declaration): Rule[] {
  const topics = [
    ...Object.keys(extension.requests ?? {}).map((method) => `request ${method}`),
    ...Object.keys(extension.notifications ?? {}).map((method) => `notification ${method}`),
  ];
  return [
    {
      id: `${name}-capability-valid`,
      level: "must",
      summary: `The value that declares the extension fits \`${capability.name}\`.`,
      source,
      on: {
        "result server/discover": (result) => {
          const declared = result.at(["capabilities", "extensions", extension.id]);
          return declared.isObject && violations(capability, declared);
        },
      },
    },
    {
      id: `${name}-method-declared`,
      level: "must",
      summary:
        "A method of the extension is used only if the server declares the extension, and the setting behind it.",
      source,
      on: each(topics, needsCapability),
    },
    {
      id: `${name}-method-served`,
      level: "must",
      summary: `A server knows what it declares: ${required.map((method) => `\`${method}\``).join(", ")}.`,
      source,
      replaces: ["declared-feature-served"],
      on: each(
        required.map((method) => `error ${method}`),
        (error, line, { session: { capabilities } }) =>
          line.isError("methodNotFound") &&
          !!capabilities.server &&
          missingCapability(line, capabilities.server) === undefined &&
          error
            .get("code")
            .fault(`the server declares ${show(line.method)} but lacks it; serve it, or do not declare it`),
      ),
    },
  ];
}
