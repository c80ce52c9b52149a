import { UnavailableError } from "../errors.js";
import { quote } from "../text.js";
import type { Definition } from "../types.js";

export type Side = "client" | "server";

/** A definition of a type not known until run time. */
export type SomeDefinition = Omit<Definition<unknown>, "create">;

export interface Method {
  readonly method: string;
  /** An `"input"` is a request that travels inside a result, with no envelope of its own. */
  readonly kind: "request" | "notification" | "input";
  readonly from: readonly Side[];
  readonly definition: SomeDefinition;
  /** The ordinary result, then what may come in its place: a task handle or a request for input. */
  readonly results: readonly SomeDefinition[];
}

/** All that the shared message logic knows of one revision. */
export interface Protocol {
  readonly revision: string;
  readonly methods: ReadonlyMap<unknown, Method>;
  /** Methods that this revision lacks, by the revision that has them. */
  readonly elsewhere: Readonly<Record<string, readonly string[]>>;
  /** Results name their kind in `resultType`. */
  readonly hasResultType: boolean;
  /** Each request names its protocol version in `_meta`. */
  readonly hasVersionInMeta: boolean;
  readonly request: SomeDefinition;
  readonly notification: SomeDefinition;
  readonly resultResponse: SomeDefinition;
  readonly errorResponse: SomeDefinition;
  readonly result: SomeDefinition;
}

export function method(
  name: string,
  kind: Method["kind"],
  from: Side[],
  definition: SomeDefinition,
  ...results: SomeDefinition[]
): Method {
  return Object.freeze({ method: name, kind, from: Object.freeze(from), definition, results: Object.freeze(results) });
}

export function indexMethods(methods: readonly Method[]): Protocol["methods"] {
  return new Map(methods.map((entry) => [entry.method, entry]));
}

export function allows(methods: readonly Method[], kind: Method["kind"], from: Side): (method: string) => boolean {
  return (name) => methods.some((entry) => entry.method === name && entry.kind === kind && entry.from.includes(from));
}

/** Says where a method that cannot be used here does exist. */
export function unavailable({ revision, methods, elsewhere }: Protocol, name: string): UnavailableError {
  const entry = methods.get(name);
  const other = Object.keys(elsewhere).find((key) => elsewhere[key]?.includes(name));
  let reason = `is not a method of ${revision}${other ? `; it belongs to revision ${other}` : ""}`;
  if (entry?.kind === "input") reason = `is sent only inside an input_required result in ${revision}`;
  else if (entry) reason = `goes in the other direction: only the ${entry.from[0]} sends it in ${revision}`;
  return new UnavailableError(`${quote(name)} ${reason}`);
}
