import { isContainer } from "@mcp-schema/core/internal";
import { unsupported } from "../errors.js";
import type { SchemaNode } from "./node.js";

const MAX_VALUES = 50_000;
const MAX_DEPTH = 128;
/** Counts each value's path too, since every subschema keeps its pointer. */
const MAX_CHARACTERS = 8_000_000;
/** How many subschemas may apply to the root value, counting each way to reach one. */
const MAX_FAN_OUT = 20_000;
/** How many references and combinators may follow one another without entering the value. */
const MAX_CHAIN = 256;

/** Stops at the first limit, so it is quick on any value, a cyclic one included. */
export function refuseIfTooLarge(schema: unknown, pointer: string): void {
  let values = 0;
  let characters = 0;
  const refuse = (excess: string): never => {
    throw unsupported(pointer, `the schema is too large to use: ${excess}`);
  };
  const measure = (value: unknown, depth: number, pathLength: number): void => {
    characters += pathLength + (typeof value === "string" ? value.length : 0);
    if (++values > MAX_VALUES) refuse(`it has over ${MAX_VALUES} values`);
    if (characters > MAX_CHARACTERS) refuse(`its text and paths have over ${MAX_CHARACTERS} characters`);
    if (depth > MAX_DEPTH) refuse(`it is nested over ${MAX_DEPTH} levels deep`);
    if (!isContainer(value)) return;
    const idLength = typeof value.$id === "string" ? value.$id.length : 0;
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      measure(value[key], depth + 1, pathLength + idLength + `${key}`.length);
    }
  };
  measure(schema, 0, 0);
}

/** Refuses subschemas that apply one another to the same value without end, or too often. The root comes first. */
export function refuseIfRunaway(nodes: readonly SchemaNode[]): void {
  const fanOuts = new Map<SchemaNode, number | "open">();
  const fanOutOf = (node: SchemaNode, chain: number): number => {
    const known = fanOuts.get(node);
    if (known === "open") throw unsupported(node.pointer, "the schema refers to itself without end");
    if (known) return known;
    if (chain > MAX_CHAIN) throw unsupported(node.pointer, `over ${MAX_CHAIN} references and combinators lead here`);
    fanOuts.set(node, "open");
    const { allOf, anyOf, oneOf, not, condition, dependentSchemas } = node;
    let fanOut = 1;
    for (const next of [
      ...allOf,
      ...anyOf,
      ...oneOf,
      not,
      ...Object.values(condition ?? {}),
      ...dependentSchemas.values(),
    ]) {
      if (next) fanOut += fanOutOf(next, chain + 1);
    }
    fanOuts.set(node, fanOut);
    return fanOut;
  };
  for (const node of nodes) {
    if (fanOutOf(node, 0) > MAX_FAN_OUT && node === nodes[0]) {
      throw unsupported(node.pointer, `the schema branches too often to evaluate: over ${MAX_FAN_OUT} ways`);
    }
  }
}
