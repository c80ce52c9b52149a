import { copyJson, type Issue, JsonError, type JsonObject, ValidationError } from "@mcp-schema/core";
import { childPointer, isContainer, keysOf, pointerTo, valueAt } from "@mcp-schema/core/internal";
import { branchesOf, itemNodes, kindOf, kindsOf, type Nodes, propertyNodes } from "../schema/branches.js";
import { Budget, stepsToCheck } from "../schema/budget.js";
import { entriesOf, itemsOf, listOf, objectOf } from "../schema/members.js";
import type { Validator } from "../schema/validator.js";
import { show } from "../schema/wording.js";
import { parseExactly } from "./parse.js";

export interface Repair {
  /** JSON Pointer into the arguments. */
  readonly pointer: string;
  readonly kind: "parsed" | "removed";
  readonly message: string;
}

export type Repaired<Value = JsonObject> =
  | { readonly ok: true; readonly value: Value; readonly changes: readonly Repair[]; readonly error?: undefined }
  | { readonly ok: false; readonly error: ValidationError; readonly value?: undefined; readonly changes?: undefined };

interface Mended {
  readonly value: unknown;
  readonly changes: readonly Repair[];
}

/** Mending tests each part of a value as it is, and again as mended. */
const PASSES = 2;

/** `issuesOf` is the check that the arguments have to pass. `args` is not changed. */
export function repair(validator: Validator, args: unknown, issuesOf: (args: unknown) => readonly Issue[]): Repaired {
  const issues = issuesOf(args);
  if (issues.length === 0) return { ok: true, value: args as JsonObject, changes: [] };
  const { value, changes } = mendWhole(validator, args);
  if (changes.length === 0) return { ok: false, error: new ValidationError(issues) };
  const remaining = issuesOf(value).map((issue) => withinWritten(issue, args));
  if (remaining.length > 0) return { ok: false, error: new ValidationError(remaining) };
  return { ok: true, value: value as JsonObject, changes };
}

/** Ends an issue's pointer at the JSON text that it leads into, if any, and puts the rest in the message. */
export function withinWritten(issue: Issue, written: unknown): Issue {
  const keys = keysOf(issue.pointer);
  const length = keys.findIndex((_, index) => typeof valueAt(written, keys.slice(0, index)) === "string");
  if (length < 0) return issue;
  const message = `in this JSON text, at ${pointerTo(keys.slice(length))}: ${issue.message}`;
  return { ...issue, pointer: pointerTo(keys.slice(0, length)), message };
}

function mendWhole(validator: Validator, args: unknown): Mended {
  try {
    const value = copyJson(args);
    return new Mender(validator, new Budget(PASSES * stepsToCheck(value, 0))).mend(value, [validator.root], "");
  } catch (error) {
    // What is no JSON, or takes too many steps, keeps the issues that it has.
    if (error instanceof JsonError || error instanceof RangeError) return { value: args, changes: [] };
    throw error;
  }
}

class Mender {
  constructor(
    readonly validator: Validator,
    readonly budget: Budget,
  ) {}

  /** Mends what it can; the result need not be valid. */
  mend(value: unknown, nodes: Nodes, pointer: string): Mended {
    this.budget.spend(1);
    const unchanged = { value, changes: [] };
    if (typeof value === "string")
      return (!this.#accepts(nodes, value) && this.#parse(value, nodes, pointer)) || unchanged;
    if (!isContainer(value) || nodes.length === 0) return unchanged;
    const branches = branchesOf(nodes, this.budget).filter((branch) => mayBe(branch, value));
    if (branches.length > 1 && this.#accepts(nodes, value)) return unchanged;
    // A model that sees the members of a union as one object also fills in the properties of the others.
    const declaring = branches.flat();
    const tries = branches.map((branch) => this.#mendBranch(value, branch, declaring, pointer));
    if (tries.length === 1) return tries[0] as Mended;
    const valid = tries.filter((each) => this.#accepts(nodes, each.value));
    // To pick one of two branches that want different changes would be a guess.
    return valid.find((each) => valid.every((other) => includesChanges(other, each))) ?? unchanged;
  }

  #parse(text: string, nodes: Nodes, pointer: string): Mended | undefined {
    const parsed = parseExactly(text);
    if (parsed === undefined || !branchesOf(nodes, this.budget).some((branch) => mayBe(branch, parsed))) return;
    const { value, changes } = this.mend(parsed, nodes, pointer);
    return { value, changes: [{ pointer, kind: "parsed", message: `read the text as ${show(parsed)}` }, ...changes] };
  }

  /** What a condition asks for is known only once the members that it tests are mended. */
  #mendBranch(given: object, branch: Nodes, declaring: Nodes, pointer: string): Mended {
    const first = this.#mendMembers(given, branch, declaring, pointer);
    const value = first.value as object;
    const chosen = branch.flatMap(({ condition, dependentSchemas }) => [
      condition && (this.#accepts([condition.test], value) ? condition.whenTrue : condition.whenFalse),
      ...[...dependentSchemas].map(([key, node]) => (Object.hasOwn(value, key) ? node : undefined)),
    ]);
    const added = chosen.filter((node) => node !== undefined).filter((node) => !branch.includes(node));
    if (added.length === 0) return first;
    const second = this.mend(value, [...branch, ...added], pointer);
    return { value: second.value, changes: [...first.changes, ...second.changes] };
  }

  #mendMembers(value: object, branch: Nodes, declaring: Nodes, pointer: string): Mended {
    const changes: Repair[] = [];
    const mendMember = (member: unknown, nodes: Nodes, key: string | number): unknown => {
      const mended = this.mend(member, nodes, childPointer(pointer, key));
      for (const change of mended.changes) changes.push(change);
      return mended.value;
    };
    if (Array.isArray(value)) {
      const items = itemsOf(value).map((item, index) => mendMember(item, itemNodes(branch, index, this.budget), index));
      return { value: listOf(items), changes };
    }
    const entries = entriesOf(value).map(([key, member]): [string, unknown] => {
      const nodes = propertyNodes(branch, key, this.validator, this.budget);
      const isBlank = member === null || member === "";
      if (!isBlank || !isOptional(branch, declaring, key) || this.#accepts(nodes, member)) {
        return [key, mendMember(member, nodes, key)];
      }
      const message = `left out the optional property, which cannot be ${show(member)}`;
      changes.push({ pointer: childPointer(pointer, key), kind: "removed", message });
      return [key, undefined];
    });
    return { value: objectOf(entries), changes };
  }

  #accepts(nodes: Nodes, value: unknown): boolean {
    return nodes.every((node) => this.validator.test(value, node, this.budget) !== false);
  }
}

function mayBe(branch: Nodes, value: unknown): boolean {
  return kindsOf(branch).includes(kindOf(value));
}

function isOptional(branch: Nodes, declaring: Nodes, key: string): boolean {
  return (
    declaring.some(({ properties }) => properties.has(key)) &&
    !branch.some(({ assertions }) => assertions.required?.includes(key))
  );
}

function includesChanges(whole: Mended, part: Mended): boolean {
  const made = new Set(whole.changes.map(({ pointer }) => pointer));
  return part.changes.every(({ pointer }) => made.has(pointer));
}
