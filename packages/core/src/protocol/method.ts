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

export interface MethodFacts {
  /** The path of the capability behind it: the receiver's for a request, the sender's for a notification. */
  readonly capability?: readonly string[];
  /** The path under `tasks.requests` at which a receiver says that it can run this request as a task. */
  readonly taskCapability?: readonly string[];
  /** The key of `params` that the `Mcp-Name` header repeats. */
  readonly nameParam?: string;
  /** `Mcp-Param-*` headers repeat those of its `arguments` that their schema marks with `x-mcp-header`. */
  readonly mirrorsArguments?: true;
  /** The key of a `subscriptions/listen` filter that asks for this notification. */
  readonly filterKey?: string;
  /** The key of the result that holds one page of a listing. */
  readonly listKey?: string;
  /** Its result carries cache hints. */
  readonly cacheable?: true;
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

export function allows(methods: readonly Method[], kind: Method["kind"], from: Side): (method: string) => boolean {
  return (name) => methods.some((entry) => entry.method === name && entry.kind === kind && entry.from.includes(from));
}
