import { type Container, isObject } from "../json/value.js";
import { UNLIMITED } from "../options.js";
import { newPass, type Pass } from "../read.js";
import { explain, explainAt, kindOf, MAX_ISSUES, mismatch, newReport } from "./explain.js";
import {
  literal,
  type NamedShape,
  type ObjectShape,
  type Report,
  resolve,
  type Shape,
  type ShapeSource,
  toShape,
  type UnionShape,
} from "./shape.js";

export function union(...sources: ShapeSource[]): UnionShape {
  const shape: UnionShape = {
    kind: "union",
    members: sources.map(toShape),
    explain(value, report) {
      // A reader is far quicker than a diagnosis, and most items of a faulty list are sound.
      if (shape.members.some((member) => member.kind === "named" && accepts(member, value))) {
        report.recognised++;
        return;
      }
      const { outcome } = diagnose(shape, value, report);
      report.issues.push(...outcome.issues.slice(0, MAX_ISSUES - report.issues.length));
      report.recognised += outcome.recognised;
    },
  };
  return shape;
}

function accepts({ read }: NamedShape, value: unknown): boolean {
  return read(value, UNLIMITED, newPass(undefined, UNLIMITED)) !== undefined;
}

/** Reads the valid member that declares most of the keys present; the first, where several do. */
export function readBest(input: unknown, room: number, pass: Pass, records: readonly ShapeSource[]): unknown {
  if (!isObject(input)) return;
  const members = records.map(toShape) as NamedShape[];
  const scores = members.map(({ shape }) => score(resolve(shape) as ObjectShape, input));
  for (let best = Math.max(...scores); best >= 0; best = Math.max(...scores)) {
    const index = scores.indexOf(best);
    const hydrated = members[index]?.read(input, room, pass);
    if (hydrated !== undefined) return hydrated;
    scores[index] = -1;
  }
  return;
}

/** How many of its keys are present, or -1 if a required one is not. */
function score({ fields }: ObjectShape, value: Container): number {
  let present = 0;
  for (const [key, { required }] of fields) {
    if (Object.hasOwn(value, key)) present++;
    else if (required) return -1;
  }
  return present;
}

/** The member of a union that a value, valid or not, was meant to be; undefined where nothing points to one. */
export function meantMember(shape: UnionShape, value: unknown): Shape | undefined {
  return diagnose(shape, value, newReport({} as NamedShape, [])).member;
}

interface Diagnosis {
  readonly member?: Shape;
  readonly outcome: Report;
}

function diagnose(shape: UnionShape, value: unknown, { owner, path }: Report): Diagnosis {
  const outcome = newReport(owner, path);
  let candidates = membersOf(shape, value);
  if (candidates.length === 0) {
    mismatch(shape, value, outcome);
    return { outcome };
  }
  if (isObject(value)) {
    for (const [key, values] of tagsOf(candidates)) {
      const present = Object.hasOwn(value, key);
      const matching = candidates.filter((member) =>
        present ? constantsAt(member, key)?.includes(value[key]) : !fieldsOf(member)?.get(key)?.required,
      );
      if (matching.length === 0) {
        // Without a usable tag, any further complaint would be a guess.
        explainAt(key, literal(...values), present ? value[key] : undefined, outcome);
        return { outcome };
      }
      if (present) candidates = matching;
    }
  }
  return candidates
    .map((member) => {
      const attempt = newReport(owner, path);
      explain(member, value, attempt);
      return { member, outcome: attempt };
    })
    .reduce((best, next) => (compare(next.outcome, best.outcome) > 0 ? next : best));
}

/** Prefers no issues, then more recognised keys, then fewer issues. */
function compare(a: Report, b: Report): number {
  const isSound = a.issues.length === 0;
  if (isSound !== (b.issues.length === 0)) return isSound ? 1 : -1;
  return a.recognised - b.recognised || b.issues.length - a.issues.length;
}

/** The members, nested unions opened, that take this kind of JSON value. */
export function membersOf(member: Shape, value: unknown): Shape[] {
  const shape = resolve(member);
  if (shape.kind === "union") return shape.members.flatMap((each) => membersOf(each, value));
  return admitsKind(shape, kindOf(value)) ? [member] : [];
}

function admitsKind(shape: Shape, kind: string): boolean {
  if (shape.kind === "literal") return shape.values.some((value) => kindOf(value) === kind);
  return shape.kind === "any" || shape.kind === kind || (shape.kind === "integer" && kind === "number");
}

/** The keys that every member fixes, and not all to the same constants, each with all its constants. */
function tagsOf(members: Shape[]): [string, unknown[]][] {
  return [...(fieldsOf(members[0] as Shape)?.keys() ?? [])].flatMap((key) => {
    const each = members.map((member) => constantsAt(member, key));
    if (!each.every((constants) => constants !== undefined)) return [];
    const all = [...new Set(each.flat())];
    const isTag = each.some(({ length }) => length < all.length);
    return isTag ? [[key, all]] : [];
  });
}

function fieldsOf(member: Shape): ObjectShape["fields"] | undefined {
  return (resolve(member) as Partial<ObjectShape>).fields;
}

/** None where the member forbids the key; undefined where it does not fix it. */
function constantsAt(member: Shape, key: string): readonly unknown[] | undefined {
  const field = fieldsOf(member)?.get(key);
  const shape = field && resolve(field.shape);
  return shape?.kind === "literal" ? shape.values : undefined;
}
