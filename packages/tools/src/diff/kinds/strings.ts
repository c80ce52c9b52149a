import { quote } from "@mcp-schema/core";
import type { Alternative } from "../alternative.js";
import { keywordOf } from "../digits.js";
import { type Gap, type KindRules, type Reasoner, type Setting, settingGap } from "../gap.js";
import type { Wanted } from "../texts.js";
import { SPARE_VALUES, sizeGaps, statedRange } from "./limits.js";

const PLAIN_TEXTS = ["a", "b", "c", "", "A", "1", "!", " ", "aa"];

/** No `format` is asserted, but a witness that has it reads better, and fits the pattern that often goes with it. */
const FORMAT_EXAMPLES = new Map<unknown, string>([
  ["date", "2030-01-01"],
  ["date-time", "2030-01-01T00:00:00Z"],
  ["duration", "P1D"],
  ["email", "a@example.com"],
  ["hostname", "example.com"],
  ["idn-email", "a@example.com"],
  ["iri", "https://example.com"],
  ["ipv4", "192.0.2.1"],
  ["ipv6", "2001:db8::1"],
  ["time", "00:00:00Z"],
  ["uri", "https://example.com"],
  ["uuid", "00000000-0000-4000-8000-000000000000"],
]);

interface Pattern extends Setting {
  readonly source: string;
}

function patternsOf({ nodes }: Alternative): Pattern[] {
  return nodes.flatMap(({ assertions: { pattern }, pointer }) =>
    pattern === undefined
      ? []
      : { keyword: "pattern", source: pattern, text: quote(pattern), pointer: `${pointer}/pattern` },
  );
}

function wantedBy(alternative: Alternative): Wanted {
  const matching = patternsOf(alternative).map(({ source }) => source);
  return { ...statedRange(alternative, "Length"), matching, avoiding: [] };
}

/** Texts that may be as wanted: the shortest that is not empty, then plain ones, then variations. */
export function* textsFor(wanted: Wanted, reasoner: Reasoner): Generator<string> {
  const first = reasoner.judge.findText({ ...wanted, min: Math.max(wanted.min, 1) });
  if (typeof first === "string") yield first;
  yield* PLAIN_TEXTS.filter((text) => text !== first && text.length >= wanted.min && text.length <= wanted.max);
  if (typeof first !== "string") return;
  for (let index = 0; index < SPARE_VALUES; index++) {
    const ending = index.toString(36);
    yield first.slice(0, -ending.length) + ending;
  }
}

export const stringRules: KindRules = {
  isEmpty: (alternative, reasoner) => reasoner.judge.findText(wantedBy(alternative)) === null,

  *candidates(alternative, reasoner) {
    yield* alternative.nodes.flatMap((node) => FORMAT_EXAMPLES.get(keywordOf(node, "format")) ?? []);
    yield* textsFor(wantedBy(alternative), reasoner);
  },

  *gaps(source, target, reasoner) {
    const wanted = wantedBy(source);
    const examplesOf = (change: Partial<Wanted>): Gap["examples"] | undefined =>
      reasoner.judge.findText({ ...wanted, ...change }) === null
        ? undefined
        : () => textsFor({ ...wanted, ...change }, reasoner);

    yield* sizeGaps(source, target, "Length", wanted, examplesOf);
    const [own, patterns] = [patternsOf(source), patternsOf(target)];
    const replaced = own.find((pattern) => !patterns.some((other) => other.source === pattern.source));
    for (const pattern of patterns) {
      const examples = examplesOf({ avoiding: [pattern.source] });
      if (examples) yield settingGap(replaced, pattern, examples);
    }
  },
};
