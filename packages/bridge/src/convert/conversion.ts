import {
  type ExtensionsOption,
  extendProtocol,
  type ParseOptions,
  type Protocol,
  type SomeDefinition,
  type Traits,
  ValidationError,
} from "@mcp-schema/core";
import { isRecord } from "@mcp-schema/core/internal";
import type { Outcome } from "../change.js";
import { extensionsFor } from "../extensions.js";
import { readJson } from "../json.js";
import { NotRepresentableError } from "../not-representable-error.js";
import { type Revision, type Schema, schemaOf } from "../revisions.js";
import { Draft, Editor } from "./editor.js";

export interface ConvertOptions<
  From extends Revision = Revision,
  To extends Revision = Revision,
  Extensions extends ExtensionsOption = false,
> extends ParseOptions {
  /** The revision that the input must be valid in. */
  readonly from: From;
  /** The revision of the record that you get. If it equals `from`, the input is only validated. */
  readonly to: To;
  /** The extensions whose methods are converted too; `true` for any method that neither revision has. */
  readonly extensions?: Extensions | undefined;
}

export type AnyConvertOptions = ConvertOptions<Revision, Revision, ExtensionsOption>;

/** A revision, with the extensions that apply to it. */
export interface End {
  readonly schema: Schema;
  readonly extensions: ExtensionsOption;
  readonly protocol: Protocol;
}

/** The way from one revision to another. */
export class Conversion {
  readonly from: End;
  readonly to: End;

  constructor(readonly options: AnyConvertOptions) {
    const source = schemaOf(options?.from);
    const target = schemaOf(options.to);
    this.from = endOf(source, target, options.extensions);
    this.to = endOf(target, source, options.extensions);
  }

  get isIdentity(): boolean {
    return this.from.schema === this.to.schema;
  }

  gains(trait: keyof Traits): boolean {
    return this.to.protocol.traits[trait] && !this.from.protocol.traits[trait];
  }

  loses(trait: keyof Traits): boolean {
    return this.from.protocol.traits[trait] && !this.to.protocol.traits[trait];
  }

  /** The input as JSON that is safe to look into. A record is that already. */
  read(input: unknown): unknown {
    return isRecord(input) ? input : readJson(input, this.options);
  }

  /** Validates the input, or a part of it. A connection that passes invalid messages on skips this. */
  validate(_value: unknown, decode: () => unknown): unknown {
    return decode();
  }

  /** Makes a `target` of the source revision's record. What `edit` leaves alone is shared, not copied. */
  apply<T>(validated: unknown, target: SomeDefinition, edit: (root: Editor) => void): Outcome<T> {
    if (this.isIdentity) return { value: validated as T, changes: [] };
    const draft = new Draft(validated as object);
    edit(new Editor(draft));

    const converted = target.safeFromValue(draft.root, this.options);
    if (converted.ok) return { value: converted.value as T, changes: draft.changes };
    if (!(converted.error instanceof ValidationError)) throw converted.error;
    const { value, changes } = this.onInvalidTarget(draft.root, target, converted.error);
    return { value: value as T, changes: [...draft.changes, ...changes] };
  }

  /** The converted value is not valid in the target revision. */
  protected onInvalidTarget(_value: object, _target: SomeDefinition, cause: ValidationError): Outcome<unknown> {
    const { from, to } = this.options;
    const message = `${cause.message}; only ${from} allows this`;
    throw new NotRepresentableError(to, cause.issues[0]?.pointer ?? "", message, { cause });
  }

  refuse(pointer: string, what: string): never {
    const { to } = this.options;
    throw new NotRepresentableError(to, pointer, `${pointer}: ${what} cannot be expressed in ${to}`);
  }
}

function endOf(schema: Schema, other: Schema, option: ExtensionsOption | undefined): End {
  const extensions = extensionsFor(schema.protocol, other.protocol, option);
  return { schema, extensions, protocol: extendProtocol(schema.protocol, extensions) };
}
