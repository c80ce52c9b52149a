import { viewMimeType } from "@mcp-schema/ext-apps";
import type { Field } from "../../field.js";
import { each, type Rule } from "../../rule.js";
import { section } from "./source.js";

const domainLists = ["connectDomains", "resourceDomains", "frameDomains", "baseUriDomains"];

/** Where people put a policy in place of `_meta.ui.csp`. */
const wrongPlaces = [
  ["csp"],
  ["ui", "csp"],
  ["meta", "ui", "csp"],
  ["_meta", "csp"],
  ["_meta", "ui/csp"],
  ["_meta", "ui.csp"],
  ...domainLists.map((list) => ["_meta", "ui", list]),
];

/** Says where a member of `McpUiResourceMeta` belongs. */
export function moveToResource(key: string): string {
  return `hosts read "${key}" only on the resource; move it to "_meta.ui.${key}" of the view's item in the "contents" of "resources/read"`;
}

function policyOf(owner: Field): Field {
  return owner.at(["_meta", "ui", "csp"]);
}

function misplacedIn(owner: Field): Field | undefined {
  return wrongPlaces.map((path) => owner.at(path)).find(({ hasContent }) => hasContent);
}

function isView(resource: Field): boolean {
  return resource.get("mimeType").value === viewMimeType;
}

export const cspRule: Rule = {
  id: "apps-csp-on-resource",
  level: "should",
  summary: "A view's content security policy is in `_meta.ui.csp` of its resource. Hosts ignore it anywhere else.",
  source: section("ui-resource-format"),
  on: {
    Tool: (tool) => tool.at(["_meta", "ui"]).exists && misplacedIn(tool)?.fault(moveToResource("csp")),
    CallToolResult: (result) => policyOf(result).hasContent && policyOf(result).fault(moveToResource("csp")),
    ReadResourceResult: (result) => {
      const lacksPolicy = (item: Field): boolean => isView(item) && !policyOf(item).exists;
      const policy = policyOf(result).hasContent ? policyOf(result) : misplacedIn(result);
      return result.get("contents").items().some(lacksPolicy) && policy?.fault(moveToResource("csp"));
    },
    ...each(
      ["Resource", "ResourceTemplate", "TextResourceContents", "BlobResourceContents"],
      (resource) =>
        isView(resource) && !policyOf(resource).exists && misplacedIn(resource)?.fault(moveToResource("csp")),
    ),
  },
};
