import { type JsonObject, quote } from "@mcp-schema/core";
import { childPointer, childSchemas, isContainer, keysOf } from "@mcp-schema/core/internal";
import { type SchemaFault, UnusableSchemaError } from "../errors.js";
import { isRegExp } from "../pattern/syntax.js";
import { type Dialect, dialectNamed, isSchema, keywords } from "./keywords.js";
import { show } from "./wording.js";

/** A schema with a base URI of its own: the root, or one with an `$id`. */
export interface Resource {
  readonly uri: string;
  readonly pointer: string;
  readonly anchors: Map<string, Subschema>;
  readonly dynamicAnchors: Map<string, Subschema>;
}

export interface Subschema {
  readonly value: JsonObject | boolean;
  /** Before any `Rewrite`. References lead through this. */
  readonly written: unknown;
  readonly pointer: string;
  readonly dialect: Dialect;
  readonly resource: Resource;
  $ref?: Subschema;
  $dynamicRef?: Subschema;
}

/** Where a subschema lies. Below an unknown keyword, which only a reference can reach, identifiers are data. */
interface Surroundings {
  readonly dialect: Dialect;
  readonly resource: Resource;
  readonly identifies: boolean;
}

/** Gives the keywords to read in place of those that a subschema has. */
export type Rewrite = (written: JsonObject, inherited: Dialect) => JsonObject;

const BASE_URI = "schema://embedded/root";

/** A schema that is held to its dialect, with each reference resolved inside it. */
export class SchemaDocument {
  readonly root: Subschema;
  /** By pointer. */
  readonly subschemas = new Map<string, Subschema>();
  readonly #resources = new Map<string, Resource>();
  readonly #faults: SchemaFault[] = [];
  readonly #rewrite: Rewrite | undefined;

  /** Throws `UnusableSchemaError` with the faults of the gravest kind. */
  constructor(schema: unknown, pointer: string, rewrite?: Rewrite) {
    this.#rewrite = rewrite;
    const resource = this.#addResource(BASE_URI, pointer);
    this.#visit(schema, pointer, { dialect: "2020-12", resource, identifies: true });
    this.#refuseFaults();
    // The loop also reaches the subschemas that resolving adds.
    for (const subschema of this.subschemas.values()) {
      this.#link(subschema, "$ref");
      if (subschema.dialect === "2020-12") this.#link(subschema, "$dynamicRef");
    }
    this.#refuseFaults();
    this.root = this.subschemas.get(pointer) as Subschema;
  }

  #refuseFaults(): void {
    for (const kind of ["invalid", "unsupported", "unresolved"]) {
      const faults = this.#faults.filter((fault) => fault.kind === kind);
      if (faults.length > 0) throw new UnusableSchemaError(faults);
    }
  }

  #fault(kind: SchemaFault["kind"], pointer: string, message: string): undefined {
    this.#faults.push({ pointer, kind, message });
  }

  #visit(written: unknown, pointer: string, around: Surroundings): void {
    if (this.subschemas.has(pointer)) return;
    if (!isSchema(written)) {
      this.#fault("invalid", pointer, `a schema is an object or a boolean, not ${show(written)}`);
      return;
    }
    let value = written as JsonObject | boolean;
    if (this.#rewrite && typeof value === "object") value = this.#rewrite(value, around.dialect);
    const members = typeof value === "object" ? value : {};
    const dialect = typeof members.$schema === "string" ? dialectNamed(members.$schema) : around.dialect;
    if (!dialect) {
      const message = `the dialect ${show(members.$schema)} is neither 2020-12 nor draft-07`;
      this.#fault("unsupported", `${pointer}/$schema`, message);
      return;
    }
    // Beside a draft-07 `$ref` an `$id` means nothing, but at the root it still tells where the document lives.
    const hasId = around.identifies && !(dialect === "draft-07" && "$ref" in members && this.subschemas.size > 0);
    const id = hasId && typeof members.$id === "string" ? members.$id : "";
    const resource = this.#resourceFor(id, pointer, around.resource);
    const subschema: Subschema = { value, written, pointer, dialect, resource };
    this.subschemas.set(pointer, subschema);
    if (around.identifies) addAnchors(subschema, members, id);
    this.#checkPatterns(members, pointer);

    const inside = { dialect, resource, identifies: around.identifies };
    for (const [name, member] of Object.entries(members)) {
      const keyword = keywords[dialect].get(name);
      if (keyword?.accepts(member) === false) {
        const message = `JSON Schema ${dialect} needs ${keyword.expected} for "${name}", not ${show(member)}`;
        this.#fault("invalid", `${pointer}/${name}`, message);
      } else if (keyword && typeof member !== "string") {
        for (const [child, , key] of childSchemas({ [name]: member })) {
          // A list under "dependencies" holds names.
          if (name === "dependencies" && Array.isArray(child)) continue;
          this.#visit(
            child,
            key === undefined ? `${pointer}/${name}` : childPointer(`${pointer}/${name}`, key),
            inside,
          );
        }
      }
    }
  }

  #checkPatterns({ pattern, patternProperties }: JsonObject, pointer: string): void {
    const check = (source: string, at: string): void => {
      if (!isRegExp(source)) this.#fault("unsupported", at, "the pattern is not a regular expression in JavaScript");
    };
    if (typeof pattern === "string") check(pattern, `${pointer}/pattern`);
    if (!isContainer(patternProperties)) return;
    for (const key of Object.keys(patternProperties)) check(key, childPointer(`${pointer}/patternProperties`, key));
  }

  #resourceFor(id: string, pointer: string, outer: Resource): Resource {
    const [address] = splitFragment(id);
    if (!address) return outer;
    const uri = absolute(address, outer.uri);
    if (uri === outer.uri && (address !== id || pointer === outer.pointer)) return outer;
    if (uri && !this.#resources.has(uri)) return this.#addResource(uri, pointer);
    const problem = uri ? "is repeated" : "is not a URI";
    this.#fault("unsupported", this.#resources.get(BASE_URI)?.pointer ?? "", `the "$id" ${quote(id)} ${problem}`);
    return outer;
  }

  #addResource(uri: string, pointer: string): Resource {
    const resource: Resource = { uri, pointer, anchors: new Map(), dynamicAnchors: new Map() };
    this.#resources.set(uri, resource);
    return resource;
  }

  #link(from: Subschema, keyword: "$ref" | "$dynamicRef"): void {
    const reference = isContainer(from.value) ? from.value[keyword] : undefined;
    if (typeof reference !== "string") return;
    const [address, fragment] = splitFragment(reference);
    const resource = address ? this.#resources.get(absolute(address, from.resource.uri) ?? "") : from.resource;
    const isPointer = fragment === "" || fragment.startsWith("/");
    const target = resource && (isPointer ? this.#follow(resource, fragment) : resource.anchors.get(fragment));
    if (target) {
      from[keyword] = target;
    } else {
      const problem = resource
        ? "leads to nothing inside the schema"
        : "leads outside the schema, and nothing is fetched";
      this.#fault("unresolved", `${from.pointer}/${keyword}`, `the reference ${quote(reference)} ${problem}`);
    }
  }

  #follow(resource: Resource, fragment: string): Subschema | undefined {
    let { pointer } = resource;
    let enclosing = this.subschemas.get(pointer) as Subschema;
    let value = enclosing.written;
    for (const key of keysOf(fragment)) {
      if (!isContainer(value) || !Object.hasOwn(value, key)) return undefined;
      value = value[key];
      pointer = childPointer(pointer, key);
      enclosing = this.subschemas.get(pointer) ?? enclosing;
    }
    if (isSchema(value)) this.#visit(value, pointer, { ...enclosing, identifies: false });
    return this.subschemas.get(pointer);
  }
}

function addAnchors(subschema: Subschema, { $anchor, $dynamicAnchor }: JsonObject, id: string): void {
  const { anchors, dynamicAnchors } = subschema.resource;
  const isDraft07 = subschema.dialect === "draft-07";
  for (const name of isDraft07 ? [splitFragment(id)[1]] : [$anchor, $dynamicAnchor]) {
    if (typeof name === "string" && !anchors.has(name)) anchors.set(name, subschema);
  }
  if (!isDraft07 && typeof $dynamicAnchor === "string") dynamicAnchors.set($dynamicAnchor, subschema);
}

/** A URI reference's address, and its fragment after percent-decoding. */
export function splitFragment(reference: string): [address: string, fragment: string] {
  const [address = "", ...rest] = reference.split("#");
  const fragment = rest.join("#");
  try {
    return [address, decodeURIComponent(fragment)];
  } catch {
    // Generators write a key such as "100%" unescaped.
    return [address, fragment];
  }
}

function absolute(address: string, base: string): string | undefined {
  return URL.canParse(address, base) ? new URL(address, base).href : undefined;
}
