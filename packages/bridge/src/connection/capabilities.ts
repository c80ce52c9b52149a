import { copyJson, type MutableJsonObject, type Protocol } from "@mcp-schema/core";
import { childPointer, declaresCapability, neededCapability } from "@mcp-schema/core/internal";
import { mayCross } from "../extensions.js";
import { ANY_DEPTH, isObject } from "../json.js";
import type { Link } from "./link.js";
import type { Notification } from "./message.js";

export type Capabilities = Readonly<Record<string, unknown>>;

/** The capabilities that the other revision may be shown. `at` is where they lie in their message. */
export function carriedCapabilities({ client, server, outbox }: Link, declared: unknown, at: string): Capabilities {
  const sides = [client.extensions, server.extensions];
  const carried = copyJson(isObject(declared) ? declared : {}, ANY_DEPTH) as MutableJsonObject;
  function hide(owner: unknown, key: string, pointer: string, reason: string): void {
    if (!isObject(owner) || !Object.hasOwn(owner, key)) return;
    delete owner[key];
    outbox.drop("loss", reason, childPointer(pointer, key));
  }
  hide(carried, "tasks", at, "tasks cannot cross");
  hide(carried.roots, "listChanged", `${at}/roots`, "a change of roots cannot cross");
  if (client.extensions !== true)
    hide(carried, "experimental", at, "experimental methods cross only with `extensions: true`");
  if (isObject(carried.extensions)) {
    for (const id of Object.keys(carried.extensions).filter((each) => !mayCross(each, sides))) {
      hide(carried.extensions, id, `${at}/extensions`, "this extension does not cross");
    }
  }
  if (!isObject(carried.extensions) || Object.keys(carried.extensions).length === 0) delete carried.extensions;
  return carried;
}

/** Whether the capability behind a method is declared. */
export function offers(protocol: Protocol, capabilities: unknown, method: string): boolean {
  return declaresCapability(capabilities, neededCapability(protocol, { method }));
}

/** The path of the capability that a server's question needs and `capabilities` lack. */
export function missingCapability(
  protocol: Protocol,
  question: Notification,
  capabilities: unknown,
): readonly string[] | undefined {
  const path = neededCapability(protocol, question);
  return [path.slice(0, 1), path].find((each) => !declaresCapability(capabilities, each));
}
