import {
  type Definition,
  type MutableJsonObject,
  type MutableJsonValue,
  type ParseOptions,
  ValidationError,
} from "@mcp-schema/core";
import type { Change, Outcome } from "../change.js";
import { NotRepresentableError } from "../not-representable-error.js";
import { NEW, type Revision } from "../revisions.js";
import { Editor } from "./editor.js";

export interface ConvertOptions<From extends Revision = Revision, To extends Revision = Revision> extends ParseOptions {
  /** The revision that the input must be valid in. */
  readonly from: From;
  /** The revision of the record that you get. If it equals `from`, the input is only validated. */
  readonly to: To;
}

export type Reader = Pick<Definition<unknown>, "safeFromValue">;

export interface Edits {
  up(root: Editor): void;
  down(root: Editor): void;
}

/** Edits `value` in place and hydrates it as `target`. `validated` is the same value as the source revision's record. */
export function convert<T>(
  value: MutableJsonValue,
  validated: unknown,
  target: Reader,
  options: ConvertOptions,
  edits: Edits,
): Outcome<T> {
  if (options.from === options.to) return { value: validated as T, changes: [] };

  const changes: Change[] = [];
  const root = new Editor(value as MutableJsonObject, "", changes);
  if (options.to === NEW) edits.up(root);
  else edits.down(root);

  const converted = target.safeFromValue(value, options);
  if (converted.ok) return { value: converted.value as T, changes };
  const cause = converted.error;
  if (!(cause instanceof ValidationError)) throw cause;
  const message = `${cause.message}; only ${options.from} allows this`;
  throw new NotRepresentableError(options.to, cause.issues[0]?.pointer ?? "", message, { cause });
}

export function refuse(to: Revision, pointer: string, what: string): never {
  throw new NotRepresentableError(to, pointer, `${pointer}: ${what} cannot be expressed in ${to}`);
}
