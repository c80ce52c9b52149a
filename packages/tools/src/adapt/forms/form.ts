import type { IssueCode } from "@mcp-schema/core";
import { valueAt } from "@mcp-schema/core/internal";
import type { Nodes } from "../../schema/branches.js";
import type { Budget } from "../../schema/budget.js";
import type { Members } from "../../schema/members.js";
import type { Validator } from "../../schema/validator.js";
import { exactAt } from "../../schema/values.js";
import type { Case, Position } from "../cases.js";
import type { Report } from "../change.js";
import type { HostRules } from "../host.js";

/** How a model writes a value: the schema that it sees, and the way there and back. What does not fit passes as it is. */
export interface Form {
  readonly schema: Members;
  /** Whether what the model writes is already the server's value. */
  readonly isPlain: boolean;
  toModel(value: unknown): unknown;
  /** Throws `Misfit`. */
  fromModel(written: unknown): unknown;
  /** Where in `written` the member `key` of the server's value comes from. */
  locate(written: unknown, key: string): Location;
}

export interface Location {
  readonly path: readonly string[];
  readonly form: Form;
}

/** What forms are built with. */
export interface Context {
  readonly host: HostRules;
  readonly validator: Validator;
  readonly budget: Budget;
  readonly repair: boolean;
  readonly report: Report;
  /** The form of what any of the positions accepts. With `nullIsAbsent`, null stands for `undefined`. */
  formOf(positions: readonly Position[], nullIsAbsent?: boolean): Form;
  /** Whether objects or lists of these cases lie too deep, or within themselves, to be written out. */
  mustBeText(cases: readonly Case[]): boolean;
  /** Runs `build`, or refers to the definition that it gave for the same cases and annotations. */
  define(cases: readonly Case[], annotating: Nodes, build: () => Form): Form;
  /** Whether the schema has room for an enum of this length, which is then counted. */
  takeEnum(length: number): boolean;
}

/** What the model wrote stands for no value. */
export class Misfit {
  constructor(
    readonly code: IssueCode,
    readonly message: string,
    readonly path: (string | number)[] = [],
  ) {}
}

const same = (value: unknown): unknown => value;

export function plain(schema: Members): Form {
  return { schema, isPlain: true, toModel: same, fromModel: same, locate: (_, key) => ({ path: [key], form: ANY }) };
}

const absentIfNull = (written: unknown): unknown => written ?? undefined;

/** As `plain`, but null stands for an absent property. */
export function orAbsent(schema: Members): Form {
  return { ...plain(schema), isPlain: false, fromModel: absentIfNull };
}

export const ANY: Form = plain({});

/** `fromModel` of a member, with its key in the path of a `Misfit`. */
export function memberFromModel(form: Form, container: object, key: string | number): unknown {
  const written = exactAt(container, key);
  if (form.isPlain) return written;
  try {
    return form.fromModel(written);
  } catch (error) {
    if (error instanceof Misfit) error.path.unshift(key);
    throw error;
  }
}

export function within(key: string, { path, form }: Location): Location {
  return { path: [key, ...path], form };
}

/** The path in what the model wrote for a path in the server's value. */
export function writtenPath(root: Form, written: unknown, keys: readonly string[]): string[] {
  const path: string[] = [];
  let form = root;
  for (const key of keys) {
    const next = form.locate(valueAt(written, path), key);
    path.push(...next.path);
    form = next.form;
  }
  return path;
}

/** An object that has these properties, all required, and no others. */
export function recordSchema(properties: Members, { host }: Context): Members {
  const closed = host.takes("additionalProperties") && { additionalProperties: false };
  return { type: "object", properties, required: Object.keys(properties), ...closed };
}
