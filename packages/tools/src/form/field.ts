export const FORMATS = ["date", "date-time", "email", "uri"] as const;

export interface FormOption {
  readonly value: string;
  /** The value itself, where the form gives no title. */
  readonly title: string;
}

interface Labels {
  readonly title?: string;
  readonly description?: string;
}

interface TextSettings {
  readonly default?: string;
  readonly format?: (typeof FORMATS)[number];
  readonly minLength?: number;
  readonly maxLength?: number;
}

interface NumberSettings {
  readonly default?: number;
  readonly minimum?: number;
  readonly maximum?: number;
}

interface MultiselectSettings {
  readonly default?: readonly string[];
  readonly minItems?: number;
  readonly maxItems?: number;
}

interface Choice {
  readonly options: readonly FormOption[];
}

type Setting = keyof TextSettings | keyof NumberSettings | keyof MultiselectSettings | keyof Choice;

/** The settings of other kinds are absent, so that any can be read before `kind` is tested. */
type FieldOf<Kind, Settings> = Plain<
  { readonly name: string; readonly kind: Kind; readonly required: boolean } & Labels &
    Settings & { readonly [Key in Exclude<Setting, keyof Settings>]?: undefined }
>;

/** What a host needs to draw one field. */
export type FormField =
  | FieldOf<"text", TextSettings>
  | FieldOf<"number" | "integer", NumberSettings>
  | FieldOf<"boolean", { readonly default?: boolean }>
  | FieldOf<"select", Choice & { readonly default?: string }>
  | FieldOf<"multiselect", Choice & MultiselectSettings>;

type Untitled = { readonly type: "string"; readonly enum: readonly string[] };
type Titled = readonly { readonly const: string; readonly title: string }[];

/** Spelled out, so that TypeScript takes it for JSON. */
type Plain<T> = { readonly [Key in keyof T]: T[Key] };

type FieldSchema = Plain<
  Labels &
    (
      | ({ readonly type: "string" } & TextSettings)
      | ({ readonly type: "number" | "integer" } & NumberSettings)
      | { readonly type: "boolean"; readonly default?: boolean }
      | (Untitled & { readonly default?: string })
      | { readonly type: "string"; readonly oneOf: Titled; readonly default?: string }
      | ({ readonly type: "array"; readonly items: Untitled } & MultiselectSettings)
      | ({ readonly type: "array"; readonly items: { readonly anyOf: Titled } } & MultiselectSettings)
    )
>;

/** The `requestedSchema` of a form, as every revision takes it. */
export type RequestedSchema = {
  readonly type: "object";
  readonly properties: { readonly [name: string]: FieldSchema };
  readonly required?: readonly string[];
};

export function toRequestedSchema(fields: readonly FormField[]): RequestedSchema {
  const properties = Object.fromEntries(fields.map((field) => [field.name, toFieldSchema(field)]));
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  return { type: "object", properties, ...(required.length > 0 && { required }) };
}

function toFieldSchema(field: FormField): FieldSchema {
  const { name: _, required: __, kind, options, ...settings } = field;
  if (!options) return { type: kind === "text" ? "string" : kind, ...settings } as FieldSchema;
  const isTitled = options.some(({ value, title }) => title !== value);
  const titled = options.map(({ value, title }) => ({ const: value, title }));
  const untitled = { type: "string", enum: options.map(({ value }) => value) };
  const choice =
    kind === "select"
      ? isTitled
        ? { type: "string", oneOf: titled }
        : untitled
      : { type: "array", items: isTitled ? { anyOf: titled } : untitled };
  return { ...choice, ...settings } as FieldSchema;
}
