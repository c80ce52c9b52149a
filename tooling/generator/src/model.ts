/** The format of `model.json`: the facts of one revision, with nothing of JSON Schema left in them. */
export interface Model {
  readonly revision: string;
  readonly definitions: Definitions;
  readonly methods: readonly Method[];
}

export type Definitions = Readonly<Record<string, Type>>;
export type Constant = string | number | boolean;

export type Type =
  | { readonly kind: "any" | "boolean" | "null" }
  /** `title` says in words what `pattern` takes. */
  | { readonly kind: "string"; readonly format?: string; readonly pattern?: string; readonly title?: string }
  | { readonly kind: "number" | "integer"; readonly min?: number; readonly max?: number }
  /** With no values, nothing is valid. */
  | { readonly kind: "literal"; readonly values: readonly Constant[] }
  | { readonly kind: "list"; readonly item: Type; readonly minItems?: number; readonly maxItems?: number }
  /** `keys` names the enum of the only keys allowed. */
  | { readonly kind: "map"; readonly keys?: string; readonly value: Type }
  | ObjectType
  | { readonly kind: "union"; readonly members: readonly Type[] }
  | { readonly kind: "ref"; readonly name: string }
  | RefinedType;

/** Declares at least one field. Other keys are always allowed. */
export interface ObjectType {
  readonly kind: "object";
  readonly fields: readonly Field[];
  /** The schema itself invites other keys. */
  readonly open?: true;
  /** The definitions that an `allOf` merged into this one. */
  readonly parts?: readonly string[];
  readonly variants?: Variants;
}

/** The further fields of an object, by the value of its field `tag`. */
export interface Variants {
  readonly tag: string;
  readonly fields: Readonly<Record<string, readonly Field[]>>;
}

/** A record with some fields narrowed where it is used. */
export interface RefinedType {
  readonly kind: "refined";
  readonly base: string;
  readonly fields: readonly Field[];
}

export interface Field {
  readonly name: string;
  readonly required: boolean;
  readonly type: Type;
}

export type Side = "client" | "server";

export interface Method {
  readonly method: string;
  readonly kind: "request" | "notification" | "input";
  readonly from: readonly Side[];
  readonly definition: string;
  /** The ordinary result, then what may come in its place: a task handle or a request for input. */
  readonly results: readonly string[];
}

/** The definition that a name finally stands for. */
export function targetOf(definitions: Definitions, name: string): string {
  const type = definitions[name];
  return type?.kind === "ref" ? targetOf(definitions, type.name) : name;
}

export function resolve(definitions: Definitions, type: Type): Type {
  return type.kind === "ref" ? (definitions[targetOf(definitions, type.name)] as Type) : type;
}

export function isRecord(definitions: Definitions, type: Type): type is Extract<Type, { kind: "ref" }> {
  return type.kind === "ref" && resolve(definitions, type).kind === "object";
}

export function fieldsOf(definitions: Definitions, type: Type | undefined): readonly Field[] {
  const resolved = type && resolve(definitions, type);
  return resolved?.kind === "object" ? resolved.fields : [];
}

export function fieldOf(definitions: Definitions, type: Type | undefined, name: string): Field | undefined {
  return fieldsOf(definitions, type).find((field) => field.name === name);
}

export function constantOf(field: Field | undefined): Constant | undefined {
  return field?.required && field.type.kind === "literal" && field.type.values.length === 1
    ? field.type.values[0]
    : undefined;
}

/** The alternatives of a type, with nested unions opened. */
export function membersOf(definitions: Definitions, type: Type): Type[] {
  const resolved = resolve(definitions, type);
  return resolved.kind === "union" ? resolved.members.flatMap((member) => membersOf(definitions, member)) : [type];
}

export function childrenOf(type: Type): readonly Type[] {
  if (type.kind === "list") return [type.item];
  if (type.kind === "map") return [type.value];
  if (type.kind === "union") return type.members;
  return "fields" in type ? type.fields.map((field) => field.type) : [];
}

/** Whether every result of the revision names its kind. */
export function hasResultType(definitions: Definitions): boolean {
  return fieldOf(definitions, definitions.Result, "resultType")?.required === true;
}
