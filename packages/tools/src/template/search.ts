// Matching takes two passes. The first goes backwards and scores the best way from each state and position to the end.
// The second follows those scores forwards. It turns back only for what states cannot say: a key or a query variable
// that comes twice, and a repeated variable whose values differ.
import type { Automaton, State } from "./automaton.js";
import { decode } from "./encoding.js";
import type { Variable } from "./parse.js";
import {
  agreedValues,
  countUntilRefused,
  type Entry,
  type Reading,
  readEntries,
  type TemplateValues,
} from "./values.js";

/** States times characters. Each takes two bytes. */
const MAX_SCORES = 2 ** 27;
const SCORE_AT_END = 2 ** 15;
const MAX_SCORE = 2 ** 16 - 1;

/** An immutable list from its newest item, so that every way through the states can share the start of another. */
type Trail<Item> = { readonly item: Item; readonly earlier: Trail<Item> } | undefined;

interface Span {
  readonly role: "key" | "item";
  readonly start: number;
  readonly end: number;
}

interface Step {
  readonly state: State;
  /** Where the state was entered, and how far it has read. */
  readonly start: number;
  readonly position: number;
  readonly spans: Trail<Span>;
  readonly readings: Trail<readonly Reading[]>;
}

export function search(
  automaton: Automaton,
  variables: readonly Variable[],
  uri: readonly string[],
): TemplateValues | undefined {
  const { states, start } = automaton;
  if (states.length * uri.length > MAX_SCORES || !standsAt(start.literal ?? [], uri, 0)) return undefined;
  const scores = scoresOf(states, uri);
  const scoreOf = ({ state, position }: Step): number => scores[position * states.length + state.index] ?? 0;

  const first: Step = { state: start, start: 0, position: 0, spans: undefined, readings: undefined };
  const pending = scoreOf(first) > 0 ? [first] : [];
  let budget = 500_000 + 16 * (uri.length + states.length);
  for (let step = pending.pop(); step && budget-- > 0; step = pending.pop()) {
    const { state, start, position } = step;
    let { spans, readings } = step;
    if (state.next.length === 0) {
      const read = itemsOf(readings).flat();
      const values = agreedValues(variables, new Map(read), (steps) => {
        budget -= steps;
        return budget > 0;
      });
      if (values) return values;
      continue;
    }
    if (state.closes) {
      const closed = itemsOf(spans);
      budget -= position - (closed[0]?.start ?? position) + state.closes.length;
      const entries = entriesOf(closed, uri, state.closes[0] as Variable);
      const read = readEntries(state.closes, entries);
      if (!read) {
        // Every way that has read a key beyond the entry at fault would be refused too.
        const beyond = closed.filter(({ role }) => role === "key")[countUntilRefused(state.closes, entries)];
        budget -= entries.length * Math.log2(entries.length);
        while (beyond && (pending.at(-1)?.spans?.item.start ?? -1) >= beyond.start) pending.pop();
        continue;
      }
      [spans, readings] = [undefined, { item: read, earlier: readings }];
    }

    const end = position + (state.literal?.length ?? 0);
    if (state.role) spans = { item: { role: state.role, start, end }, earlier: spans };
    const options: [score: number, Step][] = [];
    const offer = (option: Step, cost: number): void => {
      if (scoreOf(option) > 0) options.push([scoreOf(option) - cost, option]);
    };
    const cost = costAt(state, uri, position);
    if (cost !== undefined && position - start < (state.maxLength ?? Infinity)) {
      offer({ ...step, position: position + 1 }, cost);
    }
    for (const next of state.next) offer({ state: next, start: end, position: end, spans, readings }, 0);
    budget -= state.next.length / 16;
    for (const [, option] of options.sort(([a], [b]) => b - a).reverse()) pending.push(option);
  }
  return undefined;
}

/** By position and then state. 0 where no way leads to the end. */
function scoresOf(states: readonly State[], uri: readonly string[]): Uint16Array {
  const scores = new Uint16Array((uri.length + 1) * states.length);
  /** For each state, the nearest position at which it can be left. */
  const exits = new Int32Array(states.length).fill(uri.length);
  scores[uri.length * states.length] = SCORE_AT_END;
  for (let position = uri.length; position >= 0; position--) {
    for (const state of states) {
      const { index, next, literal, maxLength = Infinity, reward = 0 } = state;
      const row = (position + (literal?.length ?? 0)) * states.length;
      let best = 0;
      if (row < scores.length) for (const each of next) best = Math.max(best, scores[row + each.index] as number);
      if (best > 0 && literal && !standsAt(literal, uri, position)) continue;
      if (state.costOf && position < uri.length) {
        if (best > 0) exits[index] = position;
        const further = scores[row + states.length + index] as number;
        const cost = further > 0 ? costAt(state, uri, position) : undefined;
        if (cost !== undefined && (exits[index] as number) - position <= maxLength) {
          best = Math.max(best, further - cost, 1);
        }
      }
      if (best > 0) scores[position * states.length + index] = Math.min(best + reward, MAX_SCORE);
    }
  }
  return scores;
}

function costAt({ costOf }: State, uri: readonly string[], position: number): number | undefined {
  return position < uri.length ? costOf?.(uri[position] as string) : undefined;
}

function standsAt(literal: readonly string[], uri: readonly string[], position: number): boolean {
  return literal.every((character, offset) => uri[position + offset] === character);
}

function itemsOf<Item>(trail: Trail<Item>): Item[] {
  const items: Item[] = [];
  for (let link = trail; link; link = link.earlier) items.push(link.item);
  return items.reverse();
}

function entriesOf(spans: readonly Span[], uri: readonly string[], { operator }: Variable): Entry[] {
  const entries: Entry[] = [];
  for (const { role, start, end } of spans) {
    const text = decode(uri.slice(start, end), operator.keepsReserved);
    if (role === "key") entries.push({ key: text, items: [] });
    else if (entries.length === 0) entries.push({ key: undefined, items: [text] });
    else entries.at(-1)?.items.push(text);
  }
  return entries;
}
