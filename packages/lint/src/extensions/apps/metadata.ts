import { extensionId, McpUiResourceMeta, McpUiToolMeta, viewMimeType } from "@mcp-schema/ext-apps";
import { violations } from "../../decode.js";
import type { Field } from "../../field.js";
import type { Line } from "../../line.js";
import { type Check, each, type Rule } from "../../rule.js";
import { goingBy, listedFor } from "../../rules/listed.js";
import type { Connection } from "../../state/connection.js";
import { cspRule, moveToResource } from "./csp.js";
import { section } from "./source.js";

const scheme = "ui://";
const contents = ["TextResourceContents", "BlobResourceContents"];
const resources = ["Resource", "ResourceTemplate", ...contents];
const resourceOnlyKeys = ["csp", "permissions"];

function uiOf(owner: Field): Field {
  return owner.at(["_meta", "ui"]);
}

/** Where a tool names its view: in the current way, and in the deprecated one. */
function resourceUrisOf(tool: Field): [nested: Field, flat: Field] {
  return [uiOf(tool).get("resourceUri"), tool.at(["_meta", "ui/resourceUri"])];
}

/** Other conventions use `ui://` and `_meta.ui` too. They are left alone where the peers are seen to do without apps. */
function mayBeInUse(line: Line, { session }: Connection): boolean {
  const client = line.requestCapabilities ?? session.capabilities.client;
  return !client || [client, session.capabilities.server].some((side) => side?.get("extensions").has(extensionId));
}

function uiFits(definition: typeof McpUiToolMeta | typeof McpUiResourceMeta): Check {
  return (owner, line, connection) => {
    const ui = uiOf(owner);
    if (!ui.isObject && !(ui.exists && mayBeInUse(line, connection))) return undefined;
    const misplaced = definition === McpUiToolMeta ? resourceOnlyKeys : [];
    return violations(definition, ui).map((fault) => {
      const key = misplaced.find((each) => ui.get(each).pointer === fault.pointer);
      return key ? { ...fault, message: moveToResource(key) } : fault;
    });
  };
}

function schemeFault(uri: Field): ReturnType<Check> {
  return uri.string?.startsWith(scheme) === false && uri.fault(`${uri.shown} does not begin with "${scheme}"`);
}

export const metadataRules: readonly Rule[] = [
  {
    id: "apps-mime-types-declared",
    level: "must",
    summary: `A client that declares the extension lists \`${viewMimeType}\` in its \`mimeTypes\`.`,
    source: section("client-host-capabilities"),
    on: {
      ClientCapabilities: (capabilities, { kind }) => {
        const settings = capabilities.at(["extensions", extensionId]);
        const types = settings.get("mimeTypes");
        const isListed = types.items().some(({ value }) => value === viewMimeType);
        return kind === "request" && settings.exists && !isListed && types.fault(`"mimeTypes" lacks "${viewMimeType}"`);
      },
    },
  },
  {
    id: "apps-meta-valid",
    level: "must",
    summary: "`_meta.ui` is a `McpUiToolMeta` on a tool, and a `McpUiResourceMeta` on a resource or its contents.",
    source: section("resource-discovery"),
    on: { Tool: uiFits(McpUiToolMeta), ...each(resources, uiFits(McpUiResourceMeta)) },
  },
  cspRule,
  {
    id: "apps-resource-uri-scheme",
    level: "must",
    summary: "A tool's `resourceUri`, and the `uri` of a view's resource, begin with `ui://`.",
    source: section("content-requirements"),
    on: {
      Tool: (tool) => {
        const [nested, flat] = resourceUrisOf(tool);
        return [schemeFault(nested), flat.value !== nested.value && schemeFault(flat)];
      },
      ...each(resources, (resource, line, connection) => {
        const type = resource.get("mimeType");
        const isView = type.value === viewMimeType || (uiOf(resource).isObject && mayBeInUse(line, connection));
        return isView && schemeFault(resource.get(resource.has("uri") ? "uri" : "uriTemplate"));
      }),
    },
  },
  {
    id: "apps-resource-mime-type",
    level: "must",
    summary: `Contents read from \`ui://\` have the \`mimeType\` \`${viewMimeType}\`.`,
    source: section("content-requirements"),
    on: each(contents, (item, line, connection) => {
      const type = item.get("mimeType");
      return (
        line.method === "resources/read" &&
        item.get("uri").string?.startsWith(scheme) &&
        type.value !== viewMimeType &&
        (uiOf(item).isObject || mayBeInUse(line, connection)) &&
        type.fault(`"mimeType" is ${type.shown}, but a view's is "${viewMimeType}"`)
      );
    }),
  },
  {
    id: "apps-tool-content-present",
    level: "must",
    summary: "A tool with a view still returns some `content`, for the model and for hosts without views.",
    source: section("server-behavior"),
    on: {
      CallToolResult: (result, { origin }) => {
        const tool = listedFor(origin);
        const content = result.get("content");
        const isBlank = Array.isArray(content.value) && content.items().every((block) => block.get("text").isEmpty);
        const hasView = tool && resourceUrisOf(tool).some(({ hasContent }) => hasContent);
        return goingBy(
          origin?.listing,
          hasView &&
            isBlank &&
            content.fault('the tool has a view, but no "content"; add text that tells the model the outcome'),
        );
      },
    },
  },
  {
    id: "apps-flat-resource-uri",
    level: "should",
    summary: "The deprecated `ui/resourceUri` does not stand without `ui.resourceUri`.",
    source: section("resource-discovery"),
    on: {
      Tool: (tool) => {
        const [nested, flat] = resourceUrisOf(tool);
        return flat.exists && !nested.exists && flat.fault('this key is deprecated; give "_meta.ui.resourceUri" too');
      },
    },
  },
  {
    id: "apps-preferred-mode-listed",
    level: "must",
    summary: "A resource's `preferredDisplayMode` is among its `availableDisplayModes`, if it has those.",
    source: section("display-modes"),
    on: each(resources, (resource) => {
      const preferred = uiOf(resource).get("preferredDisplayMode");
      const available = uiOf(resource).get("availableDisplayModes");
      return (
        preferred.string !== undefined &&
        Array.isArray(available.value) &&
        !available.value.includes(preferred.string) &&
        preferred.fault(`${preferred.shown} is not among the "availableDisplayModes"`)
      );
    }),
  },
];
