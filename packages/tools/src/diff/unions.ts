import type { JsonValue } from "@mcp-schema/core";
import { type Alternative, homeOf, KINDS, type Schema } from "./alternative.js";
import { asCalled } from "./callers.js";
import { branchGaps, exclusionGaps } from "./conditions.js";
import { type Gap, identityOf, isSuspect, type Reasoner, type Senders, type Setting, settingGap } from "./gap.js";
import { RULES } from "./kinds/index.js";
import { isInteger } from "./kinds/numbers.js";
import { noteGaps } from "./notes.js";
import { take } from "./sequences.js";
import { areApart, tagsOf } from "./tags.js";
import { showAll, stepTo } from "./words.js";

const TRIED_SAMPLES = 8;

/** Finds a place in the target for each alternative of the source. */
export function* schemaGaps(source: Schema, target: Schema, reasoner: Reasoner, senders: Senders): Generator<Gap> {
  const [sources, targets] = [reasoner.inhabited(source), reasoner.inhabited(target)];
  const kinds = new Set(targets.map(({ kind }) => kind));
  const lost = sources.filter(({ kind }) => !kinds.has(kind));
  if (lost.length > 0) {
    yield settingGap(typeOf(source, sources), typeOf(target, targets), function* examples() {
      for (const each of lost) yield* reasoner.samplesOf(each);
    });
  }

  const refused: JsonValue[] = [];
  for (const each of sources.filter(({ kind }) => kinds.has(kind))) {
    const values = reasoner.valuesOf(each);
    if (!values) {
      const sent = senders === "declared" ? asCalled(each, sources, targets, reasoner) : each;
      yield* cover(sent, targets, reasoner, senders);
      continue;
    }
    const near = nearTo(each, targets, reasoner);
    const holders = values.map((value) => near.find((other) => reasoner.judge.admits(other, value)));
    for (const [index, value] of values.entries()) if (!holders[index]) refused.push(value);
    const holder = holders.find(Boolean);
    // Listed values are the author's own choice, so they are taken to have any format that is stated.
    if (holder) for (const gap of noteGaps(each, holder)) yield { ...gap, weight: "remark" };
  }
  if (refused.length > 0) yield valuesGap(refused, source[0]?.pointer, target[0]?.pointer);
}

/** The gaps between one alternative and the best of the targets for it. */
export function cover(
  source: Alternative,
  targets: readonly Alternative[],
  reasoner: Reasoner,
  senders: Senders,
): Gap[] {
  const near = nearTo(source, targets, reasoner);
  const values = reasoner.valuesOf(source);
  if (values) {
    const refused = values.filter((value) => !near.some((target) => reasoner.judge.admits(target, value)));
    return refused.length > 0 ? [valuesGap(refused, homeOf(source), targets[0] && homeOf(targets[0]))] : [];
  }
  const unlisted = near.filter((target) => !reasoner.valuesOf(target));
  if (unlisted.length === 0) return [homelessGap(source, near, reasoner)];

  const tries = new Map<Gap[], Alternative>();
  for (const target of unlisted) {
    const gaps = pairGaps(source, target, reasoner, senders);
    if (gaps.length === 0 || unlisted.length === 1) return gaps;
    tries.set(gaps, target);
  }
  const faults = (gaps: readonly Gap[]): number =>
    new Set(gaps.filter((gap) => gap.weight !== "remark").map((gap) => gap.path)).size;
  const [best = [], ...others] = [...tries.keys()].sort((a, b) => faults(a) - faults(b) || a.length - b.length);
  // A suspect may be no more than a keyword that is not reasoned about, so it takes a value to rule a member out.
  const mayHold = (gaps: Gap[]): boolean =>
    !gaps.some(isSuspect) ||
    [...take(reasoner.samplesOf(source), TRIED_SAMPLES)].every(
      (value) => reasoner.judge.admits(tries.get(gaps) as Alternative, value) !== false,
    );
  const isDeclaredElsewhere = (gap: Gap): boolean =>
    others.some((gaps) => !gaps.map(identityOf).includes(identityOf(gap)) && mayHold(gaps));
  return best.map((gap) => ({
    ...gap,
    weight: gap.weight === "undeclared" && isDeclaredElsewhere(gap) ? "suspect" : gap.weight,
    *examples() {
      yield* gap.examples();
      if (isSuspect(gap)) yield* reasoner.samplesOf(source);
    },
  }));
}

function pairGaps(source: Alternative, target: Alternative, reasoner: Reasoner, senders: Senders): Gap[] {
  reasoner.effort.spend(source.nodes.length + target.nodes.length);
  return [
    ...(RULES[source.kind]?.gaps(source, target, reasoner, senders) ?? []),
    ...exclusionGaps(source, target, reasoner),
    ...branchGaps(source, target, reasoner, senders),
    ...noteGaps(source, target),
  ];
}

function nearTo(source: Alternative, targets: readonly Alternative[], reasoner: Reasoner): Alternative[] {
  reasoner.effort.spend(targets.length / 8);
  const ofKind = targets.filter(({ kind }) => kind === source.kind);
  const near = ofKind.filter((target) => !areApart(source, target));
  // Where no union is involved, a changed tag is best told as a change to that property.
  const isPlain = ({ nodes }: Alternative): boolean =>
    nodes.every((node) => node.anyOf.length + node.oneOf.length === 0);
  return isPlain(source) && ofKind.every(isPlain) ? ofKind : near;
}

function typeOf(schema: Schema, alternatives: readonly Alternative[]): Setting {
  const names = KINDS.flatMap((kind) => {
    const ofKind = alternatives.filter((each) => each.kind === kind);
    return ofKind.length === 0 ? [] : kind === "number" && ofKind.every(isInteger) ? "integer" : kind;
  });
  const text = names.length === KINDS.length ? "any" : names.join(" or ") || "none";
  return { keyword: "type", text, pointer: schema[0]?.pointer };
}

function valuesGap(refused: readonly JsonValue[], source: string | undefined, target: string | undefined): Gap {
  const [narrowed, widened] = [`no longer allows ${showAll(refused)}`, `now allows ${showAll(refused)}`];
  return { weight: "suspect", path: "", narrowed, widened, source, target, examples: () => refused };
}

/** For a source that meets only lists of values, or nothing like itself. */
function homelessGap(source: Alternative, lists: readonly Alternative[], reasoner: Reasoner): Gap {
  const gap = {
    weight: "suspect",
    path: "",
    source: homeOf(source),
    examples: () => reasoner.samplesOf(source),
  } as const;
  if (lists[0]) {
    const listed = showAll(lists.flatMap((list) => reasoner.valuesOf(list) ?? []));
    return {
      ...gap,
      target: homeOf(lists[0]),
      narrowed: `now allows only ${listed}`,
      widened: `now allows more than ${listed}`,
    };
  }
  const [key, values] = [...tagsOf(source)][0] ?? [];
  const variant =
    key === undefined
      ? `values of type ${source.kind}`
      : `the variant whose ${stepTo(key).replace(/^\./, "")} is ${showAll([...(values?.values() ?? [])])}`;
  return { ...gap, target: undefined, narrowed: `no longer allows ${variant}`, widened: `now allows ${variant}` };
}
