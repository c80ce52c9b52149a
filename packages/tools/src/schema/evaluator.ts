import { isContainer, isObject } from "@mcp-schema/core/internal";
import { Guard } from "typebox/guard";
import { Check } from "typebox/schema";
import type { Patterns } from "../pattern/pattern.js";
import { Budget, stepsFor } from "./budget.js";
import { formatTest } from "./formats.js";
import type { Assertions, SchemaNode } from "./node.js";
import { findRepeat, isMultiple, memberTest } from "./values.js";

/** A schema as TypeBox gets it. */
type Prepared = Record<string, unknown>;
type Test = (value: unknown) => boolean;

/** Keywords whose cost grows with neither the schema nor the value, or that count their own steps. */
const plainKeyword =
  /^(?:type|const|enum|pattern|multipleOf|uniqueItems|(?:exclusiveM|m)(?:in|ax)imum|m(?:in|ax)(?:Items|Length))$/;

/**
 * TypeBox's checker, with a bound on its work. It gets no reference, pattern or format: only a graph of plain
 * keywords, in which refinements (`~refine`, its extension point) count steps and stand in for what could run away.
 */
export class Evaluator {
  /** How often a pattern that is not run was taken to match. */
  guesses = 0;
  budget: Budget = new Budget(0);
  readonly #prepared = new Map<SchemaNode, Prepared>();
  /** On the objects and lists of one value. Without them, the branches of a recursive union multiply with each level. */
  readonly #verdicts = new Map<SchemaNode, Map<object, boolean>>();

  constructor(readonly patterns: Patterns) {}

  /** Does all the work on one value. Undefined if the steps or the call stack run out. */
  run<T>(budget: Budget, work: () => T): T | undefined {
    this.budget = budget;
    this.guesses = 0;
    try {
      return work();
    } catch (error) {
      // Firefox's name for a call stack that runs out.
      if (error instanceof RangeError || (error as Error).name === "InternalError") return undefined;
      throw error;
    } finally {
      this.#verdicts.clear();
    }
  }

  accepts(node: SchemaNode, value: unknown): boolean {
    this.budget.spend(1);
    if (!isContainer(value)) return Check(this.#prepare(node), value);
    const verdicts = this.#verdicts.get(node) ?? new Map<object, boolean>();
    this.#verdicts.set(node, verdicts);
    const { guesses } = this;
    const accepted = verdicts.get(value) ?? Check(this.#prepare(node), value);
    if (guesses === this.guesses) verdicts.set(value, accepted);
    return accepted;
  }

  /** Whether a value meets one of a node's assertions. */
  meets({ assertions }: SchemaNode, keyword: keyof Assertions, value: unknown): boolean {
    this.budget.spend(1 + (assertions.enum?.length ?? 0) / 8);
    return this.#standIn(keyword, assertions)?.(value) ?? Check({ [keyword]: assertions[keyword] }, value);
  }

  /** The subschemas for one property of an object; undefined if the node does not cover it. */
  schemasFor(node: SchemaNode, key: string): SchemaNode[] | undefined {
    const declared = node.properties.get(key);
    const found = declared ? [declared] : [];
    let mayMatch = false;
    for (const [source, child] of node.patternProperties) {
      const matches = this.#matches(source, key);
      if (matches) found.push(child);
      mayMatch ||= matches === undefined;
    }
    return found.length > 0 || mayMatch ? found : node.additionalProperties && [node.additionalProperties];
  }

  #matches(source: string, text: string): boolean | undefined {
    this.budget.spend(0.25);
    const matches = this.patterns.get(source).test(text, this.budget);
    if (matches === undefined) this.guesses++;
    return matches;
  }

  #paidFor(text: string): string {
    this.budget.spend(stepsFor(text));
    return text;
  }

  #standIn(keyword: string, assertions: Assertions): Test | undefined {
    const { pattern = "", minLength = 0, maxLength = 0, multipleOf = 1, uniqueItems } = assertions;
    switch (keyword) {
      case "const":
      case "enum": {
        const isMember = memberTest(keyword === "const" ? [assertions.const] : (assertions.enum ?? []));
        return (value) => isMember(value, this.budget);
      }
      case "pattern":
        return (value) => typeof value !== "string" || this.#matches(pattern, value) !== false;
      case "format":
        return (value) => typeof value !== "string" || formatTest(assertions.format ?? "uri")(this.#paidFor(value));
      case "minLength":
        return (value) => typeof value !== "string" || Guard.IsMinLength(this.#paidFor(value), minLength);
      case "maxLength":
        return (value) => typeof value !== "string" || Guard.IsMaxLength(this.#paidFor(value), maxLength);
      case "multipleOf":
        return (value) => typeof value !== "number" || isMultiple(value, multipleOf);
      case "uniqueItems":
        return (value) => !uniqueItems || !Array.isArray(value) || !findRepeat(value, this.budget);
      default:
        return undefined;
    }
  }

  #prepare(node: SchemaNode): Prepared {
    let prepared = this.#prepared.get(node);
    if (!prepared) {
      const target = aliasedBy(node);
      prepared = target ? this.#prepare(target) : isPlain(node) ? this.#assertionsOf(node) : this.#metered(node);
      this.#prepared.set(node, prepared);
    }
    return prepared;
  }

  /** The subschema of a property or an item. One that refers or branches goes through `accepts`, to be remembered. */
  #ofMember(node: SchemaNode): Prepared {
    return node.allOf.length + node.anyOf.length + node.oneOf.length > 0 ? this.#opaque(node) : this.#prepare(node);
  }

  #assertionsOf({ assertions, never }: SchemaNode): Prepared {
    const prepared: Prepared = {};
    const tests: Test[] = never ? [() => false] : [];
    for (const [keyword, expected] of Object.entries(assertions)) {
      const test = this.#standIn(keyword, assertions);
      if (test) tests.push(test);
      else prepared[keyword] = expected;
    }
    return tests.length > 0 ? { ...prepared, ...refine(...tests) } : prepared;
  }

  /**
   * An `if` that pays for the visit before it happens. Its branches are filled in on the first visit, so cycles and
   * long chains need no recursion. Objects get their own, as TypeBox applies `unevaluatedProperties` to lists too.
   */
  #metered(node: SchemaNode): Prepared {
    const forObjects: Prepared = {};
    const forOthers: Prepared = {};
    const { type, required = [] } = node.assertions;
    const steps = stepsPerVisit(node);
    const stepsPerItem = (node.items || node.unevaluatedItems ? 1 : 0.125) + (node.contains ? 3 : 0);
    const stepsPerKey = 1 + required.length / 256 + (node.propertyNames ? 1 : 0);
    let isFilled = false;
    const enter = (value: unknown): boolean => {
      if (!isFilled) {
        Object.assign(forOthers, this.#assertionsOf(node), this.#applicatorsOf(node));
        Object.assign(forObjects, forOthers, this.#objectApplicatorsOf(node));
        isFilled = true;
      }
      if (!isObject(value)) {
        this.budget.spend(steps + (Array.isArray(value) ? value.length * stepsPerItem : 0));
        return false;
      }
      const keys = Object.keys(value);
      this.budget.spend(steps + keys.length * stepsPerKey);
      // TypeBox reads `properties` before it descends, so a nested visit cannot disturb this one.
      forObjects.properties = this.#propertiesFor(node, keys);
      return true;
    };
    return { type, ...conditional(refine(enter), forObjects, forOthers) };
  }

  /** The three keywords on properties, spelled out for the keys at hand. Plain ones lead: they tell unions apart. */
  #propertiesFor(node: SchemaNode, keys: readonly string[]): Prepared {
    const properties: Prepared = Object.create(null);
    const nested: [string, Prepared][] = [];
    for (const key of keys) {
      const schemas = this.schemasFor(node, key)?.map((child) => this.#ofMember(child));
      if (!schemas) continue;
      const schema = schemas.length === 1 ? (schemas[0] as Prepared) : { allOf: schemas };
      if ("if" in schema) nested.push([key, schema]);
      else properties[key] = schema;
    }
    for (const [key, schema] of nested) properties[key] = schema;
    return properties;
  }

  #applicatorsOf(node: SchemaNode): Prepared {
    const { prefixItems, items, contains, unevaluatedItems, not, condition } = node;
    const all = (nodes: readonly SchemaNode[]): Prepared[] | undefined =>
      nodes.length > 0 ? nodes.map((child) => this.#prepare(child)) : undefined;
    // TypeBox lets these share their parent's record of what was evaluated; a member of `allOf` has its own.
    const apart = (child: SchemaNode | undefined): Prepared | undefined => child && { allOf: all([child]) };
    const dependents = [...node.dependentSchemas].map(([key, child]) =>
      conditional({ type: "object", required: [key] }, apart(child), undefined),
    );
    const allOf = [...(all(node.allOf) ?? []), ...dependents];
    return defined({
      prefixItems: prefixItems.length > 0 ? prefixItems.map((child) => this.#ofMember(child)) : undefined,
      items: items && this.#ofMember(items),
      contains: contains && this.#opaque(contains),
      unevaluatedItems: unevaluatedItems && this.#opaque(unevaluatedItems),
      allOf: allOf.length > 0 ? allOf : undefined,
      anyOf: all(node.anyOf),
      oneOf: all(node.oneOf),
      not: not && this.#opaque(not),
      ...conditional(apart(condition?.test), apart(condition?.whenTrue), apart(condition?.whenFalse)),
    });
  }

  #objectApplicatorsOf({ propertyNames, unevaluatedProperties }: SchemaNode): Prepared {
    return defined({
      propertyNames: propertyNames && this.#prepare(propertyNames),
      unevaluatedProperties: unevaluatedProperties && this.#opaque(unevaluatedProperties),
    });
  }

  /** A subschema of which only the verdict counts, and not what it evaluated. */
  #opaque(node: SchemaNode): Prepared {
    return refine((value) => this.accepts(node, value));
  }
}

function refine(...tests: Test[]): Prepared {
  return { "~refine": tests.map((check) => ({ check, error: String })) };
}

function conditional(test: unknown, whenTrue: unknown, whenFalse: unknown): Prepared {
  // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
  return { if: test, then: whenTrue, else: whenFalse };
}

function defined(schema: Prepared): Prepared {
  return Object.fromEntries(Object.entries(schema).filter(([, value]) => value !== undefined));
}

/** Whether a visit costs so little that the parent's step covers it. */
function isPlain(node: SchemaNode): boolean {
  return subschemaCount(node) === 0 && Object.keys(node.assertions).every((keyword) => plainKeyword.test(keyword));
}

/** The target of a node that is a reference and no more. */
function aliasedBy(node: SchemaNode): SchemaNode | undefined {
  return subschemaCount(node) === 1 && Object.keys(node.assertions).length === 0 ? node.allOf[0] : undefined;
}

function subschemaCount(node: SchemaNode): number {
  const { properties, patternProperties, dependentSchemas, prefixItems, allOf, anyOf, oneOf } = node;
  const ofObjects = [node.additionalProperties, node.unevaluatedProperties, node.propertyNames];
  const others = [node.items, node.unevaluatedItems, node.contains, node.not, node.condition];
  const named = properties.size + patternProperties.size + dependentSchemas.size;
  const listed = prefixItems.length + allOf.length + anyOf.length + oneOf.length;
  return named + listed + [...ofObjects, ...others].filter(Boolean).length;
}

/** What a visit costs, whatever the value. */
function stepsPerVisit({ assertions, dependentSchemas, prefixItems, allOf, anyOf, oneOf }: SchemaNode): number {
  const names = [assertions.required ?? [], Object.entries(assertions.dependentRequired ?? {})].flat(3).length;
  const branches = allOf.length + anyOf.length + oneOf.length + 3 * dependentSchemas.size;
  // TypeBox copies its list of passed branches for each one.
  return 2 + names / 16 + prefixItems.length + branches + branches ** 2 / 1024;
}
