import { type MutableJsonObject, type MutableJsonValue, quote, type Shape } from "@mcp-schema/core";
import { childPointer, meantMember } from "@mcp-schema/core/internal";
import type { Change } from "../change.js";
import { isObject } from "../json.js";
import { defaultFor, isNegativeTtl, isSchemaType } from "./defaults.js";
import { couldBe, fitsScalar } from "./fit.js";

type ShapeOf<Kind> = Extract<Shape, { kind: Kind }>;
type Container = MutableJsonObject | MutableJsonValue[];

/**
 * Where the first thing that no repair mends lies, or undefined when there is none. The pointer starts at the value
 * visited: reading a whole pointer for each bad entry would cost the length of every key above it.
 */
type Fault = string | undefined;
const HERE = "";

function below(key: string | number, fault: Fault): Fault {
  return fault === undefined ? undefined : childPointer(HERE, key) + fault;
}

interface Edit extends Change {
  readonly container: Container;
  readonly key: string | number;
  /** Undefined for a removal. */
  readonly value: MutableJsonValue | undefined;
}

/**
 * Walks a value beside its shape and notes the edits that would make it valid, without making them, so that a union
 * member or a list entry that fails can take its edits back. The walk stops at free-form data, which leaves no
 * recursive shape: the schema bounds its depth and how often it visits a value.
 */
export class Plan {
  private readonly edits: Edit[] = [];

  constructor(private readonly dropInvalidItems: boolean) {}

  visit(shape: Shape, container: Container, key: string | number, pointer: string, name?: string): Fault {
    const value = (container as MutableJsonObject)[key] as MutableJsonValue;
    switch (shape.kind) {
      case "named":
        return shape.name === "JSONValue" ? undefined : this.visit(shape.shape, container, key, pointer, shape.name);
      case "union":
        return this.visitUnion(shape, value, (member) => this.visit(member, container, key, pointer));
      case "list":
        return Array.isArray(value) ? this.visitList(shape, value, pointer) : HERE;
      case "object": {
        if (isObject(value)) return this.visitObject(shape.variant?.(value) ?? shape, value, pointer, name);
        if (!Array.isArray(value) || value.length > 0) return HERE;
        const mark = this.edits.length;
        const empty = {};
        this.edits.push({ container, key, value: empty, pointer, kind: "replaced", reason: "[] stands for {}" });
        if (this.visitObject(shape, empty, pointer, name) === undefined) return undefined;
        this.edits.length = mark;
        return HERE;
      }
      default:
        return fitsScalar(shape, value) ? undefined : HERE;
    }
  }

  /** Makes the edits in place. */
  apply(): Change[] {
    const gapped = new Set<MutableJsonValue[]>();
    for (const { container, key, value } of this.edits) {
      if (value !== undefined) (container as MutableJsonObject)[key] = value;
      else if (!Array.isArray(container)) delete container[key];
      else {
        (container as unknown[])[key as number] = undefined;
        gapped.add(container);
      }
    }
    for (const list of gapped) closeGaps(list);
    return this.edits.map(({ pointer, kind, reason }) => ({ pointer, kind, reason }));
  }

  private visitObject(
    shape: ShapeOf<"object">,
    object: MutableJsonObject,
    pointer: string,
    name: string | undefined,
  ): Fault {
    let firstFault: Fault;
    for (const [key, field] of shape.fields) {
      const isPresent = Object.hasOwn(object, key);
      if (!isPresent && !field.required) continue;
      const place = childPointer(pointer, key);
      const fault = isPresent ? this.visit(field.shape, object, key, place) : HERE;
      if (fault === undefined) continue;

      const edit = { container: object, key, pointer: place };
      if (isNegativeTtl(shape, key, object[key])) {
        this.edits.push({ ...edit, value: 0, kind: "replaced", reason: "a negative ttlMs counts as 0" });
      } else if (isPresent && object[key] !== null) firstFault ??= below(key, fault);
      else if (!field.required) {
        this.edits.push({ ...edit, value: undefined, kind: "removed", reason: "null stands for an absent field" });
      } else {
        const value =
          this.dropInvalidItems && isSchemaType(shape, key) ? "object" : defaultFor(name, shape, key, object);
        if (value === undefined) firstFault ??= below(key, fault);
        else this.edits.push({ ...edit, value, kind: isPresent ? "replaced" : "added", reason: `${key} is required` });
      }
    }
    if (shape.rest.kind === "any") return firstFault;
    for (const key of Object.keys(object)) {
      const fault = shape.fields.has(key) ? undefined : this.visit(shape.rest, object, key, childPointer(pointer, key));
      firstFault ??= below(key, fault);
    }
    return firstFault;
  }

  private visitList(shape: ShapeOf<"list">, list: MutableJsonValue[], pointer: string): Fault {
    const start = this.edits.length;
    let firstFault: Fault;
    let kept = list.length;
    for (let key = 0; key < list.length; key++) {
      const mark = this.edits.length;
      const place = childPointer(pointer, key);
      const fault = this.visit(shape.item, list, key, place);
      if (fault === undefined || !this.dropInvalidItems) {
        firstFault ??= below(key, fault);
        continue;
      }
      const reason = fault === HERE ? "invalid entry" : `entry with a fault at ${quote(fault)}`;
      this.edits.length = mark;
      this.edits.push({ container: list, key, value: undefined, pointer: place, kind: "removed", reason });
      kept--;
    }
    if (shape.maxItems === undefined || kept <= shape.maxItems) return firstFault;
    this.edits.length = start;
    return HERE;
  }

  /** Prefers a member that needs no edit, then the one that the sender meant, then the first that can be mended. */
  private visitUnion(shape: ShapeOf<"union">, value: MutableJsonValue, visit: (member: Shape) => Fault): Fault {
    const members = shape.members.filter((member) => couldBe(member, value));
    if (members.length <= 1) return members[0] ? visit(members[0]) : HERE;

    const mark = this.edits.length;
    let mendable: Shape | undefined;
    for (const member of members) {
      const fault = visit(member);
      if (fault === undefined && this.edits.length === mark) return undefined;
      if (fault === undefined) mendable ??= member;
      this.edits.length = mark;
    }
    const meant = meantMember(shape, value);
    const fault = meant ? visit(meant) : HERE;
    if (fault === undefined || !mendable) return fault;
    this.edits.length = mark;
    return visit(mendable);
  }
}

/** One pass for the whole list, where a splice for each entry would take quadratic time. */
function closeGaps(list: (MutableJsonValue | undefined)[]): void {
  let length = 0;
  for (const item of list) if (item !== undefined) list[length++] = item;
  list.length = length;
}
