import type { Shape, ShapeField } from "@mcp-schema/core";

export type ChangeKind = "added" | "removed" | "changed";

/** One difference, with each side as text. */
export interface Change {
  readonly name: string;
  readonly change: ChangeKind;
  readonly before?: string | undefined;
  readonly after?: string | undefined;
}

/** Compares two sets of named descriptions. */
export function compareTexts(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): Change[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => before.get(name) !== after.get(name))
    .sort()
    .map((name) => ({
      name,
      change: kindOf(before.has(name), after.has(name)),
      before: before.get(name),
      after: after.get(name),
    }));
}

export function kindOf(isBefore: boolean, isAfter: boolean): ChangeKind {
  return isBefore ? (isAfter ? "changed" : "removed") : "added";
}

/**
 * The differences between two shapes, named by path: `a.b` for a field, `a[]` for a list's items, `a.*` for a map's
 * values and `a|B` for a member of a union. Named definitions are compared by name; each has its own entry.
 */
export function compareShapes(before: Shape | undefined, after: Shape | undefined, path = ""): Change[] {
  if (before && after && signature(before) === signature(after)) return [];
  if (before?.kind === "list" && after?.kind === "list" && before.maxItems === after.maxItems) {
    return compareShapes(before.item, after.item, `${path}[]`);
  }
  if ((before?.kind ?? "union") === "union" && (after?.kind ?? "union") === "union" && path === "") {
    return compareTexts(membersOf(before), membersOf(after)).map(({ name, change }) => ({ name: `| ${name}`, change }));
  }
  if ((before?.kind ?? "object") === "object" && (after?.kind ?? "object") === "object") {
    const [old, current] = [fieldsOf(before), fieldsOf(after)];
    const keys = [...new Set([...old.keys(), ...current.keys()])].sort();
    return keys.flatMap((key) => compareFields(old.get(key), current.get(key), path ? `${path}.${key}` : key));
  }
  return [
    {
      name: path,
      change: kindOf(!!before, !!after),
      before: before && signature(before),
      after: after && signature(after),
    },
  ];
}

function compareFields(before: ShapeField | undefined, after: ShapeField | undefined, name: string): Change[] {
  const describe = (field: ShapeField | undefined): string | undefined =>
    field && `${field.required ? "required" : "optional"} ${signature(field.shape)}`;
  const whole: Change = { name, change: kindOf(!!before, !!after), before: describe(before), after: describe(after) };
  if (!before || !after || before.required !== after.required) return [whole];
  return compareShapes(before.shape, after.shape, name).map((change) => (change.name === name ? whole : change));
}

function fieldsOf(shape: Shape | undefined): ReadonlyMap<string, ShapeField> {
  if (shape?.kind !== "object") return new Map();
  return shape.rest.kind === "any"
    ? shape.fields
    : new Map([...shape.fields, ["*", { shape: shape.rest, required: false }]]);
}

function membersOf(shape: Shape | undefined): Map<string, string> {
  return new Map(shape?.kind === "union" ? shape.members.map((member) => [signature(member), ""]) : []);
}

/** A shape in a notation like TypeScript's, in which order makes no difference. */
export function signature(shape: Shape): string {
  switch (shape.kind) {
    case "named":
      return shape.name;
    case "number":
    case "integer":
      return shape.min === undefined && shape.max === undefined
        ? shape.kind
        : `${shape.kind}(${shape.min ?? ""}..${shape.max ?? ""})`;
    case "literal":
      return shape.values
        .map((value) => JSON.stringify(value))
        .sort()
        .join(" | ");
    case "union":
      return shape.members.map(signature).sort().join(" | ");
    case "list": {
      const item = signature(shape.item);
      return `${item.includes(" | ") ? `(${item})` : item}[${shape.maxItems === undefined ? "" : `..${shape.maxItems}`}]`;
    }
    case "object": {
      const fields = [...fieldsOf(shape)].map(
        ([key, field]) => `${key}${field.required || key === "*" ? "" : "?"}: ${signature(field.shape)}`,
      );
      return fields.length > 0 ? `{ ${fields.sort().join(", ")} }` : "object";
    }
    default:
      return shape.kind;
  }
}

/** Adds the names of the definitions that a shape refers to, at any remove. */
export function collectUses(shape: Shape, names: Set<string>): Set<string> {
  if (shape.kind === "named" && !names.has(shape.name)) collectUses(shape.shape, names.add(shape.name));
  if (shape.kind === "list") collectUses(shape.item, names);
  if (shape.kind === "union") for (const member of shape.members) collectUses(member, names);
  if (shape.kind === "object") for (const field of fieldsOf(shape).values()) collectUses(field.shape, names);
  return names;
}
