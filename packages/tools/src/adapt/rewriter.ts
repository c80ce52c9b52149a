import type { Nodes } from "../schema/branches.js";
import { Budget } from "../schema/budget.js";
import { dialectNamed } from "../schema/keywords.js";
import { merged } from "../schema/members.js";
import type { SchemaNode } from "../schema/node.js";
import type { Validator } from "../schema/validator.js";
import { type Case, commonNodes, isScalar, type Position, positionOf, shapes } from "./cases.js";
import type { Report } from "./change.js";
import { Copier } from "./copy.js";
import { Definitions } from "./definitions.js";
import { type Context, type Form, plain } from "./forms/form.js";
import { objectForm } from "./forms/object.js";
import { withParameterNames } from "./forms/parameters.js";
import { unchangedScalar } from "./forms/scalar.js";
import { textForm } from "./forms/text.js";
import { unionForm } from "./forms/union.js";
import { wrapperForm } from "./forms/wrapper.js";
import { parentsIn, uncopyable } from "./graph.js";
import { groupOf, outlinesOf } from "./groups.js";
import type { HostRules } from "./host.js";
import { annotated } from "./keywords.js";

/** How much of a schema one attempt keeps. */
export interface Plan {
  /** What is copied as it is written, where the host can take a copy. */
  readonly copies: "all" | "below the root" | "nothing";
  /** How many levels of objects and lists are written out. Deeper ones are JSON text. */
  readonly depth: number;
  /** The same for shared subschemas alone, where the host has no references and each use repeats them. */
  readonly sharedDepth: number;
  /** How many values the enums may have together. Further ones are listed in descriptions. */
  readonly enumValues: number;
  readonly steps: number;
}

/** A form that is being built, or that has a definition. */
interface Known {
  form?: Form;
  reference?: string;
}

/** One attempt at the form of a tool's arguments. Throws a `RangeError` once its steps are used up. */
export class Rewriter implements Context {
  readonly budget: Budget;
  /** What this attempt has used, so that the next can ask for less. */
  readonly used = { depth: 1, sharedDepth: 0, enumValues: 0 };
  readonly #definitions = new Definitions();
  readonly #copier: Copier;
  /** Empty where nothing needs it. */
  readonly #parents: ReadonlyMap<SchemaNode, Nodes>;
  readonly #hasReferences: boolean;
  readonly #uncopyable: ReadonlySet<SchemaNode> | undefined;
  readonly #ids = new Map<SchemaNode, number>();
  readonly #known = new Map<string, Known>();
  readonly #open = new Set<string>();
  #depth = 1;
  #sharedDepth = 0;

  constructor(
    readonly host: HostRules,
    readonly validator: Validator,
    readonly repair: boolean,
    readonly report: Report,
    readonly plan: Plan,
  ) {
    this.budget = new Budget(plan.steps);
    this.#copier = new Copier(host, "input", this.#definitions, this.budget);

    this.#hasReferences = validator.nodes.some((node) => node.allOf.length > 0);
    this.#parents = this.#hasReferences || host.takesCopies ? parentsIn(validator.root) : new Map();
    this.#uncopyable = plan.copies === "nothing" ? undefined : uncopyable(this.#parents, host);
  }

  rootForm(): Form {
    const { root } = this.validator;
    const form = this.plan.copies === "all" && this.#isCopyable(root) ? this.#copiedRoot() : this.#rewrittenRoot();
    const $defs = this.#definitions.write();
    const { $schema } = Object(root.source);
    const keepsDialect =
      this.host.takes("$schema") && (this.#copier.suitsDraft07 || dialectNamed(`${$schema}`) === "2020-12");
    return { ...form, schema: merged(form.schema, { $defs, $schema: keepsDialect ? $schema : undefined }) };
  }

  #copiedRoot(): Form {
    const schema = this.#copier.copyRoot(this.validator.root);
    return plain(merged(schema, { properties: schema.properties ?? {} }));
  }

  /** The root is one object, whatever unions it has. */
  #rewrittenRoot(): Form {
    const nodes = [this.validator.root];
    if (this.plan.depth === 0) {
      const whole: Case = { kind: "object", nodes, maybe: [], keepsAll: false, values: undefined };
      return wrapperForm("arguments", textForm([whole], this), this);
    }
    const cases = positionOf({ nodes, maybe: [], keepsAll: false }, this.budget).cases.filter(
      ({ kind }) => kind === "object",
    );
    const form = objectForm(groupOf(outlinesOf(cases, true, this)), true, this);
    return withParameterNames(
      { ...form, schema: annotated(form.schema, commonNodes(cases), form.isPlain, this) },
      this,
    );
  }

  #isCopyable(node: SchemaNode): boolean {
    return this.#uncopyable?.has(node) === false;
  }

  formOf(positions: readonly Position[], nullIsAbsent = false): Form {
    const only = positions.length === 1 ? positions[0] : undefined;
    const node = only?.nodes.length === 1 ? only.nodes[0] : undefined;
    if (node && this.#isCopyable(node)) {
      return plain(this.#copier.copyAsObject(node));
    }
    const cases = only?.cases ?? positions.flatMap((position) => position.cases);
    this.budget.spend(5 * (1 + cases.length));
    const single = cases.length === 1 ? cases[0] : undefined;
    const defined = single && this.host.takesReferences ? this.#sharedNode(single) : undefined;
    const unchanged = single && !defined && unchangedScalar(single, nullIsAbsent, this);
    if (unchanged) return unchanged;
    const outer = commonNodes(cases);
    // What a definition says about itself stays in it.
    return unionForm(cases, defined ? outer.slice(0, outer.indexOf(defined)) : outer, nullIsAbsent, this);
  }

  mustBeText(cases: readonly Case[]): boolean {
    if (this.#depth >= this.plan.depth) return true;
    if (this.#sharedDepth >= this.plan.sharedDepth && this.#isRepeated(cases[0] as Case)) return true;
    return !this.host.takesRecursion && this.#open.size > 0 && this.#open.has(this.#keyOf(cases, []));
  }

  define(cases: readonly Case[], annotating: Nodes, build: () => Form): Form {
    const first = cases[0] as Case;
    if (!this.#hasReferences || (isScalar(first) && !first.values)) return this.#deeper(first, build);
    const shape = this.#keyOf(cases, []);
    const key = this.#keyOf(cases, annotating);
    const shared = this.#sharedNode(first);
    const known = this.#known.get(key) ?? {};
    const refer = (): string =>
      (known.reference ??= this.#definitions.add(
        cases.map((each) => this.#sharedNode(each) ?? first.nodes.at(-1) ?? this.validator.root),
        () => (known.form as Form).schema,
      ));
    if (this.#known.has(key))
      return known.form ? { ...known.form, schema: { $ref: refer() } } : lateForm(refer(), known);

    if (this.host.takesReferences) this.#known.set(key, known);
    const wasOpen = this.#open.has(shape);
    this.#open.add(shape);
    const form = this.#deeper(first, build);
    if (!wasOpen) this.#open.delete(shape);
    known.form = form;
    if (this.host.takesReferences && (shared || known.reference)) return { ...form, schema: { $ref: refer() } };
    this.#known.delete(key);
    return form;
  }

  /** The innermost of its nodes that the schema uses in several places. */
  #sharedNode({ nodes }: Case): SchemaNode | undefined {
    return nodes.findLast((node) => (this.#parents.get(node)?.length ?? 0) > 1);
  }

  #isRepeated(each: Case): boolean {
    return !this.host.takesReferences && this.#sharedNode(each) !== undefined;
  }

  #deeper(each: Case, build: () => Form): Form {
    if (isScalar(each)) return build();
    const repeats = Number(this.#isRepeated(each));
    this.#depth++;
    this.#sharedDepth += repeats;
    this.used.depth = Math.max(this.used.depth, this.#depth);
    this.used.sharedDepth = Math.max(this.used.sharedDepth, this.#sharedDepth);
    const form = build();
    this.#depth--;
    this.#sharedDepth -= repeats;
    return form;
  }

  takeEnum(length: number): boolean {
    const fits = this.used.enumValues + length <= this.plan.enumValues;
    if (fits) this.used.enumValues += length;
    return fits;
  }

  /** Equal for cases that get the same form. */
  #keyOf(cases: readonly Case[], annotating: Nodes): string {
    const idsOf = (nodes: Nodes): string =>
      nodes
        .map((node) => this.#ids.get(node) ?? this.#ids.set(node, this.#ids.size).get(node))
        .sort()
        .join();
    const keys = cases.map(({ kind, nodes, maybe, keepsAll }) =>
      [
        kind,
        idsOf(nodes.filter((node) => shapes(node, kind))),
        nodes.some(({ oneOf }) => oneOf.length > 1),
        idsOf(maybe),
        keepsAll,
      ].join(" "),
    );
    const telling = annotating.filter(({ source }) => Object.keys(source).join() !== "$ref");
    return `${[...new Set(keys)].join(";")}/${idsOf(telling)}`;
  }
}

/** A reference to a form from within itself, before it is finished. */
function lateForm($ref: string, known: Known): Form {
  const form = (): Form => known.form as Form;
  return {
    schema: { $ref },
    isPlain: false,
    toModel: (value) => form().toModel(value),
    fromModel: (written) => form().fromModel(written),
    locate: (written, key) => form().locate(written, key),
  };
}
