import {
  type MessageError,
  type Protocol,
  type ProtocolMethod,
  type RequestLike,
  type Shape,
  type Side,
  type SomeDefinition,
  shapeOf,
} from "@mcp-schema/core";
import { bindSafeDecodeMessage } from "@mcp-schema/core/internal";
import type { Field } from "./field.js";

/** A protocol, with the lookups that rules need: its methods, results and log levels. */
export class Vocabulary {
  readonly methods: readonly ProtocolMethod[];
  readonly #decode: ReturnType<typeof bindSafeDecodeMessage>;
  /** For each side: the keys that the result of just one method requires. */
  readonly #telltaleKeys: Readonly<Record<Side, ReadonlyMap<string, string | undefined>>>;

  constructor(
    readonly protocol: Protocol,
    /** Methods that an earlier revision has and this one, extensions aside, does not. */
    readonly removed: ReadonlySet<string | undefined> = new Set(),
    /** The official extensions, some of which add nothing to the protocol. */
    readonly official: readonly { readonly id: string; readonly streams?: readonly string[] }[] = [],
  ) {
    this.methods = Object.values(protocol.methods) as ProtocolMethod[];
    this.#decode = bindSafeDecodeMessage(protocol);
    this.#telltaleKeys = { client: telltaleKeys(this.methods, "server"), server: telltaleKeys(this.methods, "client") };
  }

  method(name: string | undefined): ProtocolMethod | undefined {
    return name === undefined ? undefined : this.protocol.methods[name];
  }

  /** Why the message does not decode, if it does not. Without `request`, a result is held to what all results share. */
  refusal(message: object, from: Side, request?: RequestLike): MessageError | undefined {
    const decoded = this.#decode(message, { from, extensions: true, requestFor: () => request });
    return decoded.ok ? undefined : decoded.error;
  }

  /** The definition of a result type that looks the same for every method, such as `input_required`. */
  resultOfType(type: string): SomeDefinition | undefined {
    return this.methods.find(({ resultTypes }) => resultTypes[type])?.resultTypes[type];
  }

  /** The method that a result answers, if its own keys leave no doubt. */
  methodAnsweredBy(result: Field, from: Side): string | undefined {
    // A task handle has the keys of the result of `tasks/get`.
    if (this.protocol.traits.resultType && (result.get("resultType").value ?? "complete") !== "complete")
      return undefined;
    const methods = new Set(result.members().flatMap(({ key }) => this.#telltaleKeys[from].get(key) ?? []));
    // An extension's key, such as `id`, is too common to tell by itself.
    const [method, rival] = [...methods].filter((name) => {
      const { extension, results } = this.method(name) as ProtocolMethod;
      return !extension || requiredKeys(shapeOf(results[0] as SomeDefinition)).every((key) => result.has(key));
    });
    return rival === undefined ? method : undefined;
  }

  /** Rises with the level; undefined for what is not a level. */
  severityOf(level: Field): number | undefined {
    const severity = this.protocol.logLevels.indexOf(level.value as string);
    return severity < 0 ? undefined : severity;
  }
}

function telltaleKeys(methods: readonly ProtocolMethod[], asker: Side): Map<string, string | undefined> {
  const methodByKey = new Map<string, string | undefined>();
  // These stay with the revision's methods, which come first and are far more common.
  const ofRevision = new Set<string>();
  for (const { method, kind, from, resultTypes, extension } of methods) {
    if (kind !== "request" || !from.includes(asker) || !resultTypes.complete) continue;
    for (const key of requiredKeys(shapeOf(resultTypes.complete))) {
      if (!extension) ofRevision.add(key);
      else if (ofRevision.has(key)) continue;
      methodByKey.set(key, methodByKey.has(key) ? undefined : method);
    }
  }
  return methodByKey;
}

function requiredKeys(shape: Shape): string[] {
  if (shape.kind === "named") return requiredKeys(shape.shape);
  if (shape.kind !== "object") return [];
  return [...shape.fields].filter(([key, { required }]) => required && key !== "_meta").map(([key]) => key);
}
