import { dereference, format, type OutputUnit, type Schema, validate } from "@cfworker/json-schema";
import { isObject } from "@mcp-schema/core/codegen";
import { canonical, Field } from "../field.js";
import { Budget, sizeOf, stepsFor, walk } from "./budget.js";
import { type Dialect, survey } from "./dialect.js";
import { Pattern } from "./pattern.js";

/** Keywords that the library applies in every dialect, although they belong to another. */
const foreignKeywords: Readonly<Record<Dialect, readonly string[]>> = {
  "2020-12": ["id", "$recursiveRef", "additionalItems", "dependencies"],
  "draft-07": [
    ...["id", "$recursiveRef", "$dynamicRef", "prefixItems", "minContains", "maxContains"],
    ...["dependentRequired", "dependentSchemas", "unevaluatedItems", "unevaluatedProperties"],
  ],
};

/** Under these, letting an undecided pattern pass can make a valid value fail. */
const negatingKeywords = ["not", "oneOf", "if", "maxContains"];

/** One validation in progress. */
interface Run {
  readonly value: unknown;
  readonly budget: Budget;
  /** Whether a pattern went undecided in a way that makes a failure unreliable. */
  unreliable: boolean;
  keys?: readonly string[];
  hasDuplicates?: boolean;
}

/**
 * @cfworker/json-schema with a bound on its work. The library has no hooks, so it gets a private copy of the schema
 * in which getters count steps and stand in for the keywords that could run away.
 */
export class BoundedValidator {
  /** Pointers to the references that lead to nothing inside the schema. */
  readonly unresolved: string[] = [];
  readonly #schema: Schema;
  readonly #lookup: Record<string, Schema | boolean>;
  readonly #size: number;
  readonly #stringChecks: Record<string, (text: string) => boolean> = {};
  #stringCheckCount = 0;
  #negates = false;
  #run: Run | undefined;

  /** Throws if the schema's identifiers clash or are not URIs. */
  constructor(
    source: unknown,
    readonly dialect: Dialect,
  ) {
    this.#schema = JSON.parse(JSON.stringify(source));
    this.#size = sizeOf(source);
    const { subschemas } = survey(new Field(this.#schema), dialect);
    for (const { value } of subschemas) normalise(value as Schema, dialect);
    this.#lookup = dereference(this.#schema, Object.create(null), new URL("schema://embedded/root"));
    for (const subschema of subschemas) {
      const target = (subschema.value as Schema).__absolute_ref__;
      if (target !== undefined && !(target in this.#lookup)) this.unresolved.push(`${subschema.pointer}/$ref`);
    }
    // A reference can lead anywhere, so the lookup holds more than the survey found.
    const reachable = new Set([...subschemas.map(({ value }) => value), ...Object.values(this.#lookup)]);
    for (const schema of reachable) if (isObject(schema)) this.#instrument(schema);
  }

  /** The library's errors; none if the value is valid or that cannot be decided. Throws when it runs out of steps or stack. */
  errorsFor(value: unknown, baseSteps: number): OutputUnit[] {
    const size = sizeOf(value);
    // Enough to read both a few times over, and for all but the largest values to try many branches.
    const budget = new Budget(baseSteps + 10 * (this.#size + size) + Math.min(100 * size, 2_000_000));
    const run: Run = { value, budget, unreliable: false };
    this.#run = run;
    // Formats are the library's one extension point, and its table of them is global.
    Object.assign(format, this.#stringChecks);
    try {
      const draft = this.dialect === "draft-07" ? "7" : "2020-12";
      const { errors } = validate(budget.meter(value), this.#schema, draft, this.#lookup);
      return run.unreliable ? [] : errors;
    } finally {
      for (const name of Object.keys(this.#stringChecks)) delete format[name];
      this.#run = undefined;
    }
  }

  #instrument(schema: Schema): void {
    const { type, pattern, patternProperties, uniqueItems } = schema;
    const steps = stepsPerVisit(schema);
    this.#negates ||= negatingKeywords.some((keyword) => keyword in schema);
    this.#replace(schema, "type", ({ budget }) => {
      budget.spend(steps);
      return type;
    });

    // `format` only annotates, which frees it to carry the checks on strings.
    delete schema.format;
    delete schema.pattern;
    if (pattern !== undefined || "minLength" in schema || "maxLength" in schema) {
      schema.format = this.#addStringCheck(typeof pattern === "string" ? new Pattern(pattern) : undefined);
    }
    if (isObject(patternProperties)) this.#spellOut(schema, patternProperties);
    // The library compares every pair of items, which is only worth it where some list repeats one.
    if (uniqueItems) this.#replace(schema, "uniqueItems", (run) => (run.hasDuplicates ??= hasDuplicates(run.value)));
  }

  /** Turns `patternProperties` into `properties` for the keys that the value at hand has. */
  #spellOut(schema: Schema, patternProperties: Record<string, unknown>): void {
    const declared = Object.entries(schema.properties ?? {});
    const patterns = Object.entries(patternProperties).map(([source, child]) => [new Pattern(source), child] as const);
    const byRun = new WeakMap<Run, { readonly properties: object; readonly count: number }>();
    const propertiesFor = (run: Run): { properties: object; count: number } => {
      const children = new Map<string, unknown>(declared);
      for (const [pattern, child] of patterns) {
        for (const key of matchingKeys(pattern, run)) {
          children.set(key, children.has(key) ? { allOf: [children.get(key), child] } : child);
        }
      }
      return { properties: Object.fromEntries(children), count: children.size };
    };
    delete schema.patternProperties;
    this.#replace(schema, "properties", (run) => {
      const spelledOut = byRun.get(run) ?? propertiesFor(run);
      byRun.set(run, spelledOut);
      run.budget.spend(spelledOut.count / 2);
      return spelledOut.properties;
    });
  }

  #replace(schema: Schema, keyword: string, read: (run: Run) => unknown): void {
    Object.defineProperty(schema, keyword, { enumerable: false, get: () => this.#run && read(this.#run) });
  }

  #addStringCheck(pattern: Pattern | undefined): string {
    const name = `@mcp-schema/lint ${this.#stringCheckCount++}`;
    this.#stringChecks[name] = (text) => {
      const run = this.#run as Run;
      run.budget.spend(stepsFor(text));
      const matches = pattern ? pattern.test(text, run.budget) : true;
      if (matches === undefined && this.#negates) run.unreliable = true;
      return matches ?? true;
    };
    return name;
  }
}

function normalise(schema: Schema, dialect: Dialect): void {
  for (const keyword of foreignKeywords[dialect]) delete schema[keyword];
  // Within one schema resource, which the caller ensures, a dynamic reference is a plain one.
  if (schema.$dynamicAnchor !== undefined) schema.$anchor ??= schema.$dynamicAnchor;
  if (schema.$dynamicRef !== undefined) schema.$ref ??= schema.$dynamicRef;
}

/** What the library does in a schema object itself, apart from its subschemas. */
function stepsPerVisit(schema: Schema): number {
  const scanned = [schema.enum, schema.const, schema.required, schema.dependentRequired];
  const listed = [
    schema.properties,
    schema.dependentSchemas,
    schema.dependencies,
    schema.allOf,
    schema.anyOf,
    schema.oneOf,
  ];
  return sizeOf([scanned, listed.map((children) => Object.keys(children ?? {}))].flat(2)) / 4;
}

/** The keys, anywhere in the value, that a pattern matches. */
function matchingKeys(pattern: Pattern, run: Run): string[] {
  if (!run.keys) {
    const keys = new Set<string>();
    walk(run.value, (_, key) => key !== undefined && keys.add(key));
    run.keys = [...keys];
  }
  return run.keys.filter((key) => {
    run.budget.spend(stepsFor(key));
    const matches = pattern.test(key, run.budget);
    if (matches === undefined) run.unreliable = true;
    return matches;
  });
}

function hasDuplicates(root: unknown): boolean {
  let found = false;
  walk(root, (value) => {
    found ||= Array.isArray(value) && value.length > 1 && new Set(value.map(canonical)).size < value.length;
  });
  return found;
}
