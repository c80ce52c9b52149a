import { isObject } from "@mcp-schema/core/internal";
import { keywords } from "../schema/keywords.js";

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
  const visit = (place: Place): void => {
    places.push(place);
    for (const [keyword, value] of Object.entries(place.schema)) {
      const rule = keywords["draft-07"].get(keyword) ?? keywords["2020-12"].get(keyword);
      if (!rule?.subschemas || !rule.accepts(value)) continue;
      for (const [pointer, schema] of rule.subschemas(value, `${place.pointer}/${keyword}`)) {
        if (isObject(schema)) visit({ schema, pointer, keyword, parent: place });
      }
    }
  };
  if (isObject(root)) visit({ schema: root, pointer: rootPointer });
  return places;
}
