import type { JsonValue } from "@mcp-schema/core";
import type { SchemaNode } from "../../schema/node.js";
import type { Alternative, Schema } from "../alternative.js";
import { textOf, withDigits } from "../digits.js";
import { type Gap, type KindRules, type Reasoner, settingGap, within } from "../gap.js";
import { take } from "../sequences.js";
import { MAX_EXAMPLE_SIZE, type Range, sizeGaps, statedRange } from "./limits.js";

const VARIED_ITEMS = 4;

function itemAt({ nodes }: Alternative, index: number): Schema {
  return nodes.flatMap((node) => node.prefixItems[index] ?? node.items ?? []);
}

/** From this index on, all items have one schema. */
function prefixLength({ nodes }: Alternative): number {
  return nodes.reduce((length, node) => Math.max(length, node.prefixItems.length), 0);
}

function uniqueAt({ nodes }: Alternative): SchemaNode | undefined {
  return nodes.find((node) => node.assertions.uniqueItems);
}

function rangeOf(array: Alternative, reasoner: Reasoner): Range {
  const { min, max } = statedRange(array, "Items");
  for (let index = 0; index <= prefixLength(array) && index < max; index++) {
    if (reasoner.inhabited(itemAt(array, index)).length === 0) return { min, max: index };
  }
  return { min, max };
}

/** A list of at least `length` items with the given ones in place, if one can be made. */
function* listWith(
  array: Alternative,
  length: number,
  given: ReadonlyMap<number, JsonValue>,
  reasoner: Reasoner,
): Generator<JsonValue[]> {
  const size = Math.max(length, statedRange(array, "Items").min);
  if (size > MAX_EXAMPLE_SIZE) return;
  reasoner.effort.spend(size);
  const taken = new Set([...given.values()].map(textOf));
  const [prefix, isUnique] = [prefixLength(array), uniqueAt(array) !== undefined];
  const rest = itemAt(array, prefix);
  const restSamples = reasoner.samples(rest)[Symbol.iterator]();
  const unused = (samples: Iterator<JsonValue>): JsonValue | undefined => {
    for (let next = samples.next(); !next.done; next = samples.next()) {
      if (taken.size < taken.add(textOf(next.value)).size) return next.value;
    }
    return undefined;
  };

  const list: JsonValue[] = [];
  for (let index = 0; index < size; index++) {
    let item = given.get(index);
    if (item === undefined) {
      const schema = index < prefix ? itemAt(array, index) : rest;
      if (!isUnique) item = reasoner.firstSample(schema);
      else item = unused(schema === rest ? restSamples : reasoner.samples(schema)[Symbol.iterator]());
    }
    if (item === undefined) return;
    list.push(item);
  }
  yield withDigits(list);
}

function* candidates(array: Alternative, reasoner: Reasoner): Generator<JsonValue[]> {
  const { min } = statedRange(array, "Items");
  const [plainest] = listWith(array, min, new Map(), reasoner);
  if (!plainest) return;
  yield plainest;
  for (const length of [min + 1, min + 2]) yield* listWith(array, length, new Map(), reasoner);
  for (let index = 0; index <= prefixLength(array); index++) {
    for (const item of take(reasoner.samples(itemAt(array, index)), VARIED_ITEMS)) {
      yield* listWith(array, index + 1, new Map([[index, item]]), reasoner);
    }
  }
}

/** `contains` and `unevaluatedItems` are not reasoned about: only an example can show what they refuse. */
function* unreadGaps(source: Alternative, target: Alternative, reasoner: Reasoner): Generator<Gap> {
  for (const keyword of ["contains", "unevaluatedItems"] as const) {
    const [own, other] = [source, target].map(({ nodes }) => nodes.find((node) => node[keyword])?.[keyword]?.pointer);
    if (other === undefined) continue;
    const changed = `a list with ${keyword} changed`;
    const [narrowed, widened] = own ? [changed, changed] : [`${keyword} was added`, `${keyword} was removed`];
    yield {
      weight: "suspect",
      path: "",
      narrowed,
      widened,
      source: own,
      target: other,
      examples: () => candidates(source, reasoner),
    };
  }
}

export const arrayRules: KindRules = {
  isEmpty(array, reasoner) {
    const { min, max } = statedRange(array, "Items");
    return min > max || (min > 0 && min > rangeOf(array, reasoner).max);
  },

  candidates,

  *gaps(source, target, reasoner, senders) {
    const range = rangeOf(source, reasoner);
    yield* sizeGaps(source, target, "Items", range, (lost) => () => listWith(source, lost.min, new Map(), reasoner));

    const prefix = Math.max(prefixLength(source), prefixLength(target));
    const shared = Math.min(prefix + 1, range.max, statedRange(target, "Items").max);
    for (let index = 0; index < shared; index++) {
      const wholes = (item: JsonValue): Iterable<JsonValue> =>
        listWith(source, index + 1, new Map([[index, item]]), reasoner);
      for (const gap of reasoner.gaps(itemAt(source, index), itemAt(target, index), senders)) {
        yield within(index < prefix ? `[${index}]` : "[]", gap, wholes);
      }
    }

    const unique = uniqueAt(target);
    if (unique && !uniqueAt(source) && range.max > 1) {
      const setting = { keyword: "uniqueItems", text: "true", pointer: `${unique.pointer}/uniqueItems` };
      yield settingGap(undefined, setting, function* twins() {
        for (const index of new Set([0, prefixLength(source)])) {
          const item = reasoner.firstSample([...itemAt(source, index), ...itemAt(source, index + 1)]);
          if (item !== undefined)
            yield* listWith(
              source,
              index + 2,
              new Map([
                [index, item],
                [index + 1, item],
              ]),
              reasoner,
            );
        }
      });
    }
    yield* unreadGaps(source, target, reasoner);
  },
};
