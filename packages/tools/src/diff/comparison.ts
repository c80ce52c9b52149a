import type { JsonValue } from "@mcp-schema/core";
import type { SchemaNode } from "../schema/node.js";
import type { Alternative, Schema } from "./alternative.js";
import { isWithin } from "./conditions.js";
import type { Effort } from "./effort.js";
import { Expansion } from "./expansion.js";
import { type Gap, identityOf, type Reasoner, type Senders } from "./gap.js";
import type { Judge } from "./judge.js";
import { RULES } from "./kinds/index.js";
import { Likeness } from "./likeness.js";
import { Sampler, type SamplerOptions } from "./sampler.js";
import { filter } from "./sequences.js";
import { tagsOf } from "./tags.js";
import { cover, schemaGaps } from "./unions.js";

const FEW_VALUES: Readonly<Record<string, readonly JsonValue[]>> = { null: [null], boolean: [true, false] };

/** Reasons about the parts of two schemas, and remembers what it has found, so that shared parts cost nothing more. */
export class Comparison implements Reasoner {
  readonly judge: Judge;
  readonly effort: Effort;
  readonly #expansion: Expansion;
  readonly #likeness: Likeness;
  readonly #sampler: Sampler;
  readonly #ids = new Map<SchemaNode, number>();
  readonly #values = new WeakMap<Alternative, readonly JsonValue[]>();
  /** What the last round found for each pair, which stands in for a pair that is met again inside itself. */
  readonly #earlier = new Map<string, readonly Gap[]>();
  readonly #gaps = new Map<string, readonly Gap[] | "open" | "assumed">();
  readonly #inhabited = new Map<string, readonly Alternative[]>();
  #wasMisled = false;

  constructor(judge: Judge, sampling: SamplerOptions = {}) {
    const { effort } = judge;
    this.judge = judge;
    this.effort = effort;
    this.#expansion = new Expansion(effort);
    this.#likeness = new Likeness(effort);
    this.#sampler = new Sampler(this, sampling);
  }

  /**
   * The gaps between two roots. A recursive pair is first assumed to have none, which is sound because it is met again
   * only in a smaller part of a value. Where that proves wrong, all that rested on it is worked out again.
   */
  compare(source: Schema, target: Schema, senders: Senders): readonly Gap[] {
    for (;;) {
      this.#gaps.clear();
      this.#inhabited.clear();
      this.#wasMisled = false;
      const gaps = this.gaps(source, target, senders);
      if (!this.#wasMisled) return gaps;
    }
  }

  gaps(source: Schema, target: Schema, senders: Senders): readonly Gap[] {
    const key = `${this.#keyOf(source)} ${this.#keyOf(target)} ${senders}`;
    const known = this.#gaps.get(key);
    if (typeof known === "object") return known;
    const earlier = this.#earlier.get(key) ?? [];
    this.#gaps.set(key, known ? "assumed" : "open");
    if (known) return earlier;

    const found = new Map<string, Gap>();
    const shows = (value: JsonValue): boolean =>
      this.judge.accepts(source, value) !== false && !this.judge.accepts(target, value);
    if (!this.#likeness.areAlike(source, target)) {
      for (const gap of this.effort.deeper(() => [...schemaGaps(source, target, this, senders)])) {
        this.effort.spend(1);
        const twin = found.get(identityOf(gap));
        if (twin && twin.path.length <= gap.path.length) continue;
        found.set(identityOf(gap), { ...gap, examples: () => filter(gap.examples(), shows) });
      }
    }
    const gaps = [...found.values()];
    const weights = new Set(["remark", ...earlier.map((gap) => gap.weight)]);
    if (this.#gaps.get(key) === "assumed" && gaps.some((gap) => !weights.has(gap.weight))) {
      this.#wasMisled = true;
      this.#earlier.set(key, [...earlier, ...gaps]);
    }
    this.#gaps.set(key, gaps);
    return gaps;
  }

  cover(source: Alternative, targets: readonly Alternative[], senders: Senders): readonly Gap[] {
    return this.effort.deeper(() => cover(source, targets, this, senders));
  }

  inhabited(schema: Schema, within?: Alternative): readonly Alternative[] {
    if (within) return this.#withoutEmpty(this.#expansion.of(schema, within));
    const key = this.#keyOf(schema);
    const known = this.#inhabited.get(key);
    if (known) return known;
    const all = this.#expansion.of(schema);
    // Inside itself, a recursive schema is taken to be inhabited.
    this.#inhabited.set(key, all);
    const inhabited = this.#withoutEmpty(all);
    this.#inhabited.set(key, inhabited);
    return inhabited;
  }

  valuesOf(alternative: Alternative): readonly JsonValue[] | undefined {
    const listed = tagsOf(alternative).get(undefined)?.values() ?? FEW_VALUES[alternative.kind];
    if (!listed) return undefined;
    const values = this.#values.get(alternative) ?? [
      ...filter(listed, (value) => this.judge.admits(alternative, value) !== false),
    ];
    this.#values.set(alternative, values);
    return values;
  }

  samples(schema: Schema): Iterable<JsonValue> {
    return this.#sampler.all(schema);
  }

  samplesOf(alternative: Alternative): Iterable<JsonValue> {
    return this.#sampler.of(alternative);
  }

  firstSample(schema: Schema): JsonValue | undefined {
    return this.#sampler.first(schema, this.#keyOf(schema));
  }

  #withoutEmpty(alternatives: readonly Alternative[]): Alternative[] {
    const isEmpty = (each: Alternative): boolean => {
      const values = this.valuesOf(each);
      if (values) return values.length === 0;
      return RULES[each.kind]?.isEmpty(each, this) || each.excluded.some((node) => isWithin(each, node, this));
    };
    return this.effort.deeper(() => alternatives.filter((each) => !isEmpty(each)));
  }

  #keyOf(schema: Schema): string {
    this.effort.spend(1 + schema.length / 8);
    for (const node of schema) if (!this.#ids.has(node)) this.#ids.set(node, this.#ids.size);
    return [...new Set(schema)].map((node) => this.#ids.get(node)).join();
  }
}
