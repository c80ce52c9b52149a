import type { Patterns } from "../../pattern/pattern.js";
import type { SchemaNode } from "../node.js";
import type { Check } from "./check.js";
import type { Run } from "./run.js";

/** What the keywords ask of the evaluator. */
export interface Evaluation {
  readonly run: Run;
  readonly patterns: Patterns;
  /** For a subschema of the same value. */
  checkOf(node: SchemaNode): Check;
  /** For the subschema of a property or an item, or for any JSON. It enters every container that it lets pass. */
  memberCheck(node: SchemaNode | undefined): Check;
  /** The subschemas for one property of an object; undefined if the node does not cover it. */
  schemasFor(node: SchemaNode, key: string): SchemaNode[] | undefined;

  // These take only values that are known to be plain JSON.
  accepts(node: SchemaNode, value: unknown): boolean;
  acceptsMember(node: SchemaNode, container: object, key: string | number): boolean;
  /** Undefined where it rests on a pattern that is not run. */
  verdict(node: SchemaNode, value: unknown): boolean | undefined;
}
