import type { Kind } from "../schema/branches.js";
import type { SchemaNode } from "../schema/node.js";
import { type Alternative, KINDS, plain, type Schema } from "./alternative.js";
import type { Effort } from "./effort.js";
import { areApart } from "./tags.js";

/** Multiplies a schema's unions out into alternatives. */
export class Expansion {
  readonly #effort: Effort;
  readonly #known = new Map<SchemaNode, Partial<Record<Kind, readonly Alternative[]>>>();

  constructor(effort: Effort) {
    this.#effort = effort;
  }

  /** With `within`, only the parts of that alternative which the schema accepts. */
  of(schema: Schema, within?: Alternative): readonly Alternative[] {
    const starts = within ? [within] : KINDS.map((kind) => plain(kind, []));
    return starts.flatMap((start) =>
      schema.reduce((all, node) => this.#both(all, this.#ofNode(node, start.kind)), [start]),
    );
  }

  #ofNode(node: SchemaNode, kind: Kind): readonly Alternative[] {
    const known = this.#known.get(node) ?? {};
    this.#known.set(node, known);
    known[kind] ??= allows(node, kind) ? this.#effort.deeper(() => this.#expand(node, kind)) : [];
    return known[kind];
  }

  #expand(node: SchemaNode, kind: Kind): readonly Alternative[] {
    let all = this.of(node.allOf, { ...plain(kind, [node]), excluded: node.not ? [node.not] : [] });
    const members = node.anyOf.flatMap((member) => this.#ofNode(member, kind));
    if (node.anyOf.length > 0) all = this.#both(all, members);
    if (node.oneOf.length > 0) all = this.#both(all, this.#exactlyOne(node.oneOf, kind));
    if (kind !== "object" || !node.unevaluatedProperties) return all;
    return all.map((each) => {
      const isExact = each.nodes.every(
        (part) => part.anyOf.length < 2 && !part.condition && part.dependentSchemas.size === 0,
      );
      return { ...each, scopes: [...each.scopes, { owner: node, nodes: each.nodes, isExact }] };
    });
  }

  #exactlyOne(members: Schema, kind: Kind): Alternative[] {
    const expanded = members.map((member) => this.#ofNode(member, kind));
    const size = expanded.flat().length;
    return expanded.flatMap((alternatives, index) =>
      alternatives.map((alternative) => {
        this.#effort.spend(size / 8);
        const rivals = members.filter(
          (_, other) => other !== index && expanded[other]?.some((each) => !areApart(alternative, each)),
        );
        return { ...alternative, excluded: [...alternative.excluded, ...rivals] };
      }),
    );
  }

  #both(firsts: readonly Alternative[], seconds: readonly Alternative[]): Alternative[] {
    const joined = <T>(a: readonly T[], b: readonly T[]): T[] => {
      this.#effort.spend(1 + (a.length + b.length) / 4);
      return [...new Set([...a, ...b])];
    };
    return firsts.flatMap((first) =>
      seconds.map((second) => ({
        ...first,
        nodes: joined(first.nodes, second.nodes),
        excluded: joined(first.excluded, second.excluded),
        scopes: joined(first.scopes, second.scopes),
      })),
    );
  }
}

function allows({ never, assertions: { type } }: SchemaNode, kind: Kind): boolean {
  return (
    !never && (type === undefined || [type].flat().some((name) => (name === "integer" ? "number" : name) === kind))
  );
}
