import { type ObjectShape, type Shape, type SomeDefinition, shapeOf } from "@mcp-schema/core";
import { meantMember } from "@mcp-schema/core/internal";
import type { Field } from "./field.js";

export interface Parts {
  /** The objects in a message by the name of their definition, and every `_meta` of the protocol under "_meta". */
  readonly parts: ReadonlyMap<string, readonly Field[]>;
  /** The members that the definition of their object does not declare. */
  readonly undeclared: readonly { readonly member: Field; readonly declared: ObjectShape["fields"] }[];
}

/** Follows the definition, so that look-alikes in free-form data such as tool arguments are left alone. */
export function findParts(root: Field, definition: SomeDefinition | undefined, body: Field): Parts {
  const parts = new Map<string, Field[]>();
  const undeclared: Parts["undeclared"][number][] = [];

  function add(name: string, field: Field): void {
    if (!field.isObject) return;
    const found = parts.get(name);
    if (found) found.push(field);
    else parts.set(name, [field]);
  }

  function visitObject(field: Field, { fields, rest }: ObjectShape): void {
    if (fields.has("_meta") && field.value !== body.value) add("_meta", field.get("_meta"));
    if (fields.size === 0 && rest.kind === "any") return;
    for (const member of field.members()) {
      const shape = fields.get(member.key)?.shape;
      if (!shape && fields.size > 0) undeclared.push({ member, declared: fields });
      visit(member, shape ?? rest);
    }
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
        visitObject(field, shape.variant?.(field.value as Record<string, unknown>) ?? shape);
    }
  }

  // Any params or result may carry `_meta`, whether or not its definition says so.
  if (body.key !== "error") add("_meta", body.get("_meta"));
  if (definition) visit(root, shapeOf(definition));
  return { parts, undeclared };
}
