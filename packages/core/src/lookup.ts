import { nameOf, UnavailableError } from "./errors.js";
import { quote } from "./text.js";
import type { Definition } from "./types.js";

export interface DefinitionLookup<Definitions> {
  <Name extends keyof Definitions>(name: Name): Definitions[Name];
  (name: string): Definition<unknown>;
}

export function lookup<Definitions extends object>(
  revision: string,
  definitions: Definitions,
): DefinitionLookup<Definitions> {
  return (name: unknown): never => {
    if (typeof name === "string" && Object.hasOwn(definitions, name)) return definitions[name as never];
    throw new UnavailableError(`${revision} has no definition ${quote(nameOf(name))}`);
  };
}
