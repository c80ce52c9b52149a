import { type Method, type NamedShape, shapeOf } from "@mcp-schema/core";
import { type Change, type ChangeKind, collectUses, compareShapes, compareTexts, kindOf } from "./shapes.js";

/** What is read of a revision's package. */
interface Schema {
  readonly revision: string;
  readonly methods: readonly Method[];
  readonly definitionNames: readonly string[];
  definition(name: string): object;
}

export interface DefinitionChange {
  readonly name: string;
  readonly change: ChangeKind;
  readonly fields: readonly Change[];
}

export interface Difference {
  readonly from: string;
  readonly to: string;
  readonly methods: readonly Change[];
  readonly definitions: readonly DefinitionChange[];
}

/** What changed between revisions: everything, or one definition and those that it uses in both. */
export function compareRevisions(from: Schema, to: Schema, only: string | undefined): Difference {
  const [before, after] = [definitionsOf(from), definitionsOf(to)];
  const all = [...new Set([...before.keys(), ...after.keys()])].sort();

  const usedIn = (shape: NamedShape | undefined): Set<string> => (shape ? collectUses(shape, new Set()) : new Set());
  let names = all;
  if (only !== undefined) {
    const [usedBefore, usedAfter] = [usedIn(before.get(only)), usedIn(after.get(only))];
    names = [only, ...all.filter((name) => name !== only && usedBefore.has(name) && usedAfter.has(name))];
  }
  const definitions = names.flatMap((name) => {
    const change = kindOf(before.has(name), after.has(name));
    // The fields of every new definition would drown the list.
    const isDetailed = change === "changed" || name === only;
    const fields = isDetailed ? compareShapes(before.get(name)?.shape, after.get(name)?.shape) : [];
    return change === "changed" && fields.length === 0 ? [] : [{ name, change, fields }];
  });
  const methods = only === undefined ? compareTexts(methodsOf(from), methodsOf(to)) : [];
  return { from: from.revision, to: to.revision, methods, definitions };
}

function definitionsOf(schema: Schema): Map<string, NamedShape> {
  return new Map(schema.definitionNames.map((name: string) => [name, shapeOf(schema.definition(name))]));
}

function methodsOf({ methods }: Schema): Map<string, string> {
  return new Map(
    methods.map(({ method, kind, from, results }) => {
      const what = `${kind === "input" ? "embedded request" : kind} from ${from.join(" or ")}`;
      return [
        method,
        results.length > 0 ? `${what}, gives ${results.map((result) => result.name).join(" or ")}` : what,
      ];
    }),
  );
}
