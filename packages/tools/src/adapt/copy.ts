import type { Side } from "../portability/check.js";
import type { Budget } from "../schema/budget.js";
import { entriesOf, type Members, merged, objectOf } from "../schema/members.js";
import type { SchemaNode } from "../schema/node.js";
import type { Definitions } from "./definitions.js";
import { referenceCount } from "./graph.js";
import type { HostRules } from "./host.js";
import { FORMATS, isAnnotation } from "./keywords.js";

const NOT_IN_DRAFT_07 = ["prefixItems", "dependentRequired", "dependentSchemas"];

/** Writes subschemas out again with the same meaning: in 2020-12, and with the small edits that a host needs. */
export class Copier {
  /** Whether what is written so far means the same in draft-07. */
  suitsDraft07 = true;
  readonly #references = new Map<SchemaNode, string>();

  constructor(
    readonly host: HostRules,
    readonly side: Side,
    readonly definitions: Definitions,
    readonly budget: Budget,
  ) {}

  copyRoot(root: SchemaNode): Members {
    this.#references.set(root, "#");
    return this.copyAsObject(root);
  }

  copyAsObject(node: SchemaNode): Members {
    const copy = this.#copy(node);
    return typeof copy === "object" ? copy : copy ? {} : { not: {} };
  }

  #copy(node: SchemaNode): Members | boolean {
    const { source, assertions } = node;
    if (typeof source === "boolean") return source;
    const kept = entriesOf(source).filter(
      ([keyword]) => keyword in assertions || isAnnotation(keyword) || FORMATS.includes(keyword),
    );
    this.budget.spend(JSON.stringify(kept).length / 4);
    const written = merged(objectOf(kept), { dependentRequired: assertions.dependentRequired }, this.#subschemas(node));
    const order = Object.keys(source);
    const placeOf = (keyword: string): number => order.indexOf(keyword) + 1 || order.length + 1;
    const schema = objectOf(entriesOf(this.#withItems(written)).sort(([a], [b]) => placeOf(a) - placeOf(b)));
    if (NOT_IN_DRAFT_07.some((keyword) => keyword in schema)) this.suitsDraft07 = false;
    return schema;
  }

  #subschemas(node: SchemaNode): Members {
    const source = node.source as Members;
    const one = (child: SchemaNode | undefined): unknown => child && this.#copy(child);
    const list = (children: readonly SchemaNode[]): unknown => (children.length > 0 ? children.map(one) : undefined);
    const byName = (children: ReadonlyMap<string, SchemaNode>): unknown =>
      children.size > 0 ? objectOf([...children].map(([name, child]) => [name, one(child)])) : undefined;

    const targets = node.allOf.filter((_, index) => index < referenceCount(node));
    const [reference, ...further] = targets.map((target) => ({ $ref: this.#referenceTo(target) }));
    const isDescribedTwice = "description" in source && Object(targets[0]?.source).description !== undefined;
    // A union of one keeps the reference away from the description.
    const apart = reference && isDescribedTwice && !this.host.takesDescribedReferences ? [reference] : undefined;
    const allOf = [
      ...further,
      ...(apart && node.anyOf.length > 0 ? apart : []),
      ...node.allOf.slice(targets.length).map(one),
    ];
    return {
      $ref: apart ? undefined : reference?.$ref,
      allOf: allOf.length > 0 ? allOf : undefined,
      anyOf: list(node.anyOf) ?? apart,
      oneOf: list(node.oneOf),
      not: one(node.not),
      if: one(node.condition?.test),
      // biome-ignore lint/suspicious/noThenProperty: the keyword of JSON Schema, which is never a function
      then: one(node.condition?.whenTrue),
      else: one(node.condition?.whenFalse),
      properties: byName(node.properties) ?? (source.properties && {}),
      patternProperties: byName(node.patternProperties),
      additionalProperties: one(node.additionalProperties),
      unevaluatedProperties: one(node.unevaluatedProperties),
      propertyNames: one(node.propertyNames),
      dependentSchemas: byName(node.dependentSchemas),
      prefixItems: list(node.prefixItems),
      items: one(node.items),
      unevaluatedItems: one(node.unevaluatedItems),
      contains: one(node.contains),
    };
  }

  /** For a host that wants a schema in `items`, where there is none or `false`. */
  #withItems(schema: Members): Members {
    const { type, prefixItems, items, maxItems } = schema;
    if (items || this.host.refusedIn(merged({ type, prefixItems, items }), this.side).length === 0) return schema;
    const length =
      items === false
        ? Math.min(Array.isArray(prefixItems) ? prefixItems.length : 0, Number(maxItems ?? Infinity))
        : maxItems;
    return merged(schema, { items: {}, maxItems: length });
  }

  #referenceTo(target: SchemaNode): string {
    const reference = this.#references.get(target) ?? this.definitions.add([target], () => this.copyAsObject(target));
    this.#references.set(target, reference);
    return reference;
  }
}
