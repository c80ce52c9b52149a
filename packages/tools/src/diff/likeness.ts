import { canonical } from "@mcp-schema/core/internal";
import { type Assertions, constantsOf, limitOf, type SchemaNode } from "../schema/node.js";
import { nodeOf, type Schema } from "./alternative.js";
import { keywordOf, textOf } from "./digits.js";
import type { Effort } from "./effort.js";
import { NOTES } from "./notes.js";

interface Outline {
  /** The node's own keywords, and the places of its subschemas. */
  readonly text: string;
  readonly children: Schema;
  /** The members of `allOf`, `anyOf` and `oneOf`, whose order means nothing. */
  readonly sets: readonly Schema[];
}

/** How deep to look for what tells the members of a set apart. Those that agree so far keep their order. */
const SORT_DEPTH = 3;

/** Knows the parts that an edit left alone, which need no reasoning however intricate they are. */
export class Likeness {
  readonly #effort: Effort;
  readonly #outlines = new Map<SchemaNode, Outline>();
  readonly #signatures = Array.from({ length: SORT_DEPTH + 1 }, () => new Map<SchemaNode, number>());
  readonly #numbers = new Map<string, number>();
  readonly #alike = new Map<SchemaNode, Map<SchemaNode, boolean>>();

  constructor(effort: Effort) {
    this.#effort = effort;
  }

  areAlike(first: Schema, second: Schema): boolean {
    return (
      first.length === second.length && first.every((node, index) => this.#match(node, second[index] as SchemaNode))
    );
  }

  /** Walks both graphs in step. A pair that comes round again is alike unless another pair is not. */
  #match(first: SchemaNode, second: SchemaNode): boolean {
    const pairs: [SchemaNode, SchemaNode][] = [[first, second]];
    const assumed: [SchemaNode, SchemaNode][] = [];
    let isAlike = true;
    for (const [a, b] of pairs) {
      const known = a === b || this.#verdictsOn(a).get(b);
      if (known) continue;
      const [one, other] = [this.#outline(a), this.#outline(b)];
      isAlike = known === undefined && one.text === other.text;
      if (!isAlike) break;
      this.#verdictsOn(a).set(b, true);
      assumed.push([a, b]);
      const partners = this.#childrenOf(other, SORT_DEPTH);
      for (const [index, child] of this.#childrenOf(one, SORT_DEPTH).entries())
        pairs.push([child, partners[index] as SchemaNode]);
      if (pairs.length > 4 * this.#effort.steps) isAlike = false;
      if (!isAlike) break;
    }
    if (!isAlike) for (const [a, b] of assumed) this.#verdictsOn(a).delete(b);
    this.#verdictsOn(first).set(second, isAlike);
    this.#effort.spend(pairs.length / 4);
    return isAlike;
  }

  #childrenOf({ children, sets }: Outline, depth: number): Schema {
    const sorted = (set: Schema): Schema =>
      [...set].sort((a, b) => this.#signature(a, depth) - this.#signature(b, depth));
    return [...children, ...sets.flatMap(sorted)];
  }

  /** The same number for the nodes that are alike down to `depth`. */
  #signature(node: SchemaNode, depth: number): number {
    const known = this.#signatures[depth]?.get(node);
    if (known !== undefined) return known;
    const outline = this.#outline(node);
    const below = depth > 0 ? this.#childrenOf(outline, depth - 1).map((each) => this.#signature(each, depth - 1)) : [];
    const text = `${below} ${outline.text}`;
    const signature = this.#numbers.get(text) ?? this.#numbers.size;
    this.#numbers.set(text, signature);
    this.#signatures[depth]?.set(node, signature);
    return signature;
  }

  #verdictsOn(node: SchemaNode): Map<SchemaNode, boolean> {
    const verdicts = this.#alike.get(node) ?? new Map();
    this.#alike.set(node, verdicts);
    return verdicts;
  }

  #outline(node: SchemaNode): Outline {
    let outline = this.#outlines.get(node) ?? outlineOf(node);
    if (isReference(outline)) outline = this.#outline(node.allOf[0] as SchemaNode);
    this.#outlines.set(node, outline);
    return outline;
  }
}

let referenceText: string | undefined;

/** Whether a node only refers to another. */
function isReference({ text }: Outline): boolean {
  referenceText ??= outlineOf(nodeOf({ allOf: [true] })).text;
  return text === referenceText;
}

function outlineOf(node: SchemaNode): Outline {
  const { test, whenTrue, whenFalse } = node.condition ?? {};
  const { additionalProperties, propertyNames, items, contains, not, unevaluatedProperties, unevaluatedItems } = node;
  const singles = [
    additionalProperties,
    propertyNames,
    items,
    contains,
    not,
    unevaluatedProperties,
    unevaluatedItems,
    test,
    whenTrue,
    whenFalse,
  ];
  const lists = [node.prefixItems, ...singles.map((child) => (child ? [child] : []))];
  const sets = [node.allOf, node.anyOf, node.oneOf];
  const maps = [node.properties, node.patternProperties, node.dependentSchemas].map((map) =>
    [...map].sort(([a], [b]) => (a < b ? -1 : 1)),
  );
  const notes = NOTES.map((keyword) => textOf(keywordOf(node, keyword)));
  // Each list among the assertions is a set, unless it is a constant.
  const assertions = (Object.keys(node.assertions) as (keyof Assertions)[]).map((key) => {
    const value = key === "enum" ? constantsOf(node, key) : limitOf(node, key);
    return [key, Array.isArray(value) && key !== "const" ? value.map(textOf).sort() : textOf(value)];
  });
  const places = [[...lists, ...sets].map((list) => list.length), maps.map((entries) => entries.map(([key]) => key))];
  return {
    text: canonical([node.never, Object.fromEntries(assertions), notes, places]),
    children: [...lists.flat(), ...maps.flat().map(([, child]) => child)],
    sets,
  };
}
