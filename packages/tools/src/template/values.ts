// From the pieces of a URI to the values of variables.
import { charactersOf, decode } from "./encoding.js";
import { expandVariable } from "./expand.js";
import { isQuery, type Variable } from "./parse.js";

export type TemplateValue = string | string[] | Record<string, string>;

/** A variable that the URI leaves out is absent. */
export type TemplateValues = Record<string, TemplateValue>;

/** `key=a,b` in a URI, decoded. A key without `=` has no items, and a value that stands alone has no key. */
export interface Entry {
  readonly key: string | undefined;
  readonly items: string[];
}

export type Reading = readonly [Variable, TemplateValue];

/** Shares out entries among the variables of one query, or gives them to one variable. Undefined if they do not fit. */
export function readEntries(variables: readonly Variable[], entries: readonly Entry[]): Reading[] | undefined {
  const first = variables[0] as Variable;
  const { key, items } = entries[0] as Entry;
  if (key === undefined) return [[first, first.isExploded ? items : plainValue(items)]];
  const inQuery = isQuery(first.operator);
  // `;a=` is no expansion: an empty value is written `;a`.
  if (first.operator.isNamed && !inQuery && entries.some(({ items }) => items.length === 1 && items[0] === "")) {
    return undefined;
  }

  const taken = new Map<Variable, Entry[]>(variables.map((variable) => [variable, []]));
  const entriesOf = (variable: Variable): Entry[] => taken.get(variable) as Entry[];
  const byKey = groupBy(first.operator.isNamed ? variables.toSorted(narrowestFirst) : [], keyOf);
  const others = entries.filter((entry) => {
    const hasRoom = (each: Variable): boolean => each.isExploded || (entriesOf(each).length === 0 && fits(entry, each));
    const owner = byKey.get(entry.key as string)?.find(hasRoom);
    return !owner || !entriesOf(owner).push(entry);
  });

  // The other entries are members of an exploded variable that is no list. A list of one can be an object instead.
  const holders = [0, 1].flatMap((size) =>
    variables.filter((each) => each.isExploded && entriesOf(each).length === size),
  );
  const objects = new Map(holders.map((each) => [each, new Set(entriesOf(each).map(({ key }) => key))]));
  for (const entry of others) {
    const holder = holders.find((each) => !objects.get(each)?.has(entry.key));
    if (!holder) return undefined;
    objects.get(holder)?.add(entry.key);
    entriesOf(holder).push(entry);
  }

  const readings: Reading[] = [];
  for (const [variable, own] of taken) {
    if (own.length === 0) continue;
    const name = keyOf(variable);
    if (!variable.isExploded) readings.push([variable, plainValue((own[0] as Entry).items)]);
    else if (variable.operator.isNamed && own.every(({ key }) => key === name)) {
      readings.push([variable, own.map(({ items }) => items.join())]);
    } else {
      const members = inQuery ? own : entries;
      const object = Object.fromEntries(members.map(({ key, items }) => [key, items.join()]));
      // An object puts keys that are integers first, which would expand to another URI.
      if (!inQuery && Object.keys(object).some((key, index) => key !== members[index]?.key)) return undefined;
      readings.push([variable, object]);
    }
  }
  return readings;
}

/** Of entries that `readEntries` refuses, how many at their start are enough for that. */
export function countUntilRefused(variables: readonly Variable[], entries: readonly Entry[]): number {
  let [taken, refused] = [0, entries.length];
  while (refused - taken > 1) {
    const middle = (taken + refused) >> 1;
    if (readEntries(variables, entries.slice(0, middle))) taken = middle;
    else refused = middle;
  }
  return refused;
}

function fits({ items }: Entry, { maxLength }: Variable): boolean {
  return !maxLength || (items.length <= 1 && [...items.join()].length <= maxLength);
}

/** Of several mentions of one name in a query, the one that can take the least has the first choice. */
function narrowestFirst(a: Variable, b: Variable): number {
  const lengthOf = ({ maxLength }: Variable): number => maxLength ?? Number.MAX_SAFE_INTEGER;
  return Number(a.isExploded) - Number(b.isExploded) || lengthOf(a) - lengthOf(b);
}

/** One value for each name, which explains every mention of it. `spend` says whether there are steps left. */
export function agreedValues(
  variables: readonly Variable[],
  readings: ReadonlyMap<Variable, TemplateValue>,
  spend: (steps: number) => boolean,
): TemplateValues | undefined {
  const written = (variable: Variable, value: TemplateValue | undefined): string | undefined => {
    const text = expandVariable(variable, value);
    spend(8 + (text?.length ?? 0) / 4);
    return text && charactersOf(text).join("");
  };
  const explains = (value: TemplateValue, mention: Variable): boolean =>
    spend(1) &&
    (typeof value === "string" || !mention.maxLength) &&
    written(mention, value) === written(mention, readings.get(mention));

  spend(variables.length);
  const values = new Map<string, TemplateValue>();
  for (const [name, mentions] of groupBy(variables, ({ name }) => name)) {
    const read = mentions.map((mention) => readings.get(mention)).filter((value) => value !== undefined);
    if (read.length === 0) continue;
    const candidates = [...read, ...read.flatMap(lookalikes)];
    const value =
      mentions.length === 1 ? read[0] : candidates.find((each) => mentions.every((at) => explains(each, at)));
    if (value === undefined) return undefined;
    values.set(name, value);
  }
  return Object.fromEntries(values);
}

/** What else some expression writes as it writes this list: `{.a*}` a string with dots, and `{a}` an object. */
function lookalikes(value: TemplateValue): TemplateValue[] {
  if (!Array.isArray(value)) return [];
  const pairs = value.flatMap((key, index) => (index % 2 === 0 ? [[key, value[index + 1] ?? ""]] : []));
  return [value.join(), value.join("."), Object.fromEntries(pairs)];
}

function plainValue(items: string[]): TemplateValue {
  return items.length > 1 ? items : (items[0] ?? "");
}

function keyOf({ name }: Variable): string {
  return decode(charactersOf(name), false);
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}
