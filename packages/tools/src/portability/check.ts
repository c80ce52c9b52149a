import { quote } from "@mcp-schema/core";
import { childPointer, isObject } from "@mcp-schema/core/internal";
import { type Members, type Place, subschemasOf } from "./subschemas.js";

export interface Subject {
  readonly tool: Members;
  readonly serverName: string | undefined;
  /** The subschemas of `inputSchema` and of `outputSchema`, the root first. */
  readonly input: readonly Place[];
  readonly output: readonly Place[];
}

export type Side = "input" | "output";

export interface Breach {
  readonly pointer: string;
  readonly problem: string;
  readonly advice: string;
}

/** What a limit looks for. It says where the limit is broken, and what to write instead. */
export interface Check {
  readonly id: string;
  ofTool?(subject: Subject): Breach[];
  ofList?(subjects: readonly Subject[]): Breach[];
  /** For a check that can judge one subschema on its own. */
  ofPlace?(place: Place, side: Side): Breach[];
}

export type Found = Breach | false | readonly (Breach | false)[];

export function subjectOf(tool: Members, serverName?: string): Subject {
  const input = subschemasOf(tool.inputSchema, "/inputSchema");
  return { tool, serverName, input, output: subschemasOf(tool.outputSchema, "/outputSchema") };
}

export const at = (pointer: string, problem: string, advice: string): Breach => ({ pointer, problem, advice });

export function breaches(found: Found): Breach[] {
  if (!found) return [];
  return "pointer" in found ? [found] : found.filter((breach) => breach !== false);
}

export function hasType({ type }: Members, name: string): boolean {
  return type === name || (Array.isArray(type) && type.includes(name));
}

export function propertiesOf({ schema, pointer }: Place): [key: string, value: unknown, pointer: string][] {
  if (!isObject(schema.properties)) return [];
  return Object.entries(schema.properties).map(([key, value]) => [
    key,
    value,
    childPointer(`${pointer}/properties`, key),
  ]);
}

export function optionalPropertiesOf(place: Place): ReturnType<typeof propertiesOf> {
  if (!place.schema.properties) return [];
  const required = new Set(Array.isArray(place.schema.required) ? place.schema.required : []);
  return propertiesOf(place).filter(([key]) => !required.has(key));
}

export function onEach(id: string, look: (place: Place) => Found, side: Side = "input"): Check {
  return {
    id,
    ofTool(subject) {
      const found: Breach[] = [];
      for (const place of subject[side]) {
        const some = look(place);
        if (some) for (const breach of breaches(some)) found.push(breach);
      }
      return found;
    },
    ofPlace: (place, asked) => breaches(asked === side && look(place)),
  };
}

export function onRoot(id: string, look: (place: Place) => Found, side: Side = "input"): Check {
  return { id, ofTool: ({ [side]: [root] }) => breaches(!!root && look(root)) };
}

/** A breach for each keyword of the subschema that `isRefused`. */
export function usesOf(
  isRefused: (keyword: string) => boolean,
  { schema, pointer }: Place,
  advice: (keyword: string) => string,
): Found {
  const used = Object.keys(schema).filter(isRefused);
  const where = pointer === "/inputSchema" ? " at the root" : "";
  return (
    used.length > 0 &&
    used.map((name) => at(childPointer(pointer, name), `the schema has ${quote(name)}${where}`, advice(name)))
  );
}

export function among(names: readonly string[]): (name: string) => boolean {
  const set = new Set(names);
  return (name) => set.has(name);
}
