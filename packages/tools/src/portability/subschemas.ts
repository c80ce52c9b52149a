import { childPointer, childSchemas, isObject, keysOf, valueAt } from "@mcp-schema/core/internal";
import { splitFragment } from "../schema/document.js";

export type Members = Readonly<Record<string, unknown>>;

export interface Place {
  readonly schema: Members;
  readonly pointer: string;
  /** The keyword that holds it; undefined at the root. */
  readonly keyword?: string;
  readonly parent?: Place;
}

/** Every schema object in a schema that need not be valid. As hosts do, it reads both dialects whatever `$schema` says. */
export function subschemasOf(root: unknown, rootPointer: string): Place[] {
  const places: Place[] = [];
  const visit = (parent: Place): void => {
    places.push(parent);
    for (const [schema, keyword, key] of childSchemas(parent.schema)) {
      if (isObject(schema)) visit({ schema, pointer: pointerOf(parent, keyword, key), keyword, parent });
    }
  };
  if (isObject(root)) visit({ schema: root, pointer: rootPointer });
  return places;
}

export function pointerOf({ pointer }: Place, keyword: string, key: string | undefined): string {
  return key === undefined ? `${pointer}/${keyword}` : childPointer(`${pointer}/${keyword}`, key);
}

/** What a `$ref` leads to, if it is a JSON Pointer into `root`. */
export function targetOf({ $ref }: Members, root: Members): Members | undefined {
  if (typeof $ref !== "string" || !/^#(\/|$)/.test($ref)) return undefined;
  const target = valueAt(root, keysOf(splitFragment($ref)[1]));
  return isObject(target) ? target : undefined;
}
