import {
  type Definition,
  type MutableJsonObject,
  type MutableJsonValue,
  type ParseOptions,
  type SomeDefinition,
  shapeOf,
} from "@mcp-schema/core";
import type { Change, Outcome } from "../change.js";
import { readJson } from "../json.js";
import { Plan } from "./plan.js";

const LISTING = /^List\w+Result$/;

export interface RepairOptions extends ParseOptions {
  /**
   * Drop the entries of a list that cannot be repaired, instead of refusing the whole value. With `"listings"`, only
   * in the result of a list request such as `tools/list`. Default: false.
   */
  readonly dropInvalidItems?: boolean | "listings" | undefined;
}

/**
 * Reads a sloppy peer's value as `definition`, mending only what is invalid and has one evident meaning.
 * `input` is JSON text, bytes, a plain value or a record. Throws `ValidationError` for the faults that remain.
 */
export function repair<T>(definition: Definition<T>, input: unknown, options: RepairOptions = {}): Outcome<T> {
  const root: [MutableJsonValue] = [readJson(input, options)];
  const changes = mend(definition, root, 0, "", options);
  return { value: definition.fromValue(root[0], options), changes };
}

/** Mends `container[key]` in place. It does so also beside a fault, so that an error names only what is left. */
export function mend(
  definition: SomeDefinition,
  container: MutableJsonObject | MutableJsonValue[],
  key: string | number,
  pointer: string,
  { dropInvalidItems }: RepairOptions,
): Change[] {
  const shape = shapeOf(definition);
  const plan = new Plan(dropInvalidItems === "listings" ? LISTING.test(shape.name) : dropInvalidItems === true);
  plan.visit(shape, container, key, pointer);
  return plan.apply();
}
