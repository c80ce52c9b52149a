import { copyJson, JsonError, type JsonObject } from "@mcp-schema/core";
import { childPointer } from "@mcp-schema/core/internal";
import { UnusableSchemaError, unsupported } from "../errors.js";
import { type Resource, type Rewrite, SchemaDocument, type Subschema, splitFragment } from "./document.js";
import { isKnownFormat } from "./formats.js";
import { keywords, ROOT_ANCHOR } from "./keywords.js";
import { refuseIfRunaway, refuseIfTooLarge } from "./limits.js";
import type { Assertions, SchemaNode } from "./node.js";

export interface SchemaGraph {
  readonly root: SchemaNode;
  /** Every node that the root can reach. */
  readonly nodes: readonly SchemaNode[];
}

/** The resources with dynamic anchors that evaluation has entered, outermost first. A subschema has a node in each. */
interface Scope {
  readonly resources: readonly Resource[];
  readonly inner: Map<Resource, Scope>;
  readonly nodes: Map<Subschema, SchemaNode>;
}

/** Only dynamic scopes can take a schema of the permitted size past these. */
const MAX_LINKS = 100_000;
const MAX_SCOPES = 256;

const assertionKeywords: ReadonlySet<string> = new Set<keyof Assertions>([
  ...(["type", "const", "enum", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"] as const),
  ...(["minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems", "minContains"] as const),
  ...(["maxContains", "minProperties", "maxProperties", "required", "dependentRequired"] as const),
]);

/** Reads a private copy of a schema that lies at `pointer`. Throws `UnusableSchemaError`. */
export function readSchema(schema: unknown, pointer = "", assertsFormats = false, rewrite?: Rewrite): SchemaGraph {
  refuseIfTooLarge(schema, pointer);
  const document = new SchemaDocument(copyOf(schema, pointer), pointer, rewrite);
  const isDynamic = [...document.subschemas.values()].some(({ $dynamicRef }) => $dynamicRef);
  const pending: { node: SchemaNode; subschema: Subschema; scope: Scope }[] = [];
  let links = 0;
  let scopes = 0;

  function enter(outer: Scope, resource: Resource): Scope {
    if (!isDynamic || resource.dynamicAnchors.size === 0 || outer.resources.includes(resource)) return outer;
    if (!outer.inner.has(resource)) {
      scopes++;
      outer.inner.set(resource, newScope([...outer.resources, resource]));
    }
    return outer.inner.get(resource) as Scope;
  }

  function nodeFor(subschema: Subschema, outer: Scope): SchemaNode {
    if (++links > MAX_LINKS || scopes > MAX_SCOPES) {
      throw unsupported(pointer, "the schema's dynamic references resolve in too many ways");
    }
    const scope = enter(outer, subschema.resource);
    let node = scope.nodes.get(subschema);
    if (!node) {
      node = {} as SchemaNode;
      scope.nodes.set(subschema, node);
      pending.push({ node, subschema, scope });
    }
    return node;
  }

  const root = nodeFor(document.root, newScope([]));
  // Nodes are filled in from a queue: a chain of references can be longer than the call stack.
  for (const { node, subschema, scope } of pending) {
    const targets = [subschema.$ref, dynamicTarget(subschema, scope)].flatMap((to) => (to ? [nodeFor(to, scope)] : []));
    const nodeAt = (at: string): SchemaNode => nodeFor(document.subschemas.get(at) as Subschema, scope);
    Object.assign(node, describe(subschema, targets, nodeAt, assertsFormats));
  }
  const nodes = pending.map(({ node }) => node);
  refuseIfRunaway(nodes);
  return { root, nodes };
}

function copyOf(schema: unknown, pointer: string): unknown {
  try {
    return copyJson(schema);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw new UnusableSchemaError([{ pointer, kind: "invalid", message: `the schema is not JSON: ${error.message}` }]);
  }
}

function newScope(resources: readonly Resource[]): Scope {
  return { resources, inner: new Map(), nodes: new Map() };
}

function dynamicTarget({ value, $dynamicRef: target }: Subschema, { resources }: Scope): Subschema | undefined {
  if (!target) return undefined;
  const name = splitFragment((value as JsonObject).$dynamicRef as string)[1] || ROOT_ANCHOR;
  if (target.resource.dynamicAnchors.get(name) !== target) return target;
  return resources.find(({ dynamicAnchors }) => dynamicAnchors.has(name))?.dynamicAnchors.get(name) ?? target;
}

function describe(
  subschema: Subschema,
  targets: SchemaNode[],
  nodeAt: (pointer: string) => SchemaNode,
  assertsFormats: boolean,
): SchemaNode {
  const { value: source, pointer, dialect } = subschema;
  const isDraft07 = dialect === "draft-07";
  // A draft-07 `$ref` hides its siblings.
  const written = isDraft07 && subschema.$ref ? [] : Object.entries(source);
  const applied = new Map(written.filter(([keyword]) => keywords[dialect].has(keyword)));
  const one = (keyword: string): SchemaNode | undefined =>
    applied.has(keyword) ? nodeAt(`${pointer}/${keyword}`) : undefined;
  const byKey = (keyword: string): Map<string, SchemaNode> => {
    const members = Object.entries(applied.get(keyword) ?? {}).filter(([, member]) => !Array.isArray(member));
    return new Map(members.map(([key]) => [key, nodeAt(childPointer(`${pointer}/${keyword}`, key))]));
  };
  const list = (keyword: string): SchemaNode[] => (applied.has(keyword) ? [...byKey(keyword).values()] : []);

  const assertions = [...applied].filter(([keyword]) => assertionKeywords.has(keyword));
  if (assertsFormats && isKnownFormat(applied.get("format"))) assertions.push(["format", applied.get("format")]);
  if (isDraft07 && applied.has("dependencies")) {
    const lists = Object.entries(applied.get("dependencies")).filter(([, member]) => Array.isArray(member));
    if (lists.length > 0) assertions.push(["dependentRequired", Object.fromEntries(lists)]);
  }
  const isTuple = Array.isArray(applied.get("items"));
  const test = one("if");
  return {
    pointer,
    source,
    never: source === false,
    assertions: Object.fromEntries(assertions),
    properties: byKey("properties"),
    patternProperties: byKey("patternProperties"),
    additionalProperties: one("additionalProperties"),
    unevaluatedProperties: one("unevaluatedProperties"),
    propertyNames: one("propertyNames"),
    dependentSchemas: byKey(isDraft07 ? "dependencies" : "dependentSchemas"),
    prefixItems: list(isTuple ? "items" : "prefixItems"),
    items: one(isTuple ? "additionalItems" : "items"),
    unevaluatedItems: one("unevaluatedItems"),
    contains: one("contains"),
    allOf: [...targets, ...list("allOf")],
    anyOf: list("anyOf"),
    oneOf: list("oneOf"),
    not: one("not"),
    condition: test && { test, whenTrue: one("then"), whenFalse: one("else") },
  };
}
