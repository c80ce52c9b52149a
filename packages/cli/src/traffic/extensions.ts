import { ValidationError } from "@mcp-schema/all";
import type { Protocol } from "@mcp-schema/core";
import { isObject } from "@mcp-schema/core/internal";
import { resourceUi, toolUi, viewProtocol } from "@mcp-schema/ext-apps";
import { dig } from "./entry.js";

/** The lists of a result whose items may have a `_meta.ui`, with its reader. */
const UI_LISTS = { tools: toolUi, resources: resourceUi, contents: resourceUi };

/** The ids of the extensions that a message declares for its sender. */
export function declaredExtensions(message: unknown, { metaKeys }: Protocol): string[] {
  const capabilities = [
    dig(message, "params", "_meta", `${metaKeys.clientCapabilities}`),
    dig(message, "method") === "initialize" ? dig(message, "params", "capabilities") : undefined,
    dig(message, "result", "capabilities"),
  ];
  return capabilities
    .map((each) => dig(each, "extensions"))
    .flatMap((each) => (isObject(each) ? Object.keys(each) : []));
}

/** Whether a message can travel only between an app's view and its host. */
export function isViewMessage(message: unknown): boolean {
  const method = dig(message, "method");
  return typeof method === "string" && method.startsWith("ui/") && method in viewProtocol.methods;
}

/** What is wrong with each `_meta.ui` in a result, and the pointer to its owner. */
export function uiFaults(message: unknown): { error: ValidationError; pointer: string }[] {
  return Object.entries(UI_LISTS).flatMap(([key, read]) => {
    const list = dig(message, "result", key);
    return (Array.isArray(list) ? list : []).flatMap((owner, index) => {
      try {
        if (isObject(owner)) read(owner);
        return [];
      } catch (error) {
        if (error instanceof ValidationError) return [{ error, pointer: `/result/${key}/${index}` }];
        throw error;
      }
    });
  });
}
