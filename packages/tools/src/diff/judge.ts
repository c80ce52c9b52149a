import { type JsonValue, quote } from "@mcp-schema/core";
import { isContainer } from "@mcp-schema/core/internal";
import { kindOf } from "../schema/branches.js";
import { stepsFor } from "../schema/budget.js";
import type { SchemaNode } from "../schema/node.js";
import { type CompileOptions, Validator } from "../schema/validator.js";
import type { Alternative, Schema } from "./alternative.js";
import { type Effort, GiveUp } from "./effort.js";
import { type Found, Texts, type Wanted } from "./texts.js";

/** Puts questions on single values to the validator, for nodes of either side. Undefined means that it cannot tell. */
export class Judge {
  readonly #validator: Validator;
  readonly #texts: Texts;
  readonly #ownParts = new Map<SchemaNode, SchemaNode>();
  readonly #sizes = new WeakMap<object, number>();

  constructor(
    readonly effort: Effort,
    options: CompileOptions | undefined,
  ) {
    this.#validator = new Validator(true, options);
    this.#texts = new Texts(this.#validator.patterns, effort);
  }

  accepts(schema: Schema, value: JsonValue): boolean | undefined {
    return this.#judge(schema, [], value);
  }

  admits({ kind, nodes, excluded }: Alternative, value: JsonValue): boolean | undefined {
    this.effort.spend(1 / 8);
    // Inner nodes are the cheaper to check, and refuse more.
    return kind === kindOf(value) && this.#judge(nodes.map((node) => this.#ownPart(node)).reverse(), excluded, value);
  }

  matches(pattern: string, name: string): boolean {
    const isMatch = this.#validator.patterns.get(pattern).test(name, this.effort);
    if (isMatch === undefined) throw new GiveUp(`the pattern ${quote(pattern)} of its property names cannot be run`);
    return isMatch;
  }

  findText(wanted: Wanted): Found {
    return this.#texts.find(wanted);
  }

  /** An alternative lists the members that it chose, so a wide union need not be tried again for each of them. */
  #ownPart(node: SchemaNode): SchemaNode {
    if (node.unevaluatedProperties || node.unevaluatedItems) return node;
    const part = this.#ownParts.get(node) ?? { ...node, allOf: [], anyOf: [], oneOf: [] };
    this.#ownParts.set(node, part);
    return part;
  }

  #judge(musts: Schema, mustNots: Schema, value: JsonValue): boolean | undefined {
    if (musts.length + mustNots.length === 0) return true;
    this.effort.spend(this.#sizeOf(value));
    let verdict: true | undefined = true;
    for (const [index, node] of [...musts, ...mustNots].entries()) {
      const isAccepted = this.#validator.test(value, node, this.effort);
      if (isAccepted === undefined) verdict = undefined;
      else if (isAccepted !== index < musts.length) return false;
    }
    return verdict;
  }

  /** Samples share their parts, so one that was cheap to make may be vast. */
  #sizeOf(value: unknown): number {
    if (!isContainer(value)) return 1 / 4 + (typeof value === "string" ? stepsFor(value) : 0);
    const size =
      this.#sizes.get(value) ?? Object.values(value).reduce((sum: number, part) => sum + this.#sizeOf(part), 1);
    this.#sizes.set(value, size);
    return size;
  }
}
