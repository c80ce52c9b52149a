// Finds out why a value was refused. It runs only after a failure, and asks the evaluator for every verdict.
import { type IssueCode, quote } from "@mcp-schema/core";
import { isObject, pointerTo, printable } from "@mcp-schema/core/internal";
import { applying, requiredParts, unevaluatedItemTest, unevaluatedKeyTest } from "./engine/applying.js";
import type { Evaluator } from "./engine/evaluator.js";
import { type Assertions, limitOf, type SchemaNode } from "./node.js";
import { exactAt, findRepeat } from "./values.js";
import { choicesOf, counted, listed, show, showJson, wordings } from "./wording.js";

export const MAX_ISSUES = 10;

type Path = readonly (string | number)[];
type Members = Readonly<Record<string, unknown>>;

export interface Fault {
  readonly path: Path;
  readonly code: IssueCode;
  readonly message: string;
  /** The types or values that would do, where the fault is that the value is none of them. */
  readonly choices?: { readonly texts: readonly string[]; readonly value: unknown; readonly areValues: boolean };
}

/** Reports only what is certain: nothing that rests on a pattern that was not run. */
export class Explainer {
  /** By value. Without it, the branches of a recursive union would multiply with each level. */
  readonly #known = new Map<unknown, Map<SchemaNode, { readonly path: Path; readonly faults: Fault[] }>>();

  constructor(readonly evaluator: Evaluator) {}

  explain(node: SchemaNode, value: unknown, path: Path): Fault[] {
    const known = this.#known.get(value)?.get(node);
    if (known && isSamePath(known.path, path)) return known.faults;
    const faults = this.#distinctFaults(node, value, path);
    if (faults.length > 0) {
      this.#known.set(value, (this.#known.get(value) ?? new Map()).set(node, { path, faults }));
    }
    return faults;
  }

  #distinctFaults(node: SchemaNode, value: unknown, path: Path): Fault[] {
    if (this.evaluator.accepts(node, value)) return [];
    const faults: Fault[] = [];
    for (const fault of this.#faults(node, value, path)) {
      if (!faults.some((earlier) => covers(earlier, fault)) && faults.push(fault) === MAX_ISSUES) break;
    }
    return faults;
  }

  *#faults(node: SchemaNode, value: unknown, path: Path): Generator<Fault> {
    if (node.never) return yield { path, code: "wrong_value", message: "no value is allowed here" };
    const fails = (keyword: keyof Assertions): boolean =>
      keyword in node.assertions && !this.evaluator.meets(node, keyword, value);
    const isWrongType = fails("type");
    if (isWrongType || fails("const") || fails("enum")) {
      const choices = {
        texts: this.#choicesOf(node),
        value,
        areValues: "const" in node.assertions || !!node.assertions.enum,
      };
      return yield mismatch(path, isWrongType ? "wrong_type" : "wrong_value", choices);
    }
    for (const keyword of Object.keys(node.assertions) as (keyof Assertions)[]) {
      const wording = wordings[keyword];
      if (!wording || !fails(keyword)) continue;
      const [code, expected, got] = wording(limitOf(node, keyword) as never, value as never);
      yield { path, code, message: `expected ${expected}, got ${got}` };
    }
    if (isObject(value)) yield* this.#objectFaults(node, value, path);
    if (Array.isArray(value)) yield* this.#listFaults(node, value, path);
    for (const part of requiredParts(node, value, this.evaluator)) yield* this.explain(part, value, path);
    yield* this.#unionFaults(node.anyOf, value, path);
    yield* this.#unionFaults(node.oneOf, value, path);
    const matches = node.oneOf.filter((branch) => this.evaluator.verdict(branch, value)).length;
    if (matches > 1) {
      const message = `expected a match for exactly one alternative of "oneOf", but ${matches} match`;
      yield { path, code: "wrong_value", message };
    }
    if (node.not && this.evaluator.verdict(node.not, value)) {
      yield { path, code: "wrong_value", message: `must not match ${showJson(node.not.source)}` };
    }
  }

  *#objectFaults(node: SchemaNode, value: Members, path: Path): Generator<Fault> {
    const { required = [], dependentRequired = {} } = node.assertions;
    const has = (key: string): boolean => Object.hasOwn(value, key);
    for (const key of required) if (!has(key)) yield this.#missing(node, key, path, "");
    for (const [present, needed] of Object.entries(dependentRequired)) {
      if (!has(present)) continue;
      for (const key of needed) if (!has(key)) yield this.#missing(node, key, path, `, as ${quote(present)} is given`);
    }
    const rest = node.unevaluatedProperties;
    const peers = rest ? applying(node, value, this.evaluator) : [node];
    const isUnevaluated = rest && unevaluatedKeyTest(node, value, this.evaluator);
    for (const key of this.evaluator.run.keysOf(value)) {
      const at = [...path, key];
      for (const { message } of node.propertyNames ? this.explain(node.propertyNames, key, at) : []) {
        yield { path: at, code: "wrong_value", message: `the property's name is not allowed: ${message}` };
      }
      for (const child of this.evaluator.schemasFor(node, key) ?? (rest && isUnevaluated?.(key) ? [rest] : [])) {
        if (child.never) yield this.#unexpected(peers, key, at);
        else yield* this.explain(child, exactAt(value, key), at);
      }
    }
  }

  *#listFaults(node: SchemaNode, items: readonly unknown[], path: Path): Generator<Fault> {
    const { uniqueItems, minContains = 1, maxContains = Number.POSITIVE_INFINITY } = node.assertions;
    const isUnevaluated = node.unevaluatedItems && unevaluatedItemTest(node, items, this.evaluator);
    this.evaluator.run.budget.spend(items.length / 8);
    for (const index of items.keys()) {
      const child =
        node.prefixItems[index] ?? node.items ?? (isUnevaluated?.(index) ? node.unevaluatedItems : undefined);
      if (child?.never && child === node.items) {
        const message = `expected at most ${counted(index, "item")}, got ${items.length}`;
        yield { path: [...path, index], code: "out_of_range", message };
        break;
      }
      if (child) yield* this.explain(child, exactAt(items, index), [...path, index]);
    }
    const repeat = uniqueItems && findRepeat(items, this.evaluator.run.budget);
    if (repeat)
      yield { path, code: "wrong_value", message: `expected distinct items, but ${repeat.join(" and ")} are equal` };
    const { contains } = node;
    if (!contains) return;
    const verdicts = items.map((_, index) => this.evaluator.verdict(contains, exactAt(items, index)));
    const certain = verdicts.filter(Boolean).length;
    const isShort = verdicts.filter((verdict) => verdict !== false).length < minContains;
    if (isShort || certain > maxContains) {
      const expected = isShort ? `at least ${counted(minContains, "item")}` : `at most ${counted(maxContains, "item")}`;
      yield {
        path,
        code: "out_of_range",
        message: `expected ${expected} matching ${showJson(contains.source)}, got ${certain}`,
      };
    }
  }

  /** The faults of the branch that was meant, where the value's type, a tag or its keys tell which. */
  #unionFaults(branches: readonly SchemaNode[], value: unknown, path: Path): Fault[] {
    if (branches.length === 0 || branches.some((branch) => this.evaluator.accepts(branch, value))) return [];
    let attempts = branches.map((branch) => ({ branch, faults: this.explain(branch, value, path) }));
    if (attempts.some(({ faults }) => faults.length === 0)) return [];

    const choices = attempts
      .flatMap(({ faults }) => faults)
      .reduce((sum, fault) => sum + (fault.choices?.texts.length ?? 0), 0);
    this.evaluator.run.budget.spend(attempts.length + choices);

    const isOwn = (fault: Fault): boolean => fault.path.length === path.length && !!fault.choices;
    const isTag = (fault: Fault): boolean => fault.path.length === path.length + 1 && !!fault.choices?.areValues;
    for (const rulesOut of [isOwn, isTag]) {
      const left = attempts.filter(({ faults }) => !faults.some(rulesOut));
      const shared =
        left.length === 0 && attempts.length > 1 && merged(attempts.map(({ faults }) => faults.filter(rulesOut)));
      if (shared) return [shared];
      if (left.length > 0) attempts = left;
    }
    const keys = isObject(value) ? Object.keys(value) : [];
    const scores = attempts.map(({ branch }) => {
      const parts = applying(branch, value, this.evaluator);
      this.evaluator.run.budget.spend((parts.length * keys.length) / 8);
      return keys.filter((key) => parts.some(({ properties }) => properties.has(key))).length;
    });
    const best = scores.reduce((one, other) => Math.max(one, other));
    const [first = [], ...others] = attempts.filter((_, index) => scores[index] === best).map(({ faults }) => faults);
    const common = first.filter((fault) => others.every((faults) => faults.some((other) => covers(other, fault))));
    if (common.length > 0) return common;
    const options = [first, ...others].slice(0, 5).map(([fault], index) => {
      const { path: at, message, code } = fault as Fault;
      const where = code === "missing" ? "" : pointerTo(at.slice(path.length));
      return `(${index + 1}) ${printable(where ? `${where}: ${message}` : message, 160)}`;
    });
    return [{ path, code: "wrong_value", message: `matches no alternative; fix one of these: ${options.join(" ")}` }];
  }

  #choicesOf(node: SchemaNode): string[] {
    const choices = choicesOf(node);
    this.evaluator.run.budget.spend(2 * choices.length);
    return choices;
  }

  #missing(owner: SchemaNode, key: string, path: Path, reason: string): Fault {
    const declared = owner.properties.get(key);
    const expected = declared ? listed(this.#choicesOf(declared), " or ") : "";
    const message = `required property ${quote(key)} is missing${reason}${expected && `; expected ${expected}`}`;
    return { path: [...path, key], code: "missing", message };
  }

  #unexpected(owners: readonly SchemaNode[], key: string, path: Path): Fault {
    for (const { properties, patternProperties } of owners)
      this.evaluator.run.budget.spend(2 * (properties.size + patternProperties.size));
    const names = owners.flatMap(({ properties }) => [...properties].filter(([, child]) => !child.never));
    const patterns = owners.flatMap(({ patternProperties }) =>
      [...patternProperties].filter(([, child]) => !child.never),
    );
    const allowed = [
      ...names.map(([name]) => quote(name)),
      ...patterns.map(([source]) => `/${printable(source, 64)}/`),
    ];
    const hint = allowed.length > 0 ? `; allowed: ${listed(allowed, ", ")}` : "";
    return { path, code: "wrong_value", message: `property ${quote(key)} is not allowed${hint}` };
  }
}

function isSamePath(one: Path, other: Path): boolean {
  return one.length === other.length && one.every((key, index) => key === other[index]);
}

/** Whether a later fault only says the same again. */
function covers(earlier: Fault, later: Fault): boolean {
  return (
    isSamePath(earlier.path, later.path) &&
    (earlier.message === later.message || (earlier.code === "missing" && later.code === "missing"))
  );
}

function mismatch(path: Path, code: IssueCode, choices: NonNullable<Fault["choices"]>): Fault {
  const expected = listed(choices.texts, " or ") || "no value";
  return { path, code, choices, message: `expected ${expected}, got ${show(choices.value)}` };
}

/** One fault with the choices of all branches, if each branch refuses the same place. */
function merged(branches: readonly (readonly Fault[])[]): Fault | undefined {
  for (const candidate of branches[0] ?? []) {
    const faults = branches.flatMap((faults) => faults.find((fault) => isSamePath(fault.path, candidate.path)) ?? []);
    if (faults.length < branches.length || !candidate.choices) continue;
    const code = faults.every((fault) => fault.code === "wrong_type") ? "wrong_type" : "wrong_value";
    const texts = [...new Set(faults.flatMap(({ choices }) => choices?.texts ?? []))];
    const areValues = faults.every(({ choices }) => choices?.areValues);
    return mismatch(candidate.path, code, { texts, value: candidate.choices.value, areValues });
  }
  return undefined;
}
