import { meantMember, type Shape, shapeOf } from "@mcp-schema/core/codegen";
import type { Field } from "./field.js";
import type { Definition } from "./vocabulary.js";

/** The objects in a message by the name of their definition, and every `_meta` of the protocol under "_meta". */
export type Parts = ReadonlyMap<string, readonly Field[]>;

/** Follows the definition, so that look-alikes in free-form data such as tool arguments are left alone. */
export function findParts(root: Field, definition: Definition | undefined, body: Field): Parts {
  const parts = new Map<string, Field[]>();

  function add(name: string, field: Field): void {
    if (!field.isObject) return;
    const found = parts.get(name);
    if (found) found.push(field);
    else parts.set(name, [field]);
  }

  function visit(field: Field, shape: Shape | undefined): void {
    if (typeof field.value !== "object" || field.value === null) return;
    switch (shape?.kind) {
      case "named":
        add(shape.name, field);
        if (shape.name !== "JSONObject") visit(field, shape.shape);
        break;
      case "union":
        visit(field, meantMember(shape, field.value));
        break;
      case "list":
        for (const item of field.items()) visit(item, shape.item);
        break;
      case "object":
        if (shape.fields.has("_meta") && field.value !== body.value) add("_meta", field.get("_meta"));
        for (const member of field.members()) visit(member, shape.fields.get(member.key)?.shape ?? shape.rest);
    }
  }

  // Any params or result may carry `_meta`, whether or not its definition says so.
  if (body.key !== "error") add("_meta", body.get("_meta"));
  if (definition) visit(root, shapeOf(definition));
  return parts;
}
