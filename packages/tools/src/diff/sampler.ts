import type { JsonValue } from "@mcp-schema/core";
import type { SchemaNode } from "../schema/node.js";
import { type Alternative, loosened, type Schema } from "./alternative.js";
import { keywordOf } from "./digits.js";
import { examplesOf, type Reasoner } from "./gap.js";
import { RULES } from "./kinds/index.js";
import { filter } from "./sequences.js";

/** How deep the required parts of a sample may nest. */
const MAX_HEIGHT = 32;

export interface SamplerOptions {
  /** Gives a schema's defaults and examples before any value of its own. */
  readonly prefersAuthorsValues?: boolean;
}

/** The defaults and examples that a schema accepts. Generators write a default of `null` for "absent". */
export function authorsValues(schema: Schema, reasoner: Reasoner): Iterable<JsonValue> {
  const nodes = new Set([...schema, ...reasoner.inhabited(schema).flatMap(({ nodes }) => nodes)]);
  return filter([...nodes].flatMap(valuesIn), (value) => value !== null && !!reasoner.judge.accepts(schema, value));
}

function valuesIn(node: SchemaNode): JsonValue[] {
  return [[keywordOf(node, "default")], keywordOf(node, "examples")].flat().filter((value) => value !== undefined);
}

/** Makes values that a schema accepts, as far as the validator can tell. */
export class Sampler {
  readonly #reasoner: Reasoner;
  readonly #options: SamplerOptions;
  readonly #firsts = new Map<string, { value?: JsonValue | undefined; height: number }>();
  #height = MAX_HEIGHT;

  constructor(reasoner: Reasoner, options: SamplerOptions) {
    this.#options = options;
    this.#reasoner = reasoner;
  }

  *all(schema: Schema): Generator<JsonValue> {
    if (this.#options.prefersAuthorsValues) yield* authorsValues(schema, this.#reasoner);
    // Each alternative in turn, so that one with endless values hides no other.
    const streams = this.#reasoner.inhabited(schema).map((alternative) => this.of(alternative));
    for (const stream of streams) {
      const next = stream.next();
      if (next.done) continue;
      yield next.value;
      streams.push(stream);
    }
  }

  *of(alternative: Alternative): Generator<JsonValue> {
    const { effort, judge } = this.#reasoner;
    const values = filter(this.#candidates(alternative), (value) => judge.admits(alternative, value) !== false);
    // A value may be made of others of the same schema, so each counts against the depth.
    const next = (): IteratorResult<JsonValue> => effort.deeper(() => values.next());
    for (let step = next(); !step.done; step = next()) yield step.value;
  }

  /** Allows one more level of nesting at each try, so that a recursive schema gives its smallest value. */
  first(schema: Schema, key: string): JsonValue | undefined {
    const known = this.#firsts.get(key) ?? { height: 0 };
    this.#firsts.set(key, known);
    const height = this.#height;
    try {
      while (known.value === undefined && known.height < height) {
        this.#height = known.height++;
        [known.value] = this.all(schema);
      }
      return known.value;
    } finally {
      this.#height = height;
    }
  }

  *#candidates(alternative: Alternative): Generator<JsonValue> {
    const reasoner = this.#reasoner;
    yield* reasoner.valuesOf(alternative) ?? RULES[alternative.kind]?.candidates(alternative, reasoner) ?? [];
    for (const node of alternative.excluded) {
      yield* examplesOf(reasoner.cover(loosened(alternative), reasoner.inhabited([node]), "all"));
    }
    // The author's own examples may satisfy what nothing here can construct.
    yield* alternative.nodes.flatMap(valuesIn);
  }
}
