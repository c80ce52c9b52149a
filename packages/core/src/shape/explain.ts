// Finds out why a reader refused a value. It runs only after a failure, so readers track no path.
import type { Issue, IssueCode } from "../errors.js";
import { type Container, isObject } from "../json/value.js";
import { type Path, pointerTo, quote } from "../text.js";
import { type NamedShape, type ObjectShape, type Report, resolve, type Shape } from "./shape.js";

export const MAX_ISSUES = 10;

export function newReport(owner: NamedShape, path: Path): Report {
  return { issues: [], path: [...path], owner, recognised: 0 };
}

export function issuesOf(definition: NamedShape, value: unknown, path: Path = []): Issue[] {
  const report = newReport(definition, path);
  explain(definition, value, report);
  return report.issues;
}

export function kindOf(value: unknown): string {
  return value === null ? "null" : Array.isArray(value) ? "list" : typeof value;
}

export function show(value: unknown): string {
  return typeof value === "string" ? quote(value) : typeof value === "object" ? kindOf(value) : `${value}`;
}

export function expected(named: Shape): string {
  const shape = resolve(named);
  if (shape.kind === "literal") return shape.values.map(show).join(" or ") || "nothing";
  if (shape.kind === "union") return [...new Set(shape.members.map(expected))].join(" or ");
  return shape.kind === "any" ? "value" : shape.kind;
}

function add({ issues, path, owner }: Report, code: IssueCode, text: string): void {
  if (issues.length < MAX_ISSUES) {
    issues.push({ pointer: pointerTo(path), code, message: `${text} (${owner.name}, ${owner.revision})` });
  }
}

export function mismatch(shape: Shape, value: unknown, report: Report, code: IssueCode = "wrong_type"): void {
  add(report, code, `expected ${expected(shape)}, got ${show(value)}`);
}

/** `value` is undefined for a required field that is absent. */
export function explain(shape: Shape, value: unknown, report: Report): void {
  if (value === undefined) {
    add(report, "missing", `required ${expected(shape)} is missing`);
  } else if (shape.kind === "named") {
    const { owner } = report;
    if (isObject(value)) report.owner = shape;
    explain(shape.shape, value, report);
    report.owner = owner;
  } else if (shape.kind === "union") {
    shape.explain(value, report);
  } else if (shape.kind === "literal") {
    const code = kindOf(value) === kindOf(shape.values[0]) ? "wrong_value" : "wrong_type";
    if (!shape.values.includes(value)) mismatch(shape, value, report, code);
  } else if (shape.kind === "integer" ? !Number.isInteger(value) : shape.kind !== kindOf(value)) {
    if (shape.kind !== "any") mismatch(shape, value, report);
  } else if ("constraint" in shape && !shape.constraint.holds(value)) {
    add(report, "wrong_value", `expected ${shape.constraint.expected}`);
  } else if (shape.kind === "object") {
    explainObject(shape.variant?.(value as Container) ?? shape, value as Container, report);
  } else if (shape.kind === "list") {
    const items = value as unknown[];
    if (items.length > (shape.maxItems ?? items.length)) {
      add(report, "out_of_range", `expected at most ${shape.maxItems} items, got ${items.length}`);
    }
    for (let index = 0; index < items.length && report.issues.length < MAX_ISSUES; index++) {
      explainAt(index, shape.item, items[index], report);
    }
  } else if (shape.kind === "integer" && !Number.isSafeInteger(value)) {
    add(report, "unsafe_integer", "integer is too large to read exactly");
  } else if ("min" in shape) {
    const actual = value as number;
    const { min = actual, max = actual } = shape;
    if (actual < min) add(report, "out_of_range", `expected at least ${min}, got ${actual}`);
    if (actual > max) add(report, "out_of_range", `expected at most ${max}, got ${actual}`);
  }
}

function explainObject({ fields, rest }: ObjectShape, value: Container, report: Report): void {
  for (const [key, { shape, required }] of fields) {
    const present = Object.hasOwn(value, key);
    if (present) report.recognised++;
    if (present || required) explainAt(key, shape, present ? value[key] : undefined, report);
  }
  if (rest.kind === "any") return;
  for (const key of Object.keys(value)) {
    if (!fields.has(key) && report.issues.length < MAX_ISSUES) explainAt(key, rest, value[key], report);
  }
}

export function explainAt(key: string | number, shape: Shape, value: unknown, report: Report): void {
  report.path.push(key);
  explain(shape, value, report);
  report.path.pop();
}
