import { type Definition, type ParseOptions, ValidationError } from "@mcp-schema/core";
import { invalidArgument, isObject, valueAt } from "@mcp-schema/core/internal";
import { McpUiResourceMeta, McpUiToolMeta } from "./generated/definitions.js";

/** The `mimeType` of a view's HTML, which a client that can show one lists in its `mimeTypes`. */
export const viewMimeType = "text/html;profile=mcp-app";

/** The `_meta.ui` of a tool of any revision, a record or plain data. Throws `ValidationError` for a faulty one. */
export function toolUi(tool: object, options?: ParseOptions): McpUiToolMeta | undefined {
  return uiOf(tool, McpUiToolMeta, options);
}

/** The same for a listed resource, or for one item of a read's `contents`. Where both have one, the item's holds. */
export function resourceUi(resourceOrContents: object, options?: ParseOptions): McpUiResourceMeta | undefined {
  return uiOf(resourceOrContents, McpUiResourceMeta, options);
}

function uiOf<T>(owner: object, definition: Definition<T>, options: ParseOptions | undefined): T | undefined {
  if (!isObject(owner)) throw invalidArgument("expected one tool, resource or item of contents, as an object");
  const ui = valueAt(owner, ["_meta", "ui"]);
  if (ui === undefined) return undefined;
  const { value, error } = definition.safeFromValue(ui, options);
  if (!error) return value;
  if (!(error instanceof ValidationError)) throw error;
  throw new ValidationError(error.issues.map((issue) => ({ ...issue, pointer: `/_meta/ui${issue.pointer}` })));
}
